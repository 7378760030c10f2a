import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import Testing

@Suite struct KillTests {
    private static let stories = Story.scattered(120, within: 1500) + [.at(300, id: "early"), .at(2900, id: "far")]
    /// From noon to noon, through the caps, a ride, quiet hours and midnight.
    private static let day = Outing.fromHome.go(.walk, east: 600).wait(3600).go(.car, east: 2500).go(.walk, east: 3000)
        .wait(7 * 3600).go(.car, east: 900).wait(2 * 3600).go(.walk, east: 0).wait(12 * 3600).go(.walk, east: -700)
        .wait(1800)

    private func rig() -> Rig { Rig(Self.stories, Self.day, policy: Policy()) }

    @Test func aKillAtAnyStepOfADayRepeatsNoAlertAndLosesNoState() {
        let whole = rig().run()
        #expect(whole.alerts.count >= 3 && whole.phone.deliveries > 100, "\(whole.alerts) \(whole.phone.deliveries)")
        for step in 1...whole.phone.deliveries {
            let (rig, note) = (rig(), Comment("killed at step \(step)"))
            var (before, after) = (EngineState?.none, EngineState?.none)
            rig.phone.killsAfter = { [unowned rig] count in
                if count == step { before = rig.runtime?.engine?.state }
                return count == step
            }
            rig.willStep = { state in after = after ?? (before == nil ? nil : state) }
            rig.run().phone.open()
            #expect(before != nil && before == after, note)
            #expect(Set(rig.alerts).count == rig.alerts.count && rig.alerts.count >= whole.alerts.count - 1, note)
        }
    }

    @Test func aKillAfterEveryDecisionRepeatsNothing() {
        let rig = Rig(Self.stories, Self.day)
        rig.phone.killsAfter = { [unowned rig] _ in rig.steps.last?.effects.decisions.isEmpty == false }
        #expect(rig.run().alerts.count > 3 && Set(rig.alerts).count == rig.alerts.count)
    }
}
