import CoreLocation
import Foundation
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import Testing

extension AppleTests {
    @MainActor @Suite struct Launches {
        private let walk = Outing.fromHome.go(.walk, east: 600).wait(120)

        @Test(arguments: [false, true]) func theEntryThatLaunchesTheAppIsNotLost(usesMonitor: Bool) async throws {
            let system = try FakeSystem([.at(500)], walk)
            system.configuration.usesCLMonitor = usesMonitor
            await system.run(to: 60)
            // The system's own report is held back, and comes in the very turn of the launch.
            system.location.isDeaf = true
            await system.run(to: 350)
            system.location.isDeaf = false
            #expect(system.alerts.isEmpty)
            system.launchEvents = system.phone.monitor.regions.filter(\.reportsEntry).map { .entered($0.id) }
            await system.drive { $0.relaunch() }
            await system.run(to: 355)
            #expect(system.alerts == ["a"])
        }

        @Test func nothingIsWrittenOrRepeatedBeforeTheFirstUnlock() async throws {
            let system = try FakeSystem(
                [.at(300), .at(560, id: "b"), .at(560, id: "c") { $0.categories = ["crime"] }], walk)
            await system.run(to: 200)
            try system.sdk.preferences.mutedCategories = ["crime"]
            // A folder in a file's place can be neither read nor replaced, as a protected file cannot.
            let files = ["state.json", "notebook.json"].map {
                (kept: system.scratch["kept/" + $0], aside: system.scratch[$0])
            }
            for file in files {
                try FileManager.default.moveItem(at: file.kept, to: file.aside)
                try FileManager.default.createDirectory(at: file.kept, withIntermediateDirectories: false)
            }
            system.setUp = { $0.preferences.mutedCategories.insert("sport") }
            await system.drive { $0.relaunch() }
            await system.run(to: 390)
            #expect(system.alerts == ["a"] && system.tasks.isEmpty)
            #expect(try await system.sdk.checkStatus().map(\.code).contains("storage_unavailable"))
            for file in files {
                try FileManager.default.removeItem(at: file.kept)
                try FileManager.default.moveItem(at: file.aside, to: file.kept)
            }
            await system.drive { $0.wake(with: .woken) }
            await system.run()
            #expect(try system.alerts == ["a", "b"] && system.sdk.preferences.mutedCategories == ["crime", "sport"])
        }

        @Test(arguments: [false, true]) func theAppsOwnRegionsAreLeftAlone(usesMonitor: Bool) async throws {
            let system = try FakeSystem(Story.scattered(300, within: 1200), walk)
            let own = (1...5).map { "shop.\($0)" }
            (system.phone.hostRegionIDs, system.configuration.usesCLMonitor) = (own, usesMonitor)
            await system.run()
            #expect(system.phone.usage.mostRegions == 15 && !system.alerts.isEmpty)
            let usage = system.phone.usage
            for event in [Event.entered("shop.1"), .exited("shop.2"), .regionFailed("shop.3")] {
                await system.drive { $0.wake(with: event) }
                #expect(system.tasks.isEmpty && !system.phone.isReceiverOn)
            }
            #expect(system.phone.usage.gpsSeconds == usage.gpsSeconds)
            try system.sdk.stop()
            await system.drive()
            #expect(system.phone.monitoredRegionIDs == own && system.location.session == nil)
        }

        @Test(arguments: [false, true]) func anOptOutHoldsAcrossLaunchesUntilItIsLifted(usesMonitor: Bool) async throws
        {
            let system = try FakeSystem([.at(200), .at(550, id: "b")], walk)
            system.configuration.usesCLMonitor = usesMonitor
            await system.run(to: 10)
            try system.sdk.preferences.wantsAlerts = false
            await system.drive { $0.relaunch() }
            let wakeups = system.phone.usage.wakeups
            await system.run(to: 280)
            #expect(system.phone.monitoredRegionIDs.isEmpty && system.phone.usage.wakeups == wakeups)
            await system.drive { $0.open() }
            try system.sdk.preferences.wantsAlerts = true
            await system.run()
            #expect(system.alerts == ["b"])
        }

        @Test(arguments: [false, true]) func aSecondInstanceTakesOverFromTheFirst(usesMonitor: Bool) async throws {
            let system = try FakeSystem([.at(500)], walk)
            system.configuration.usesCLMonitor = usesMonitor
            await system.run(to: 10)
            let (first, second) = (try system.sdk, Hereabouts(system.configuration, in: try #require(system.host)))
            second.start()
            await system.run()
            #expect(!first.isStarted && system.alerts == ["a"] && first.history == second.history)
        }

        @Test func regionsFromTheClassicAPIAreReplacedByTheMonitors() async throws {
            let system = try FakeSystem([.at(500), .at(3000, id: "b")], Outing.fromHome.go(.walk, east: 3000))
            await system.run(to: 60)
            system.configuration.usesCLMonitor = true
            await system.drive { $0.relaunch() }
            await system.run()
            #expect(
                system.alerts == ["a", "b"] && system.location.regions.isEmpty && system.location.session == .always)
        }

        @Test func aRestartWatchesEverythingAgainThoughTheSystemsListLags() async throws {
            let system = try FakeSystem([.at(500)], walk)
            await system.run(to: 10)
            let count = system.phone.monitor.regions.count
            system.location.laggingRegions = system.location.regions
            let sdk = try system.sdk
            sdk.stop()
            sdk.start()
            await system.run(to: 11)
            #expect(system.phone.monitor.regions.count == count)
        }

        @Test(arguments: [(404, "source_failed"), (200, "no_places")])
        func aBadHostedFileIsStillNamedAfterARelaunch(status: Int, code: String) async throws {
            let system = try FakeSystem(
                .geoJSON(try #require(URL(string: "https://example.org/p.geojson"))), on: walk.trace)
            system.network = { _ in Download.Reply(status: status, body: Data(#"{"features":[]}"#.utf8)) }
            await system.run(to: 10)
            await system.drive { $0.relaunch() }
            #expect(try await system.sdk.checkStatus().filter(\.stopsAlerts).map(\.code) == [code])
        }

        @Test func storiesMarkedBeforeTheStartAreNotTold() async throws {
            let system = try FakeSystem([.at(0), .at(500, id: "b")], walk)
            system.setUp = { $0.markTold(["a"]) }
            await system.run()
            #expect(system.alerts == ["b"])
        }

        @Test func erasingLeavesNothingAndStartsAfresh() async throws {
            let system = try FakeSystem([.at(500)], walk)
            system.setUp = { $0.isRecording = true }
            await system.run()
            let sdk = try system.sdk
            sdk.preferences.favorites = ["food"]
            try sdk.erase()
            await system.drive()
            #expect(try FileManager.default.subpathsOfDirectory(atPath: system.scratch.url.path).isEmpty)
            #expect(system.phone.monitoredRegionIDs.isEmpty && system.notifications.delivered.isEmpty)
            #expect(sdk.preferences == Preferences() && sdk.history.isEmpty && sdk.recording == nil)
            await system.drive { $0.open() }
            sdk.start()
            await system.run(to: 700)
            #expect(system.alerts == ["a", "a"])
        }

        @Test func erasingFromInsideAnAlertLeavesNothingEither() async throws {
            let system = try FakeSystem([.at(0), .at(10, id: "b")], walk)
            var kept: Hereabouts?
            system.setUp = { sdk in
                kept = sdk
                sdk.onForegroundAlert = { [unowned sdk] _ in try? sdk.erase() }
            }
            await system.run()
            #expect(try FileManager.default.subpathsOfDirectory(atPath: system.scratch.url.path).isEmpty)
            #expect(kept?.isStarted == false && system.phone.monitoredRegionIDs.isEmpty && system.tasks.isEmpty)
        }
    }
}
