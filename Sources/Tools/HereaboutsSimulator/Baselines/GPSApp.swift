import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsTesting

/// GPS always on, with every fix judged by our rules: the most that those rules can catch.
final class GPSApp: Baseline, PhoneApp {
    func start() {
        // Only so that a kill is followed by a launch.
        phone.setSignificantChanges(on: true)
        phone.setActivityUpdates(on: true)
        phone.startUpdates(usingGPS: true, asIfInForeground: true)
    }

    func receive(_ event: Event) {
        switch event {
        case .activityChanged(let activity): memory.judge.note([activity], at: phone.now)
        case .located(let fix): judge(fix)
        default: break
        }
    }
}
