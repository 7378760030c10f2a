import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

extension SimulatedPhone {
    package var ports: Ports {
        Ports(location: self, motion: self, notifications: self, storage: storage, clock: self, background: self)
    }

    private func reply(after seconds: Int = 0, with event: Event) {
        process?.replies.append((second + seconds, { [unowned self] in deliver(event) }))
    }
}

extension SimulatedPhone: LocationPort {
    package var monitoredRegionIDs: [Region.ID] { hostRegionIDs + monitor.regions.map(\.id) }

    package func startMonitoring(_ region: Region) {
        stopMonitoring(region.id)
        guard hostRegionIDs.count + monitor.regions.count < Region.systemLimit else {
            return reply(with: .regionFailed(region.id))
        }
        monitor.add(region, at: second)
        usage.mostRegions = max(usage.mostRegions, monitor.regions.count)
        regionLogPositions[region.id] = regionLog.count
        regionLog.append((region, now, nil))
    }

    package func stopMonitoring(_ id: Region.ID) {
        hostRegionIDs.removeAll { $0 == id }
        monitor.remove(id)
        if let position = regionLogPositions.removeValue(forKey: id) { regionLog[position].to = now }
    }

    package func setSignificantChanges(on: Bool) {
        reportsSignificantChanges = on
        if on, mayLocate, let fix = significantChanges.cachedFix { reply(with: .movedSignificantly(blurred(fix))) }
    }

    package func setVisits(on: Bool) { reportsVisits = on }

    package func requestFix() { receiver.start(continuous: false, at: second) }

    package func cancelFix() {
        if !receiver.isContinuous { receiver.stop() }
    }
}

extension SimulatedPhone: MotionPort {
    package func setActivityUpdates(on: Bool) {
        process?.listensToMotion = on
        process?.lastActivity = nil
    }

    package func recallActivities(since start: Date) {
        let end = activities.partitionPoint { $0.start > now - profile.historyLagSeconds }
        let first = min(max(activities.partitionPoint { $0.start > start } - 1, 0), end)
        reply(with: .activitiesRecalled(hasMotion ? Array(activities[first..<end]) : []))
    }
}

extension SimulatedPhone: NotificationPort {
    /// A notification is pending until the second in which it was posted is over.
    package func post(_ alert: Alert) {
        pendingAlerts += 1
        if pendingAlerts > 64 {
            discardedAlerts += 1
        } else if mayNotify || foregroundUntil != nil {
            alerts.append((now, alert))
        }
    }

    package func schedule(_ alert: Alert, at time: Date) {
        scheduled[alert.key.story] = (time, { [unowned self] in post(alert) })
    }
    package func unschedule(story: String) { scheduled[story] = nil }
}

extension SimulatedPhone: ClockPort, BackgroundPort {
    package func setTimer(_ time: Date?) {
        process?.timer = time.map { max(Int(($0.since(trace.start) - 0.001).rounded(.up)), second + 1) }
    }

    package func setBackgroundTime(held: Bool) { process?.holdsBackgroundTime = held }
}

// What other apps do with a phone, and the runtime does not.
extension SimulatedPhone {
    /// Starts standard location updates: a GPS fix each second, or else updates so rough that they only keep the app
    /// awake. `asIfInForeground` grants what trackers get by starting in the foreground and never stopping.
    package func startUpdates(usingGPS: Bool, asIfInForeground: Bool = false) {
        let isAfterChange =
            profile.persistence == .afterSignificantChange && process?.wasWokenBySignificantChange == true
        if asIfInForeground || foregroundUntil != nil || profile.persistence == .always || isAfterChange {
            process?.updatesPersist = true
        }
        process?.isUpdating = true
        if usingGPS { receiver.start(continuous: true, at: second) }
    }

    package func stopUpdates() {
        process?.isUpdating = false
        process?.updatesPersist = false
        if receiver.isContinuous { receiver.stop() }
    }

    /// Asks for a position from Wi-Fi and cell towers, which is the region engine's own and has no speed.
    package func requestCoarseFix() {
        usage.coarseFixes += 1
        let fix = Fix(time: now, position: monitor.position, sigmaMeters: profile.regionErrorMeters)
        reply(after: min(profile.fixSeconds, 1), with: mayLocate ? .located(blurred(fix)) : .locationFailed)
    }

    /// Makes a network request, which takes a second.
    package func request(then completion: @escaping () -> Void) {
        if lastRequest.map({ second - $0 > 10 }) ?? true {
            usage.requests += 1
            lastRequest = second
        }
        process?.replies.append((second + 1, completion))
    }

    /// Ends the process, which holds the phone and would otherwise keep it alive.
    package func switchOff() { kill() }
}
