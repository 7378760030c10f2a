import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsTesting

/// A simulated app that keeps GPS on all day, and applies our engine's rules to every fix.
///
/// It shows the most that those rules can catch when the battery is no object.
final class GPSApp: BaselineApp, PhoneApp {
    func start() {
        // The app ignores significant changes of location. It asks for them so that the system relaunches it after a
        // kill.
        phone.setSignificantChanges(on: true)
        phone.setActivityUpdates(on: true)
        phone.startUpdates(usingGPS: true, asIfInForeground: true)
    }

    func receive(_ event: Event) {
        switch event {
        case .activityChanged(let activity):
            memory.judge.note([activity], at: phone.now)
        case .located(let fix):
            alertByEngineRules(at: fix)
        default:
            break
        }
    }
}
