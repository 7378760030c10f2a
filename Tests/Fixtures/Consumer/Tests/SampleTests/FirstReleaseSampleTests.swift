import Foundation
import HereaboutsJournal
import HereaboutsMotion
import HereaboutsTesting
import Testing

@testable import Release_0_1_0_AskingForPermission
@testable import Release_0_1_0_GettingStarted
@testable import Release_0_1_0_MovingFromHERE
@testable import Release_0_1_0_motion

/// Calls the functions that the guides of 0.1.0 show, on a simulated phone.
///
/// The sample test in "Testing at a desk" runs beside these. Samples that need iOS itself, such as an app delegate, are
/// only compiled.
@MainActor
struct FirstReleaseSampleTests {
    private let home = Coordinate(latitude: 39.9496, longitude: -75.16)
    private let bell = Coordinate(latitude: 39.9496, longitude: -75.1503)
    private let phone: TestPhone

    init() {
        phone = TestPhone(on: Outing(from: home).walk(to: bell))
    }

    /// Starts the SDK with one story, at the end of the reader's walk.
    private func startApp(storyCategories: Set<String> = []) -> Hereabouts {
        let place = Place(id: "bell", area: Area(GeoCircle(center: bell)))
        var story = Story(id: "bell", title: "Liberty Bell", places: [place])
        story.categories = .init(storyCategories)

        let hereabouts = phone.install(Hereabouts.Configuration(places: .stories([story])))
        hereabouts.start()
        return hereabouts
    }

    @Test func theNearbyScreenListsTheStory() async throws {
        let nearby = try await showNearby(startApp())

        #expect(nearby.map(\.story.id) == ["bell"])
    }

    @Test func turningOnAlertsLeadsToAnAlert() async {
        for permission in Permission.allCases {
            phone.permissions[permission] = .notAsked
        }
        let hereabouts = startApp()
        await hereabouts.request(.location)

        let areAlertsOn = await turnOnAlerts(hereabouts)
        phone.run()

        #expect(areAlertsOn)
        #expect(phone.notifications.map(\.id) == ["bell"])
    }

    @Test func aMutedCategoryStaysSilent() async throws {
        let hereabouts = startApp(storyCategories: ["crime"])

        try await personalize(hereabouts)
        phone.run()

        #expect(hereabouts.preferences.mutedCategories.contains("crime"))
        #expect(phone.notifications.isEmpty)
    }

    @Test func aStoryThatTheOldAppShowedIsNotShownAgain() {
        UserDefaults.standard.set(["bell": "shown"], forKey: "recieved-notification-identifiers")
        let hereabouts = startApp()

        moveFromHERE(to: hereabouts)
        phone.run()

        #expect(phone.notifications.isEmpty)
    }

    @Test func theJournalSavesAConfirmedVisit() async throws {
        let file = FileManager.default.temporaryDirectory.appendingPathComponent("journal-\(UUID()).json")
        defer { try? FileManager.default.removeItem(at: file) }
        let anHourAtHome = (1...60).reversed().map { minutesAgo in
            Fix(time: Date() - Double(minutesAgo) * 60, coordinate: home, accuracyMeters: 10)
        }

        try await updateJournal(at: file, with: anHourAtHome, from: AccelerometerMotion())

        let visit = try #require(Journal(contentsOf: file).entries().first)
        #expect(visit.name == "Home")
        #expect(visit.isConfirmed)
    }
}
