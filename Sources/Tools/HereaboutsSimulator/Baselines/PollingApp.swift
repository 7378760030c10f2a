import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText

/// In the style of Radar's responsive preset. It holds the 19 nearest places and a 100 m bubble, and stays awake with a
/// fix every 150 seconds until it has been within 70 m for 140 seconds. Fixes are judged by our rules, and the requests
/// that the original would make are not charged.
final class PollingApp: Baseline, PhoneApp {
    private var anchor: Fix?
    private var isMoving = false
    private var hasArrived = false

    func start() {
        phone.setSignificantChanges(on: true)
        phone.setVisits(on: true)
        phone.setActivityUpdates(on: true)
    }

    func receive(_ event: Event) {
        switch event {
        case .visited(let isArrival):
            hasArrived = isArrival
            locate()
        case .foregrounded, .entered, .exited, .movedSignificantly, .timerFired: locate()
        case .activityChanged(let activity): memory.judge.note([activity], at: phone.now)
        case .activitiesRecalled(let activities): memory.judge.note(activities, at: phone.now)
        case .located(let fix):
            judge(fix)
            track(fix)
        case .locationFailed: phone.requestFix()
        case .backgroundTimeExpired: phone.setBackgroundTime(held: false)
        default: break
        }
    }

    private func locate() {
        phone.setBackgroundTime(held: true)
        phone.recallActivities(since: memory.judge.recallStart(at: phone.now))
        phone.requestFix()
    }

    private func track(_ fix: Fix) {
        if let anchor, anchor.coordinate.distance(to: fix.coordinate) <= 70 {
            if fix.time.since(anchor.time) >= 140 { isMoving = false }
        } else {
            (anchor, isMoving) = (fix, true)
        }
        if hasArrived { (isMoving, hasArrived) = (false, false) }
        for id in phone.monitoredRegionIDs where place(inRegion: id) != nil { phone.stopMonitoring(id) }
        phone.startMonitoring(Region(id: Self.bubbleID, .horizon, GeoCircle(center: fix.coordinate)))
        for place in nearestByCenter(placeSlots, to: fix.coordinate) { phone.startMonitoring(region(for: place)) }
        if isMoving { phone.startUpdates(usingGPS: false, asIfInForeground: true) } else { phone.stopUpdates() }
        phone.setTimer(isMoving ? phone.now + 150 : nil)
        phone.setBackgroundTime(held: false)
    }
}
