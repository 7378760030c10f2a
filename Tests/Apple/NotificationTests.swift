import Foundation
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import Testing
import UserNotifications

extension AppleTests {
    @MainActor @Suite struct Notifications {
        private static let png = Download.Reply(status: 200, body: Data([0x89, 0x50, 0x4E, 0x47]))
        private let walk = Outing.fromHome.go(.walk, east: 900)
        private let story = Story.at(500) {
            ($0.blurb, $0.categories, $0.link) = ("A blurb", ["Food", "news"], URL(string: "paper://story/1"))
            ($0.image, $0.places[0].title) = (URL(string: "https://example.org/a"), "At this door")
        }

        private func makeSystem(_ stories: [Story]? = nil, fetchesImages: Bool = false) throws -> FakeSystem {
            let system = try FakeSystem(stories ?? [story], walk)
            system.configuration.fetchesImages = fetchesImages
            system.setUp = { UNUserNotificationCenter.current().delegate = $0.notificationDelegate }
            return system
        }

        @Test(arguments: [("2014-03-10T20:00:00Z", true), ("2026-05-10T20:00:00Z", false)])
        func anOldStorysAlertSaysItsYear(published: String, isOld: Bool) async throws {
            let system = try makeSystem([.at(500) { $0.published = Date(published) }])
            await system.run()
            let title = try #require(system.notifications.delivered.first).content.title
            #expect(title.hasSuffix("Story a"))
            #expect(title.contains(published.prefix(4)) == isOld)
        }

        @Test func aTapAfterAKillHandsTheStoryToAHandlerThatIsSetLater() async throws {
            let system = try makeSystem()
            await system.run()
            let request = try #require(system.notifications.delivered.first)
            let content = request.content
            #expect(
                [content.title, content.body, content.threadIdentifier] == [
                    "At this door", "A blurb", "hereabouts.food",
                ])
            #expect(content.sound != nil && content.attachments.isEmpty && system.downloads.isEmpty)
            system.configuration.places = .stories([])
            await system.drive { $0.kill() }
            await system.respond(to: request)
            var opened: [Story] = []
            try system.sdk.onOpen = { opened.append($0) }
            #expect(opened.map(\.link) == [story.link] && opened.first?.places.map(\.area) == story.places.map(\.area))
        }

        @Test func theActionsSaveAndMuteAndTheAppsCategoriesStay() async throws {
            let system = try makeSystem([story, .at(800, id: "b") { $0.categories = ["food"] }])
            await system.run(to: 100)
            let own = UNNotificationCategory(identifier: "breaking", actions: [], intentIdentifiers: [])
            UNUserNotificationCenter.current().setNotificationCategories([own])
            await system.run(to: 330)
            let request = try #require(system.notifications.delivered.first)
            let category = try #require(
                system.notifications.categories.first { $0.identifier == request.content.categoryIdentifier })
            #expect(
                system.notifications.categories.contains(own)
                    && category.actions.map(\.title) == ["Read Later", "Mute This Topic"])
            for action in category.actions + category.actions { await system.respond(action.identifier, to: request) }
            await system.drive { $0.relaunch() }
            await system.run()
            #expect(
                try system.sdk.savedStories.map(\.title) == ["At this door"]
                    && system.sdk.preferences.mutedCategories == ["Food"])
            #expect(system.alerts == ["a"])
        }

        @Test func theAppsOwnNotificationsAndDelegateAreLeftAlone() async throws {
            final class Delegate: NSObject, UNUserNotificationCenterDelegate {}
            let (system, delegate) = (try FakeSystem([story], walk), Delegate())
            let own = UNNotificationRequest(
                identifier: "breaking", content: UNMutableNotificationContent(), trigger: nil)
            UNUserNotificationCenter.current().delegate = delegate
            UNUserNotificationCenter.current().add(own)
            await system.run()
            let (sdk, ours) = (try system.sdk, try #require(system.notifications.delivered.last))
            let tap = { UNNotificationResponse(notification: UNNotification(request: $0), actionIdentifier: "other") }
            #expect(!sdk.handle(tap(own)) && sdk.presentationOptions(for: UNNotification(request: own)) == nil)
            #expect(sdk.handle(tap(ours)))
            var options: UNNotificationPresentationOptions?
            sdk.notificationDelegate.userNotificationCenter(.current(), willPresent: UNNotification(request: ours)) {
                options = $0
            }
            #expect(options == [.banner, .list, .sound])
            try sdk.erase()
            await system.drive()
            #expect(system.notifications.delivered == [own] && UNUserNotificationCenter.current().delegate === delegate)
        }

        @Test func inFrontTheAppGetsTheStoryEvenWithNotificationsDenied() async throws {
            let system = try FakeSystem([.at(0), .at(500, id: "b")], walk)
            var shown: [String] = []
            system.notifications.authorization = .denied
            system.setUp = { $0.onForegroundAlert = { shown.append($0.id) } }
            await system.run(to: 1)
            await system.drive { $0.open(forSeconds: 400) }
            await system.run()
            #expect(shown == ["a", "b"] && system.alerts.isEmpty && system.phone.monitoredRegionIDs.isEmpty)
        }

        @Test func withNowhereToShowItAStoryWaitsForThePermission() async throws {
            let system = try makeSystem([.at(0)])
            system.notifications.authorization = .notDetermined
            await system.run(to: 20)
            #expect(try await system.waiting { await $0.request(.notifications) } == .granted)
            await system.run()
            let seen = try await system.waiting { await $0.diagnostics.first { @Sendable _ in true } }
            #expect(system.alerts == ["a"] && seen?.decisions.map(\.reason) == [.arrived, .notificationsOff])
        }

        @Test func notificationsSwitchedOffDuringASleepSpendNoStory() async throws {
            let system = try makeSystem()
            await system.run(to: 250)
            system.notifications.authorization = .denied
            await system.run(to: 340)
            system.notifications.authorization = .authorized
            await system.drive { $0.open() }
            await system.run()
            #expect(try system.alerts == ["a"] && system.sdk.history.count == 1)
        }

        @Test func aRefusedAlertIsToldAtTheNextFix() async throws {
            let system = try makeSystem()
            system.notifications.refuses = { _ in true }
            await system.run(to: 340)
            #expect(try system.sdk.history.isEmpty)
            system.notifications.refuses = { _ in false }
            await system.drive { $0.wake(with: .visited(isArrival: true)) }
            await system.run()
            #expect(system.alerts == ["a"])
        }

        @Test(arguments: ["good", "missing", "not an image", "huge", "offline", "endless", "refused"])
        func anAlertComesOnceWhateverBecomesOfItsImage(fate: String) async throws {
            let system = try makeSystem(fetchesImages: true)
            let replies: [String: Download.Reply?] = [
                "good": Self.png, "refused": Self.png, "missing": .init(status: 404, body: Self.png.body),
                "offline": nil,
                "not an image": .init(status: 200, body: Data("<html>".utf8)),
                "huge": .init(status: 200, body: Self.png.body + Data(count: 11 << 20)),
            ]
            system.network = { _ in replies[fate] }
            system.notifications.refuses = { fate == "refused" && !$0.content.attachments.isEmpty }
            await system.run()
            #expect(system.notifications.shown.map(\.request.content.attachments.count) == [fate == "good" ? 1 : 0])
            #expect(system.tasks.isEmpty && system.downloads == [story.image])
        }

        @Test func aKillWhileTheImageIsFetchedLeavesTheText() async throws {
            let system = try makeSystem(fetchesImages: true)
            system.network = { _ in nil }
            for second in 250...400 where system.downloads.isEmpty { await system.run(to: Double(second)) }
            #expect(system.alerts.isEmpty)
            await system.drive { $0.kill() }
            await system.run()
            #expect(system.alerts == ["a"])
        }

        @Test func aTestPlaceComesAfterItsDelayAndSpendsNothing() async throws {
            let system = try makeSystem()
            await system.run(to: 10)
            try await system.sdk.postTestAlert(story)
            await system.run(to: 14)
            #expect(system.alerts.isEmpty)
            await system.run()
            #expect(try system.alerts == ["a", "a"] && system.sdk.history.count == 1)
        }

        @Test func noMoreThan15SystemTriggersAreSet() async throws {
            let system = try makeSystem((1...16).map { .at(0, 400 * Double($0), id: "\($0)") })
            (system.location.authorization, system.configuration.systemTriggerCount) = (.authorizedWhenInUse, 16)
            await system.run(to: 60)
            #expect(system.notifications.pending.count == 15)
        }

        @Test func systemTriggersStandInForAWhenInUseReaderAndAreNotRepeated() async throws {
            let ending = Story.at(300, id: "ending") { $0.schedule.end = .noon + 9000 }
            let system = try makeSystem([
                story, .at(510, id: "rival") { $0.priority = -1 }, .at(0, 700, id: "b"), .at(0, 2000, id: "c"), ending,
            ])
            let triggers = {
                system.notifications.pending.map { $0.identifier.dropFirst("hereabouts.trigger.".count) }.sorted()
            }
            (system.location.authorization, system.configuration.systemTriggerCount) = (.authorizedWhenInUse, 2)
            system.configuration.policy.tellsOneStoryPerSpot = true
            await system.run(to: 20)
            #expect(triggers().isEmpty)
            await system.run(to: 60)
            #expect(triggers() == ["a", "b"])
            let before = system.notifications.pending
            await system.drive { $0.relaunch() }
            await system.run(to: 340)
            #expect(system.notifications.pending == before)
            system.notifications.fire("hereabouts.trigger.a")
            await system.drive { $0.open() }
            await system.run(to: 350)
            #expect(try triggers().isEmpty && system.sdk.history.map(\.story.id) == ["rival", "a"])
            await system.run(to: 400)
            #expect(triggers() == ["b", "c"] && system.alerts == ["a", "rival"])
            system.location.authorization = .authorizedAlways
            await system.drive { $0.relaunch() }
            #expect(triggers().isEmpty)
        }

        @Test func withoutTheOptInAWhenInUseReaderIsToldOnlyInTheApp() async throws {
            let system = try makeSystem([.at(0, id: "here"), story])
            system.location.authorization = .authorizedWhenInUse
            await system.run()
            #expect(system.alerts == ["here"] && system.notifications.pending.isEmpty)
        }
    }
}
