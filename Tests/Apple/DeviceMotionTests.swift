import CoreMotion
import Foundation
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import Testing

extension AppleTests {
    @MainActor @Suite struct Pedometer {
        private let system: FakeSystem
        private let motion: DeviceMotion

        init() async throws {
            system = try FakeSystem([], Outing.fromHome.wait(300).go(.walk, east: 600).wait(600))
            await system.run(to: 500)
            motion = DeviceMotion(in: try #require(system.host))
        }

        @Test func queriesGiveCoreMotionsOwnAnswers() async throws {
            let (steps, activities) = try await system.waiting { [motion] _ in
                (
                    try await motion.steps(from: .noon, to: .noon + 100),
                    try await motion.activities(from: .noon + 100, to: .noon + 500)
                )
            }
            #expect(steps.count == 200 && activities.first?.name == "stationary" && activities.last?.name == "walking")
            let (start, end) = (Date.noon + 9000, Date.noon + 9900)
            let future = try await system.waiting { [motion] _ in try await motion.steps(from: start, to: end) }
            #expect(future.count == 0)
        }

        @Test func totalsComeAtOnceAndInTheForegroundUntilAuthorisationIsWithdrawn() async throws {
            var (counts, failure) = ([Int](), MotionError?.none)
            let stream = motion.steps(from: .noon)
            let reader = Task {
                do { for try await total in stream { counts.append(total.count) } } catch {
                    failure = error as? MotionError
                }
            }
            await system.run(to: 510)
            for counter in system.motion.counters.values {
                counter.handler(CMPedometerData(from: .noon, to: .noon + 510, steps: 1020, meters: 700), nil)
            }
            await system.run(to: 600)
            await system.drive { $0.open(forSeconds: 10) }
            await system.run(to: 700)
            system.motion.authorization = .denied
            await system.drive { $0.open(forSeconds: 10) }
            await reader.value
            await system.run(to: 720)
            #expect(counts == [1000, 1020, 1200] && failure == .notAuthorized && system.motion.counters.isEmpty)
        }

        @Test func nothingPromptsUntilTheAppAsks() async throws {
            system.motion.authorization = .notDetermined
            await #expect(throws: MotionError.notAuthorized) { try await motion.steps(from: .noon, to: .noon + 1) }
            await #expect(throws: MotionError.notAuthorized) { for try await _ in motion.activities() {} }
            #expect(system.motion.promptCount == 0)
            let answer = try await system.waiting { [motion] _ in await motion.requestAuthorization() }
            #expect(answer == .granted)
            await system.drive { $0.open(forSeconds: 60) }
            let first = try await system.waiting { [motion] _ in
                try await motion.activities().first { @Sendable _ in true }
            }
            #expect(first?.name == "walking")
        }
    }
}
