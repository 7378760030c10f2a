import Foundation
import HereaboutsEngine
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText

/// The Lenfest Lab's HERE app. At each significant change it asks its server for the ten nearest places and registers
/// them afresh. An entry alerts unless motion is unknown, or was automotive in the last two minutes.
final class HereApp: Baseline, PhoneApp {
    private var current: MotionActivity?
    private var entered: [Catalog.Index] = []

    func start() {
        phone.setSignificantChanges(on: true)
        phone.setActivityUpdates(on: true)
    }

    func receive(_ event: Event) {
        switch event {
        // The original takes a fix as fresh only within the current minute of the clock.
        case .movedSignificantly(let fix) where WallClock(fix.time, in: .gmt) == WallClock(phone.now, in: .gmt):
            phone.setBackgroundTime(held: true)
            phone.request { [unowned self] in
                for id in phone.monitoredRegionIDs { phone.stopMonitoring(id) }
                for place in nearestByCenter(10, to: fix.coordinate) { phone.startMonitoring(region(for: place)) }
                phone.setBackgroundTime(held: false)
            }
        case .entered(let id):
            // Straight after a launch there is no reading yet, which the original takes as unknown.
            guard current != nil, let place = place(inRegion: id) else { return }
            entered.append(place)
            phone.recallActivities(since: phone.now - 120)
        case .activityChanged(let activity): current = activity
        case .activitiesRecalled(let recent):
            defer { entered = [] }
            guard let current, !current.flags.subtracting(.unknown).isEmpty,
                !(recent + [current]).contains(where: { $0.flags.contains(.automotive) })
            else { return }
            for place in entered { tell(place) }
        case .backgroundTimeExpired: phone.setBackgroundTime(held: false)
        default: break
        }
    }
}
