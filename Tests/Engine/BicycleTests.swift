import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import Testing

/// Rides on a bicycle or a scooter, of which Core Motion calls about half walking. Speeds are in metres a second.
@Suite struct BicycleTests {
    /// A rider who has just reached the place at home at 5 m/s, with Core Motion saying "walking" all the way.
    private func afterRiding() -> Script {
        var script = Script([.at(0)])
        script.wake(at: .at(-900), speed: 5)
        script.wake(at: .at(-450), speed: 5, after: 90)
        script.wake(at: .at(-50), speed: 5, after: 80)
        return script
    }

    @Test func aRiderWaitingAtALightIsNotTold() {
        var script = afterRiding()

        script.wake(at: .at(-40), speed: 0, after: 70)
        script.stream(from: -40, speed: 0, seconds: 15)

        #expect(script.alerts.isEmpty)
    }

    @Test func aRiderWhoSlowsToAWalkingPaceAtACornerIsNotTold() {
        var script = afterRiding()

        script.wake(at: .at(-10), speed: 1.4, after: 20)
        script.stream(from: -10, speed: 1.4, seconds: 15)

        #expect(script.alerts.isEmpty)
    }

    @Test func aRiderWhoGetsOffAndWalksIsTold() {
        var script = afterRiding()

        script.wake(at: .at(20), speed: 1.3, after: 70)
        #expect(script.alerts.isEmpty)

        script.stream(from: 20, speed: 1.3, seconds: 8)
        #expect(script.alerts == ["a"])
    }

    @Test func anAppThatAsksForCyclistsHasThemToldWhileCoreMotionSaysWalking() {
        var script = Script([.at(0)]) { $0.policy.alertsCyclists = true }

        script.wake(at: .at(-900), speed: 5)
        script.wake(at: .at(-450), speed: 5, after: 90)
        script.wake(at: .at(-50), speed: 5, after: 80)

        #expect(script.alerts == ["a"])
    }

    /// The few steps from the rack to the door are over before they could end the ride.
    @Test func aRiderWhoHasParkedAndSettledIsTold() {
        var script = afterRiding()

        script.wake(by: .visited(isArrival: true), at: .at(-40), speed: 0, [], after: 60)
        #expect(script.alerts.isEmpty)

        script.stream(from: -40, speed: 0, seconds: 5)
        #expect(script.alerts == ["a"])
    }

    /// GPS often reads a rider's first speed far too low.
    @Test func groundThatIsTooMuchForStepsOverrulesALowSpeed() {
        var script = Script([.at(400)])

        script.wake(at: .home, speed: 1.2)
        script.wake(at: .at(400), speed: 1.2, accuracy: 30, after: 90)

        #expect(script.arrivals == 1)
        #expect(script.alerts.isEmpty)
    }

    @Test func oneBurstOfSpeedDelaysAWalkersStoryOnlyBySeconds() {
        var script = Script([.at(200)])
        script.wake(at: .home)

        script.wake(at: .at(140), speed: 4, after: 100)
        script.wake(at: .at(141), speed: 1.4, after: 1)
        script.stream(from: 141, speed: 1.4, seconds: 12)

        #expect(script.alerts == ["a"])
    }

    /// The whole SDK on the typical phone, whose modelled Core Motion makes the measured mistakes.
    @Test(arguments: [Trace.Mode.bike, .ebike, .escooter])
    func aRideWithRedLightsPastManyPlacesIsAllButQuiet(mode: Trace.Mode) {
        var outing = Outing.fromHome.wait(60)
        for block in 1...8 {
            outing = outing.go(mode, east: 400 * Double(block), speed: 5).wait(30, mode)
        }
        let stories = (1...8).map { Story.at(400 * Double($0), id: "s\($0)") }

        let rigs = (1...20).map { Rig(stories, outing, profile: .typical, seed: $0).run() }

        // The rider stops inside each of 160 places. GPS can misread a ride's first speeds, so a few alerts get
        // through.
        let arrivalCount = rigs.flatMap(\.effects).count { if case .arrive = $0 { true } else { false } }
        #expect(arrivalCount > 50)
        #expect(rigs.flatMap(\.alerts).count <= 4)
    }
}
