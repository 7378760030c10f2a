import CoreLocation
import CoreMotion
import Foundation
import HereaboutsKit
import HereaboutsTesting
import Testing
import UserNotifications

extension AppleTests {
    @MainActor @Suite struct Permissions {
        private func firstRun() async throws -> FakeSystem {
            let system = try FakeSystem([.at(500)], Outing.fromHome.wait(120).go(.walk, east: 600))
            (system.location.authorization, system.motion.authorization) = (.notDetermined, .notDetermined)
            system.notifications.authorization = .notDetermined
            await system.run(to: 1)
            await system.drive { $0.open(forSeconds: 100) }
            return system
        }

        private func codes(_ system: FakeSystem) async throws -> [String] {
            try await system.sdk.checkStatus().map(\.code)
        }

        @Test(arguments: [false, true]) func nothingIsAskedUntilTheAppAsksAndThenAlertsCome(usesMonitor: Bool)
            async throws
        {
            let system = try await firstRun()
            (system.configuration.usesCLMonitor, system.location.answer) = (usesMonitor, .authorizedWhenInUse)
            system.setUp = {
                $0.onOpen = { _ in }
                UNUserNotificationCenter.current().delegate = $0.notificationDelegate
            }
            await system.drive { $0.kill() }
            await system.drive { $0.open(forSeconds: 100) }
            #expect(try await codes(system) == ["location_not_asked", "notifications_not_asked", "motion_not_asked"])
            #expect(system.location.prompts.isEmpty && system.motion.promptCount == 0)
            for permission in Permission.allCases {
                #expect(try await system.sdk.authorization(for: permission) == .notAsked)
                #expect(try await system.waiting { await $0.request(permission) } == .granted)
                system.location.answer = .authorizedAlways
            }
            #expect(try await codes(system).isEmpty && system.location.prompts == ["when in use", "always"])
            await system.run()
            #expect(system.alerts == ["a"])
        }

        @Test(arguments: [CLAuthorizationStatus.authorizedWhenInUse, nil])
        func aDeclinedOrUnshownUpgradeStillReturns(answer: CLAuthorizationStatus?) async throws {
            let system = try await firstRun()
            (system.location.authorization, system.location.answer) = (.authorizedWhenInUse, answer)
            #expect(try await system.waiting { await $0.request(.backgroundLocation) } == .denied)
            #expect(try await codes(system).contains("background_location_denied"))
            // That was "Allow Once", which has now lapsed.
            (system.location.authorization, system.location.answer) = (.notDetermined, .authorizedWhenInUse)
            _ = try await system.waiting { await $0.request(.location) }
            #expect(try await system.sdk.authorization(for: .backgroundLocation) == .notAsked)
        }

        @Test func aRequestFromAnInstanceJustMadeStillReturns() async throws {
            let system = try await firstRun()
            system.location.authorization = .authorizedWhenInUse
            let (configuration, host) = (system.configuration, try #require(system.host))
            #expect(
                try await system.waiting { _ in await Hereabouts(configuration, in: host).request(.backgroundLocation) }
                    == .denied)
        }

        @Test func alwaysIsNotAskedForOnceLocationIsRefused() async throws {
            let system = try await firstRun()
            system.location.answer = .denied
            #expect(try await system.waiting { await $0.request(.backgroundLocation) } == .denied)
            #expect(system.location.prompts == ["when in use"])
            await #expect { try await system.sdk.nearbyStories() } throws: {
                ($0 as? Problem)?.code == "location_denied"
            }
            await #expect { try await system.sdk.postTestAlert() } throws: {
                ($0 as? Problem)?.code == "notifications_not_asked"
            }
        }

        @Test func eachMissingKeyIsNamedAndNothingThatNeedsItIsTouched() async throws {
            let system = try await firstRun()
            let keys = system.info.keys
            (system.info, system.location.answer) = (["NSMotionUsageDescription": " "], .authorizedWhenInUse)
            for permission in [Permission.location, .backgroundLocation, .motion] {
                #expect(try await system.waiting { await $0.request(permission) } == .unavailable)
            }
            let problems = try await system.sdk.checkStatus().filter { $0.code == "missing_plist_key" }
            #expect(
                keys.allSatisfy { key in problems.contains { $0.cause.contains(key) } }
                    && system.location.prompts.isEmpty)
        }

        @Test func eachSettingIsNamedTheWorstFirst() async throws {
            let system = try await firstRun()
            (system.location.authorization, system.notifications.authorization) = (.authorizedAlways, .provisional)
            (system.motion.isAvailable, system.phone.isLocationPrecise, system.refreshStatus) = (false, false, .denied)
            system.phone.hostRegionIDs = (0..<20).map { "shop.\($0)" }
            await system.drive { $0.open() }
            #expect(
                try await codes(system) == [
                    "approximate_location", "motion_unavailable", "notifications_provisional",
                    "no_notification_delegate",
                    "background_refresh_off", "no_open_handler", "no_region_slots",
                ])
            (system.isInLowPowerMode, system.location.authorization, system.location.largestRadius) = (
                true, .restricted, -1
            )
            #expect(
                try await Set(codes(system)).isSuperset(of: [
                    "low_power_mode", "location_restricted", "no_region_monitoring",
                ]))
        }

        @Test func approximateLocationGivesNearbyStoriesAndNoAlerts() async throws {
            let system = try FakeSystem([.at(500)], Outing.fromHome.go(.walk, east: 600))
            (system.phone.isLocationPrecise, system.info["UIBackgroundModes"]) = (false, ["location"])
            await system.run(to: 5)
            #expect(try await system.waiting { try await $0.nearbyStories().map(\.id) } == ["a"])
            await system.run()
            #expect(system.alerts.isEmpty)
        }
    }
}
