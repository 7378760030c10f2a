import CoreLocation
import CoreMotion
import Foundation
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import Testing

extension AppleTests {
    @MainActor @Suite struct FaultyCallbacks {
        private let walk = Outing.fromHome.go(.walk, east: 600).wait(120)

        @Test(arguments: 1...6 as ClosedRange<UInt64>) func noiseNeitherLosesNorRepeatsAnAlert(seed: UInt64)
            async throws
        {
            let system = try FakeSystem([.at(500), .at(0, 900, id: "far")], walk)
            (system.configuration.usesCLMonitor, system.refusesBackgroundTime) = (seed % 2 == 0, seed % 3 == 0)
            var dice = Dice(seed: seed)
            for second in stride(from: 5.0, to: 540, by: 5) {
                await system.run(to: second)
                await system.drive { $0.wake(with: .woken) }
                let (now, old) = (
                    system.phone.now, system.phone.regionLog.map(\.region.id) + ["shop", "hereabouts.", ""]
                )
                let id = old[dice.pick(0...old.count - 1)]
                let fixes = [
                    Fix(time: now, coordinate: Coordinate(latitude: .nan, longitude: 200), accuracyMeters: 5),
                    Fix(time: now, coordinate: .at(0, 900), accuracyMeters: -1),
                    Fix(time: now - 86_400, coordinate: .at(0, 900), accuracyMeters: 5, speed: 1),
                    Fix(time: Date(timeIntervalSince1970: .nan), coordinate: .at(0, 900), accuracyMeters: .infinity),
                ]
                switch dice.pick(0...5) {
                case 0: system.location.deliver(.entered(id))
                case 1: system.location.deliver(.exited(id))
                case 2:
                    system.location.tell {
                        $0.locationManager($1, didUpdateLocations: [CLLocation(fixes[dice.pick(0...3)])])
                    }
                case 3: system.location.tell { $0.locationManager($1, didUpdateLocations: []) }
                case 4:
                    system.location.tell {
                        $0.locationManager($1, monitoringDidFailFor: nil, withError: CancellationError())
                    }
                default: system.location.tell { $0.locationManager($1, didFailWithError: CancellationError()) }
                }
            }
            await system.run(to: 700)
            #expect(system.alerts == ["a"] && system.tasks.isEmpty && system.motion.listeners.isEmpty)
        }

        @Test(arguments: [false, true]) func aFailedRegistrationCostsNoAlert(usesMonitor: Bool) async throws {
            let system = try FakeSystem(
                [.at(500)]
                    + Story.scattered(40, within: 300).map { story in
                        var story = story
                        story.places = Story.at(0, 2000 + Double(story.id.count * 300), id: story.id).places
                        return story
                    }, walk)
            system.configuration.usesCLMonitor = usesMonitor
            await system.run(to: 60)
            let failed = try #require(
                system.phone.monitor.regions.first {
                    $0.role != .horizon && $0.circle.center.distance(to: .at(500)) < 150
                })
            await system.drive { $0.wake(with: .regionFailed(failed.id)) }
            #expect(!system.phone.monitoredRegionIDs.contains(failed.id))
            await system.run()
            #expect(system.alerts == ["a"])
        }

        @Test func aFixThatNeverComesEndsTheCheckAndGivesTheTimeBack() async throws {
            let system = try FakeSystem([.at(500)], walk)
            system.location.isDeaf = true
            await system.run(to: 100)
            #expect(!system.phone.isAppAwake && system.tasks.isEmpty && system.motion.listeners.isEmpty)
            await system.drive { $0.open() }
            await #expect { try await system.waiting { try await $0.nearbyStories() } } throws: {
                ($0 as? Problem)?.code == "no_fix"
            }
        }

        @Test func aHorizonIsNoWiderThanTheSystemAllows() async throws {
            let system = try FakeSystem([.at(90_000)], walk)
            system.location.largestRadius = 400
            await system.run(to: 10)
            #expect(system.phone.monitor.regions.map(\.circle.radiusMeters).max() == 400)
        }

        @Test func motionWithdrawnInMidCheckFallsBackToSpeed() async throws {
            let system = try FakeSystem([.at(500)], walk)
            await system.run(to: 280)
            system.motion.authorization = .denied
            await system.run()
            #expect(try await system.sdk.checkStatus().map(\.code).contains("motion_denied"))
            #expect(system.alerts == ["a"] && system.motion.listeners.isEmpty)
        }

        @Test func theRealClockFiresATimerUnlessItIsCancelled() async {
            let host = AppHost()
            var fired: [Int] = []
            host.schedule(host.now()) { fired.append(1) }()
            await withCheckedContinuation { done in _ = host.schedule(host.now() + 0.02) { done.resume() } }
            #expect(fired.isEmpty)
        }
    }
}
