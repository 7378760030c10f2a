import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import Testing

@Suite struct TravelTests {
    /// A reader who has driven to the middle of the place at home.
    private func afterDriving(_ flags: MotionActivity.Flags? = .automotive, _ edit: (inout Settings) -> Void = { _ in })
        -> Script
    {
        var script = Script([.at(0)], policy: .unlimited, edit)
        script.wake(at: .at(-840), speed: 14, flags)
        script.wake(at: .home, speed: 14, flags, after: 60)
        return script
    }

    @Test("R15: three minutes at a red light are not a stop")
    func r15() {
        var script = afterDriving()
        let flickers: [MotionActivity.Flags] = [[.automotive, .stationary], .stationary, .automotive, []]
        for step in 0..<18 { script.wake(at: .home, speed: 0, flickers[step % 4], after: 10) }
        script.wake(at: .at(840), speed: 14, .automotive, after: 60)
        #expect(
            script.decisions.map(\.explanation) == [
                "Held: the reader is in a vehicle.", "Dropped: the reader is in a vehicle.",
            ])
    }

    @Test("R15: parking and walking releases the held story, if it is still live", arguments: [true, false])
    func r15Parked(isStillLive: Bool) {
        var script = afterDriving()
        if !isStillLive { script.publish([.at(0) { $0.schedule.end = .noon + 61 }]) }
        script.wake(at: .home, speed: 0, [.automotive, .stationary], after: 30)
        for step in 1...4 { script.wake(at: .at(0, 20 * Double(step)), after: 30) }
        #expect(script.reasons == [.inVehicle, isStillLive ? .arrived : .expired])
    }

    @Test func standingStillSoonAfterDrivingIsNotEnough() {
        var script = afterDriving()
        for _ in 0..<11 { script.wake(at: .home, speed: 0, .stationary, after: 10) }
        #expect(script.alerts.isEmpty)
        script.wake(at: .home, speed: 0, .stationary, after: 400)
        #expect(script.alerts == ["a"])
    }

    @Test(arguments: [
        (MotionActivity.Confidence.low, 60.0, false), (.high, 2, false), (.medium, 12, false), (.high, 20, true),
    ])
    func onlyPlainWalkingEndsARide(confidence: MotionActivity.Confidence, seconds: Double, alerts: Bool) {
        var script = afterDriving()
        script.send(
            .activityChanged(MotionActivity(start: script.now + 1, flags: .walking, confidence: confidence)), after: 1)
        script.wake(at: .at(5), speed: 1, nil, after: seconds)
        #expect(script.alerts.isEmpty != alerts)
    }

    @Test func walkingThroughATrainIsRiding() {
        var script = Script([.at(0, radius: 2000)])
        script.wake(at: .home, speed: 25, .walking)
        #expect(script.reasons == [.inVehicle])
    }

    @Test func groundThatStepsCannotExplainWasCoveredOnWheels() {
        var script = Script([.at(2000)])
        script.wake(at: .home)
        script.wake(at: .at(2000), speed: 0, [], after: 300)
        #expect(script.reasons == [.inVehicle])
    }

    @Test func historyRevealsADriveThatEndedWhileAsleep() {
        var script = Script([.at(0)])
        script.send(.woken)
        script.send(
            .activitiesRecalled([
                MotionActivity(start: .noon - 200, flags: .automotive),
                MotionActivity(start: .noon - 70, flags: .stationary),
            ]))
        script.send(.located(Fix(time: .noon, coordinate: .home, accuracyMeters: 10, speed: 0)))
        #expect(script.reasons == [.inVehicle])
    }

    @Test("R16: speed decides when motion is unknown or denied", arguments: [true, false])
    func r16(hasMotion: Bool) {
        var (driver, walker) = (Script([.at(0)]), Script([.at(234)]))
        driver.change { $0.hasMotion = hasMotion }
        walker.change { $0.hasMotion = hasMotion }
        for step in 0...6 {
            driver.wake(at: .at(140 * Double(step - 3)), speed: 14, hasMotion ? .unknown : nil, after: 10)
            walker.wake(at: .at(39 * Double(step)), speed: 1.3, hasMotion ? .unknown : nil, after: 30)
        }
        #expect(driver.alerts.isEmpty && driver.reasons.first == .inVehicle)
        #expect(walker.alerts == ["a"])
    }

    @Test(arguments: [(MotionActivity.Flags.unknown, true), (MotionActivity.Flags(), false)])
    func allFlagsFalseIsNotUnknown(flags: MotionActivity.Flags, alerts: Bool) {
        var script = Script([.at(500, radius: 30)])
        script.wake(at: .home)
        script.walk(from: 0, to: 300)
        for step in 1...5 { script.wake(at: .at(300 + 39 * Double(step)), speed: 1.3, flags, after: 30) }
        #expect(script.alerts.isEmpty != alerts)
    }

    @Test func aReaderWhoTakesNoStepsIsStillTold() {
        var script = Script([.at(300)])
        for step in 0...7 { script.wake(at: .at(39 * Double(step)), speed: 1.3, [], after: 30) }
        #expect(script.alerts == ["a"])
    }

    @Test func roughFixesUndergroundAreNoSignOfStandingStill() {
        var script = Script([.at(900, radius: 400)])
        script.wake(at: .home)
        for step in 1...6 {
            script.wake(at: .at(150 * Double(step)), speed: nil, .stationary, accuracy: 150, after: 70)
        }
        #expect(script.arrivals == 1 && script.alerts.isEmpty)
    }

    @Test func withoutMotionTwoRedLightsAreNotAWalk() {
        var script = Script([.at(260)])
        script.wake(at: .at(-100), speed: 8, nil)
        for (east, speed, seconds) in [(0.0, 0.1, 44.0), (260, 0.8, 125), (261, 0.6, 15)] {
            script.wake(at: .at(east), speed: speed, nil, after: seconds)
        }
        #expect(script.arrivals == 1 && script.alerts.isEmpty)
    }

    @Test func oneNoisySpeedAmongManyIsNoRide() {
        var script = Script([.at(200)])
        for second in 0..<70 {
            script.wake(at: .at(1.4 * Double(second)), speed: second == 30 ? 2.8 : 1.4, nil, after: 1)
        }
        #expect(script.alerts == ["a"])
    }

    @Test func drivingOffAfterAWalkIsNotCycling() {
        var script = Script([.at(400)]) { $0.policy.alertsCyclists = true }
        script.wake(at: .home, speed: 8, .walking)
        script.wake(at: .at(400), speed: 8, [], after: 50)
        #expect(script.reasons == [.inVehicle])
    }

    @Test func aRunnerIsOnFoot() {
        var script = Script([.at(0)])
        script.wake(at: .home, speed: 4.5, .running)
        #expect(script.alerts == ["a"])
    }

    @Test(arguments: [true, false]) func theAppChoosesAboutCyclists(alertsCyclists: Bool) {
        var script = Script([.at(0)]) { $0.policy.alertsCyclists = alertsCyclists }
        script.wake(at: .home, speed: 5, .cycling)
        #expect(script.reasons == [alertsCyclists ? .arrived : .cycling])
    }

    @Test func theAppMayDeliverSilentlyInAVehicle() {
        let script = afterDriving { $0.policy.deliversSilentlyInVehicle = true }
        #expect(script.alerts == ["a"] && script.decisions.map(\.isSilent) == [true])
    }
}
