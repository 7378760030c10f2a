import Foundation
import HereaboutsModel
import HereaboutsTesting
import Testing

@MainActor @Suite struct NotebookTests {
    private let phone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))

    private func launch(with notebook: Data) throws -> (Hereabouts, file: URL) {
        let hereabouts = phone.install(Hereabouts.Configuration(places: .stories([.at(400)])))
        try FileManager.default.createDirectory(at: phone.folder, withIntermediateDirectories: true)
        let file = phone.folder.appendingPathComponent("notebook.json")
        try notebook.write(to: file)
        hereabouts.onOpen = { _ in }
        hereabouts.start()
        phone.run()
        return (hereabouts, file)
    }

    @Test func theFirstFormatOpensWhole() async throws {
        let (hereabouts, _) = try launch(
            with: Data(contentsOf: URL(fileURLWithPath: Checkout.path("Tests/Fixtures/released/notebook-1.json"))))
        var preferences = Preferences(mutedCategories: ["crime"], favorites: ["food"])
        (preferences.quietHours, preferences.wantsAlerts) = (Hours("21:00-08:00"), false)
        let bell = Story(
            id: "bell", title: "Liberty Bell", blurb: "Abolitionists gave it its name.",
            link: URL(string: "https://example.org/bell"),
            image: URL(string: "https://example.org/bell.jpg"), publisher: "The Paper", categories: ["history"],
            published: Date(timeIntervalSinceReferenceDate: 8e8),
            places: [Place(id: "door", latitude: 39.9496, longitude: -75.1503, radiusMeters: 120)])
        #expect(hereabouts.preferences == preferences && hereabouts.savedStories == [bell] && hereabouts.isRecording)
        #expect(hereabouts.history.map(\.time) == [.noon] && phone.notifications.isEmpty)
        var diagnostics = hereabouts.diagnostics.makeAsyncIterator()
        #expect(await diagnostics.next()?.decisions.map(\.reason) == [.arrived])
    }

    @Test func aDamagedOneIsKeptAsideAndAlertsPauseUntilTheReaderAsks() async throws {
        let (hereabouts, file) = try launch(with: Data("{\"version\":1,".utf8))
        #expect(try String(contentsOf: file.appendingPathExtension("damaged"), encoding: .utf8) == "{\"version\":1,")
        #expect(await hereabouts.checkStatus().map(\.code) == ["choices_lost", "storage_damaged"])
        #expect(phone.notifications.isEmpty)

        hereabouts.preferences.wantsAlerts = true
        #expect(await hereabouts.checkStatus().map(\.code) == ["storage_damaged"])
    }

    @Test func aNewerOneIsLeftAsItIsAndNothingIsTold() async throws {
        let (hereabouts, file) = try launch(with: Data("{\"version\":2}".utf8))
        hereabouts.preferences.favorites = ["food"]
        #expect(try String(contentsOf: file, encoding: .utf8) == "{\"version\":2}" && phone.notifications.isEmpty)
        #expect(await hereabouts.checkStatus().map(\.code) == ["storage_newer"])
    }
}
