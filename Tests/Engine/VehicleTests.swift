import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import Testing

/// Checks during a ride in a vehicle, where a Wi-Fi position can be far out. Speeds are in metres a second.
@Suite struct VehicleTests {
    private static let wifiErrorMeters = 65.0

    /// A driver who is at home after going east at 10 m/s.
    private func afterDriving(to stories: [Story] = [.at(5000)]) -> Script {
        var script = Script(stories)
        script.wake(at: .at(-1000), speed: 10, .automotive)
        script.wake(at: .home, speed: 10, .automotive, after: 100)
        return script
    }

    @Test(arguments: [(meters: 500.0, needsGPS: false), (meters: 2500, needsGPS: true)])
    func aWiFiPositionIsDoubtedIfTheRideCannotHaveReachedIt(meters: Double, needsGPS: Bool) {
        var script = afterDriving()

        let effects = script.wake(at: .at(meters), speed: nil, .automotive, accuracy: Self.wifiErrorMeters, after: 50)

        #expect(effects.contains(.requestFixes(.precise)) == needsGPS)
        #expect(effects.contains(.endCheck) == !needsGPS)
    }

    @Test func aRejectedPositionIsNotBelievedWhenGPSRepeatsIt() {
        var script = afterDriving()
        script.wake(at: .at(900), speed: nil, .automotive, accuracy: 3000, after: 50)

        let repeated = Fix(time: script.now + 1, coordinate: .at(900), accuracyMeters: Self.wifiErrorMeters)
        let effects = script.send(.located(repeated), after: 1)

        #expect(effects.watched.isEmpty)
        #expect(!effects.contains(.endCheck))
    }

    @Test func aTrafficJamThatPassesForAVisitRaisesNoAlert() {
        var script = afterDriving(to: [.at(300)])

        script.wake(by: .visited(isArrival: true), at: .at(300), speed: 0, [.automotive, .stationary], after: 200)
        script.stream(from: 300, speed: 0, seconds: 10)

        #expect(script.arrivals == 1)
        #expect(script.alerts.isEmpty)
    }

    @Test func aBurstOfSpeedJustAfterGettingOutDelaysTheStoryOnlyBySeconds() {
        var script = afterDriving(to: [.at(150)])

        script.wake(at: .at(50), speed: 5, after: 40)
        #expect(script.alerts.isEmpty)

        script.stream(from: 50, speed: 1.4, seconds: 6)
        #expect(script.alerts == ["a"])
    }

    /// From where the reader set off on foot, a car at a red light has averaged a walker's speed.
    @Test func withoutMotionTheSpeedOfAGPSThatIsWarmingUpDoesNotShowAWalk() {
        var script = Script([.at(200)])
        script.change { $0.hasMotion = false }
        script.wake(at: .home, nil)

        script.wake(at: .at(200), speed: 1.4, nil, accuracy: 30, after: 140)

        #expect(script.arrivals == 1)
        #expect(script.alerts.isEmpty)
    }
}
