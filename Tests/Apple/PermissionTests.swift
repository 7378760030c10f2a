import CoreLocation
import CoreMotion
import Foundation
import HereaboutsKit
import HereaboutsTesting
import Testing
import UserNotifications

extension AppleTests {
    /// Asking for permissions on iOS, and the problems that `checkStatus()` finds with them and with the phone's
    /// settings.
    @MainActor @Suite struct Permissions {
        /// Makes a system in which the app is open, and the reader has been asked for nothing.
        private func makeFirstRun() async throws -> FakeSystem {
            let system = try FakeSystem([.at(500)], Outing.fromHome.wait(120).go(.walk, east: 600))
            system.location.authorization = .notDetermined
            system.motion.authorization = .notDetermined
            system.notifications.authorization = .notDetermined
            await system.run(to: 1)
            await system.openApp(forSeconds: 100)
            return system
        }

        private func request(_ permission: Permission, on system: FakeSystem) async throws -> Authorization {
            try await system.waiting { await $0.request(permission) }
        }

        // MARK: Prompts

        @Test(arguments: [false, true])
        func nothingIsAskedUntilTheAppAsksAndThenAlertsCome(usesMonitor: Bool) async throws {
            let system = try await makeFirstRun()
            system.configuration.usesCLMonitor = usesMonitor
            system.location.promptAnswer = .authorizedWhenInUse
            system.onLaunch = { sdk in
                sdk.onOpen = { _ in }
                UNUserNotificationCenter.current().delegate = sdk.notificationDelegate
            }
            await system.killApp()
            await system.openApp(forSeconds: 100)
            let codes = try await system.sdk.problemCodes()
            #expect(codes == ["location_not_asked", "notifications_not_asked", "motion_not_asked"])
            #expect(system.location.prompts.isEmpty)
            #expect(system.motion.promptCount == 0)

            for permission in Permission.allCases {
                #expect(try await system.sdk.authorization(for: permission) == .notAsked)
                #expect(try await request(permission, on: system) == .granted)
                // The first prompt was for "While Using", and any later one is for "Always".
                system.location.promptAnswer = .authorizedAlways
            }
            #expect(try await system.sdk.problemCodes().isEmpty)
            #expect(system.location.prompts == [.whenInUse, .always])

            await system.run()
            #expect(system.alerts == ["a"])
        }

        @Test(arguments: [CLAuthorizationStatus.authorizedWhenInUse, nil])
        func aRequestForAlwaysReturnsEvenIfItIsDeclinedOrNotShown(answer: CLAuthorizationStatus?) async throws {
            let system = try await makeFirstRun()
            system.location.authorization = .authorizedWhenInUse
            system.location.promptAnswer = answer
            #expect(try await request(.backgroundLocation, on: system) == .denied)
            #expect(try await system.sdk.problemCodes().contains("background_location_denied"))

            // If the grant was "Allow Once" and has lapsed, "Always" can be asked for again.
            system.location.authorization = .notDetermined
            system.location.promptAnswer = .authorizedWhenInUse
            _ = try await request(.location, on: system)
            #expect(try await system.sdk.authorization(for: .backgroundLocation) == .notAsked)
        }

        @Test func aRequestFromAnInstanceJustMadeStillReturns() async throws {
            let system = try await makeFirstRun()
            system.location.authorization = .authorizedWhenInUse
            let configuration = system.configuration
            let host = try #require(system.host)

            let answer = try await system.waiting { _ in
                await Hereabouts(configuration, in: host).request(.backgroundLocation)
            }
            #expect(answer == .denied)
        }

        @Test func alwaysIsNotAskedForOnceLocationIsRefused() async throws {
            let system = try await makeFirstRun()
            system.location.promptAnswer = .denied
            #expect(try await request(.backgroundLocation, on: system) == .denied)
            #expect(system.location.prompts == [.whenInUse])

            let problem = await #expect(throws: Problem.self) { try await system.sdk.nearbyStories() }
            #expect(problem?.code == "location_denied")
        }

        @Test func aTestAlertNamesThePermissionThatItLacks() async throws {
            let system = try await makeFirstRun()
            let problem = await #expect(throws: Problem.self) { try await system.sdk.postTestAlert() }
            #expect(problem?.code == "notifications_not_asked")
        }

        // MARK: Problems

        @Test func eachMissingKeyIsNamedAndNothingThatNeedsItIsTouched() async throws {
            let system = try await makeFirstRun()
            let keys = system.infoPlist.keys
            // A blank value counts as missing.
            system.infoPlist = ["NSMotionUsageDescription": " "]
            system.location.promptAnswer = .authorizedWhenInUse

            for permission in [Permission.location, .backgroundLocation, .motion] {
                #expect(try await request(permission, on: system) == .unavailable)
            }
            #expect(system.location.prompts.isEmpty)

            let problems = try await system.sdk.checkStatus().filter { $0.code == "missing_plist_key" }
            for key in keys {
                #expect(problems.contains { $0.cause.contains(key) }, "\(key) is not named")
            }
        }

        @Test func eachSettingIsNamedTheWorstFirst() async throws {
            let system = try await makeFirstRun()
            system.location.authorization = .authorizedAlways
            system.notifications.authorization = .provisional
            system.motion.isAvailable = false
            system.phone.isLocationPrecise = false
            system.refreshStatus = .denied
            system.phone.hostRegionIDs = (0..<20).map { "shop.\($0)" }
            await system.openApp()

            let expected = [
                "approximate_location", "motion_unavailable", "notifications_provisional", "no_notification_delegate",
                "background_refresh_off", "no_open_handler", "no_region_slots",
            ]
            #expect(try await system.sdk.problemCodes() == expected)

            system.isInLowPowerMode = true
            system.location.authorization = .restricted
            system.location.maxRegionRadiusMeters = -1
            let codes = try await system.sdk.problemCodes()
            #expect(codes.contains("low_power_mode"))
            #expect(codes.contains("location_restricted"))
            #expect(codes.contains("no_region_monitoring"))
        }

        @Test func approximateLocationGivesNearbyStoriesAndNoAlerts() async throws {
            let system = try FakeSystem([.at(500)], Outing.fromHome.go(.walk, east: 600))
            system.phone.isLocationPrecise = false
            system.infoPlist["UIBackgroundModes"] = ["location"]
            await system.run(to: 5)

            let nearby = try await system.waiting { try await $0.nearbyStories() }
            #expect(nearby.map(\.id) == ["a"])
            await system.run()
            #expect(system.alerts.isEmpty)
        }
    }
}
