import CoreMotion
import Foundation
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import Testing

extension AppleTests {
    /// `DeviceMotion`. Each test starts at second 500, when the reader has stood for 300 seconds and then walked for
    /// 200. The fake pedometer counts two steps for every second.
    @MainActor @Suite struct Pedometer {
        private let system: FakeSystem
        private let motion: DeviceMotion

        init() async throws {
            system = try FakeSystem([], Outing.fromHome.wait(300).go(.walk, east: 600).wait(600))
            await system.run(to: 500)
            motion = DeviceMotion(in: try #require(system.host))
        }

        @Test func aQueryOfStepsGivesThePedometersCount() async throws {
            let steps = try await system.waiting { [motion] _ in try await motion.steps(from: .noon, to: .noon + 100) }
            #expect(steps.count == 200)
        }

        @Test func theFutureHasNoSteps() async throws {
            let steps = try await system.waiting { [motion] _ in
                try await motion.steps(from: .noon + 9000, to: .noon + 9900)
            }
            #expect(steps.count == 0)
        }

        @Test func aQueryOfActivitiesGivesCoreMotionsReadings() async throws {
            let activities = try await system.waiting { [motion] _ in
                try await motion.activities(from: .noon + 100, to: .noon + 500)
            }
            #expect(activities.first?.name == "stationary")
            #expect(activities.last?.name == "walking")
        }

        @Test func totalsComeAtOnceAndInTheForegroundUntilAuthorisationIsWithdrawn() async throws {
            var counts: [Int] = []
            let totals = motion.steps(from: .noon)
            let reading = Task {
                for try await total in totals {
                    counts.append(total.count)
                }
            }

            // The first total comes at once, and the second from a live update.
            await system.run(to: 510)
            for handler in system.motion.stepListeners.values {
                handler(CMPedometerData(from: .noon, to: .noon + 510, steps: 1020, meters: 700), nil)
            }
            // The third comes when the app returns to the foreground.
            await system.run(to: 600)
            await system.openApp(forSeconds: 10)
            await system.run(to: 700)

            system.motion.authorization = .denied
            await system.openApp(forSeconds: 10)
            await #expect(throws: MotionError.notAuthorized) { try await reading.value }
            await system.run(to: 720)
            #expect(counts == [1000, 1020, 1200])
            #expect(system.motion.stepListeners.isEmpty)
        }

        @Test func nothingPromptsUntilTheAppAsks() async throws {
            system.motion.authorization = .notDetermined
            await #expect(throws: MotionError.notAuthorized) { try await motion.steps(from: .noon, to: .noon + 1) }
            await #expect(throws: MotionError.notAuthorized) { for try await _ in motion.activities() {} }
            #expect(system.motion.promptCount == 0)

            let answer = try await system.waiting { [motion] _ in await motion.requestAuthorization() }
            #expect(answer == .granted)

            await system.openApp(forSeconds: 60)
            let firstActivity = try await system.waiting { [motion] _ in
                try await motion.activities().first { @Sendable _ in true }
            }
            #expect(firstActivity?.name == "walking")
        }
    }
}
