import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import Testing

/// iOS may kill the app at any moment. These tests kill it at every step of a whole day.
@Suite struct KillTests {
    private static let hour = 3600.0
    private static let stories = Story.scattered(120, within: 1500) + [.at(300, id: "early"), .at(2900, id: "far")]

    /// From noon to noon, through the caps, a ride, quiet hours and midnight.
    private static let day = Outing.fromHome
        .go(.walk, east: 600).wait(hour)
        .go(.car, east: 2500).go(.walk, east: 3000).wait(7 * hour)
        .go(.car, east: 900).wait(2 * hour)
        .go(.walk, east: 0).wait(12 * hour)
        .go(.walk, east: -700).wait(hour / 2)

    /// What became of a day on which the app was killed once.
    private struct KilledDay {
        var stateAtKill: EngineState?
        var stateAtRelaunch: EngineState?
        var alerts: [String] = []
    }

    private func makeRig() -> Rig {
        Rig(Self.stories, Self.day, policy: Policy())
    }

    private func runDay(killingAfterEvent eventNumber: Int) -> KilledDay {
        let rig = makeRig()
        var day = KilledDay()
        rig.phone.shouldKillAfterEvent = { [unowned rig] count in
            guard count == eventNumber else { return false }
            day.stateAtKill = rig.runtime?.engine?.state
            return true
        }
        rig.willHandleEvent = { state in
            guard day.stateAtKill != nil, day.stateAtRelaunch == nil else { return }
            day.stateAtRelaunch = state
        }
        rig.run()
        // If the kill came after the day's last event, nothing else would relaunch the app.
        rig.phone.open()
        day.alerts = rig.alerts
        return day
    }

    @Test func aKillAtAnyStepOfADayRepeatsNoAlertAndLosesNoState() {
        let undisturbed = makeRig().run()
        #expect(undisturbed.alerts.count >= 3)
        #expect(undisturbed.phone.deliveredEventCount > 100)

        for eventNumber in 1...undisturbed.phone.deliveredEventCount {
            let day = runDay(killingAfterEvent: eventNumber)
            let comment = Comment("killed after event \(eventNumber)")
            #expect(day.stateAtKill != nil, comment)
            #expect(day.stateAtRelaunch == day.stateAtKill, comment)
            #expect(Set(day.alerts).count == day.alerts.count, comment)
            // A kill between a region's entry and its fix can cost that one alert.
            #expect(day.alerts.count >= undisturbed.alerts.count - 1, comment)
        }
    }

    @Test func aKillAfterEveryDecisionRepeatsNothing() {
        let rig = Rig(Self.stories, Self.day)
        rig.phone.shouldKillAfterEvent = { [unowned rig] _ in
            guard let lastStep = rig.steps.last else { return false }
            return !lastStep.effects.decisions.isEmpty
        }
        rig.run()

        #expect(rig.alerts.count > 3)
        #expect(Set(rig.alerts).count == rig.alerts.count)
    }
}
