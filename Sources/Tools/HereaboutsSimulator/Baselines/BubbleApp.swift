import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting

/// In the style of Customer.io. It watches the 19 places with the nearest edges inside a fixed 1 km bubble, ranks them
/// again on leaving it, and fetches every 5 km. An entry alerts unless the phone is driving.
final class BubbleApp: Baseline, PhoneApp {
    private var isDriving = false
    private var entered: [Catalog.Index] = []

    func start() {
        phone.setActivityUpdates(on: true)
    }

    func receive(_ event: Event) {
        switch event {
        case .foregrounded, .exited(Self.bubbleID):
            phone.setBackgroundTime(held: true)
            phone.requestCoarseFix()
        case .located(let fix):
            guard memory.lastFetch?.distance(to: fix.coordinate) ?? .infinity >= 5000 else { return rank(at: fix) }
            memory.lastFetch = fix.coordinate
            phone.request { [unowned self] in rank(at: fix) }
        case .entered(let id):
            entered += [place(inRegion: id)].compactMap { $0 }
            // The answer comes after the live reading, which is all that it waits for.
            phone.recallActivities(since: phone.now)
        case .activityChanged(let activity): isDriving = activity.flags.contains(.automotive)
        case .activitiesRecalled:
            for place in entered where !isDriving { tell(place) }
            entered = []
        case .locationFailed, .backgroundTimeExpired: phone.setBackgroundTime(held: false)
        default: break
        }
    }

    private func rank(at fix: Fix) {
        let nearest = Array(catalog.nearest(to: fix.coordinate, within: 1_000_000).prefix(placeSlots))
        let (wanted, held) = (Set(nearest.map { region(for: $0.item).id }), Set(phone.monitoredRegionIDs))
        for id in phone.monitoredRegionIDs where place(inRegion: id) != nil && !wanted.contains(id) {
            phone.stopMonitoring(id)
        }
        phone.startMonitoring(
            Region(id: Self.bubbleID, .horizon, GeoCircle(center: fix.coordinate, radiusMeters: 1000)))
        for match in nearest where !held.contains(region(for: match.item).id) {
            phone.startMonitoring(region(for: match.item))
            // The original reports an entry for a new fence that the phone is already inside.
            if match.edgeDistance <= 0, !isDriving { tell(match.item) }
        }
        phone.setBackgroundTime(held: false)
    }
}
