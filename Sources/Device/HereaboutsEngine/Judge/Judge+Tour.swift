import Foundation
import HereaboutsModel

// The rule for a stop of the tour that the reader is taking: it is told at the first trusted fix that is at it, unless
// the reader is riding or may be. The reader has asked for the tour, so caps, gaps, quiet hours, dwell times, opening
// hours and muted categories play no part.
extension Judge {
    func verdict(onStop place: Catalog.Index, of tour: Tour, travel: Travel, by rules: Rules) -> Verdict {
        guard tour.awaits(rules.catalog.key(of: place).place) else { return .dropped(.stopDone) }
        if let end = rules.catalog.attributes(of: place).schedule.end, end <= rules.now { return .dropped(.expired) }
        if rules.policy.isSwitchedOff { return .held(.switchedOff) }
        if !rules.canShow { return .held(.notificationsOff) }
        // An app's policy may allow alerts on a ride. Stops keep to the default, which does not.
        if let reason = travel.reasonToHold(under: Policy()) { return .held(reason) }
        return .alerted(.tourStop)
    }

    /// Has a story judged afresh at any of its places that the reader is at.
    mutating func forgetVerdicts(on storyID: String) {
        for index in stays.indices where stays[index].key.story == storyID {
            arrivalDetector.stays[index].verdict = nil
        }
    }
}
