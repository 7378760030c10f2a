import Foundation
import HereaboutsModel
import HereaboutsTesting
import Testing

/// What the SDK does with the `notebook.json` that it finds at launch. That file has the reader's preferences and
/// history.
@MainActor @Suite struct NotebookTests {
    private let phone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))

    private var notebookFile: URL { phone.folder.appendingPathComponent("notebook.json") }

    /// Starts the SDK with a notebook already on the disk, and walks the reader through a story's place.
    private func launch(withNotebook notebook: Data) throws -> Hereabouts {
        let hereabouts = phone.install(Hereabouts.Configuration(places: .stories([.at(400)])))
        try FileManager.default.createDirectory(at: phone.folder, withIntermediateDirectories: true)
        try notebook.write(to: notebookFile)
        hereabouts.onOpen = { _ in }
        hereabouts.start()
        phone.run()
        return hereabouts
    }

    private func releasedNotebook() throws -> Data {
        try Data(contentsOf: URL(fileURLWithPath: Checkout.path("Tests/Fixtures/released/notebook-1.json")))
    }

    @Test func aNotebookOfFormat1OpensWhole() async throws {
        let hereabouts = try launch(withNotebook: releasedNotebook())

        var preferences = Preferences(mutedCategories: ["crime"], favorites: ["food"])
        preferences.quietHours = Hours("21:00-08:00")
        preferences.wantsAlerts = false
        #expect(hereabouts.preferences == preferences)

        let bell = Story(
            id: "bell", title: "Liberty Bell", blurb: "Abolitionists gave it its name.",
            link: URL(string: "https://example.org/bell"), image: URL(string: "https://example.org/bell.jpg"),
            publisher: "The Paper", categories: ["history"], published: Date(timeIntervalSinceReferenceDate: 8e8),
            places: [Place(id: "door", latitude: 39.9496, longitude: -75.1503, radiusMeters: 120)])
        #expect(hereabouts.savedStories == [bell])

        #expect(hereabouts.isRecording)
        #expect(hereabouts.history.map(\.time) == [.noon])
        #expect(phone.notifications.isEmpty)
        #expect(await hereabouts.currentDiagnostics()?.decisions.map(\.reason) == [.arrived])
    }

    @Test func aNotebookIsWrittenBackInFormat1() throws {
        let hereabouts = try launch(withNotebook: releasedNotebook())
        // An edit that is then undone makes the SDK write the same contents again.
        hereabouts.isRecording = false
        hereabouts.isRecording = true

        let written = try Data(contentsOf: notebookFile)
        #expect(try written != releasedNotebook())
        let writtenJSON = try #require(try JSONSerialization.jsonObject(with: written) as? NSDictionary)
        let releasedJSON = try JSONSerialization.jsonObject(with: releasedNotebook()) as? NSDictionary
        #expect(writtenJSON == releasedJSON)
    }

    @Test func aDamagedNotebookIsKeptAsideAndAlertsPauseUntilTheReaderAsks() async throws {
        let truncated = Data(#"{"version":1,"#.utf8)
        let hereabouts = try launch(withNotebook: truncated)
        #expect(try Data(contentsOf: notebookFile.appendingPathExtension("damaged")) == truncated)
        #expect(await hereabouts.problemCodes() == ["choices_lost", "storage_damaged"])
        #expect(phone.notifications.isEmpty)

        hereabouts.preferences.wantsAlerts = true
        #expect(await hereabouts.problemCodes() == ["storage_damaged"])
    }

    @Test func aNewerNotebookIsLeftAsItIsAndNothingIsTold() async throws {
        let newer = Data(#"{"version":2}"#.utf8)
        let hereabouts = try launch(withNotebook: newer)
        hereabouts.preferences.favorites = ["food"]

        #expect(try Data(contentsOf: notebookFile) == newer)
        #expect(phone.notifications.isEmpty)
        #expect(await hereabouts.problemCodes() == ["storage_newer"])
    }
}
