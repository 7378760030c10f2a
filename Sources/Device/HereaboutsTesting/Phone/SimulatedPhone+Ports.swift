import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

// What an app can ask of the simulated phone. The phone is each of the runtime's ports, in place of Apple's frameworks.
extension SimulatedPhone {
    /// The ports with which to make a runtime that runs on this phone.
    package var ports: Ports {
        Ports(location: self, motion: self, notifications: self, storage: storage, clock: self, background: self)
    }

    /// Answers one of the app's calls with an event, which is never delivered from within the call itself.
    func queueReply(_ event: Event, afterSeconds seconds: Int = 0) {
        queueReply(afterSeconds: seconds) { [unowned self] in deliver(event) }
    }

    /// Runs the answer to one of the app's calls once some seconds have passed and the app is awake.
    func queueReply(afterSeconds seconds: Int, _ answer: @escaping () -> Void) {
        process?.pendingReplies.append(AppProcess.Callback(dueSecond: second + seconds, run: answer))
    }
}

extension SimulatedPhone: LocationPort {
    package var monitoredRegionIDs: [Region.ID] { hostRegionIDs + monitor.regions.map(\.id) }

    package func startMonitoring(_ region: Region) {
        stopMonitoring(region.id)
        guard hostRegionIDs.count + monitor.regions.count < Region.systemLimit else {
            queueReply(.regionFailed(region.id))
            return
        }
        monitor.add(region, at: second)
        usage.mostRegions = max(usage.mostRegions, monitor.regions.count)
        regionLogIndices[region.id] = regionLog.count
        regionLog.append((region: region, from: now, to: nil))
    }

    package func stopMonitoring(_ id: Region.ID) {
        // As on a phone, nothing stops the SDK from removing one of the app's own regions, so a test can catch it.
        hostRegionIDs.removeAll { $0 == id }
        monitor.remove(id)
        if let index = regionLogIndices.removeValue(forKey: id) {
            regionLog[index].to = now
        }
    }

    package func setSignificantChanges(on: Bool) {
        reportsSignificantChanges = on
        guard on, mayLocate, let cachedFix = significantChanges.cachedFix else { return }
        queueReply(.movedSignificantly(applyingPrecisionSetting(to: cachedFix)))
    }

    package func setVisits(on: Bool) {
        reportsVisits = on
    }

    package func requestFix() {
        gps.start(continuous: false, at: second)
    }

    package func cancelFix() {
        guard !gps.isContinuous else { return }
        gps.stop()
    }
}

extension SimulatedPhone: MotionPort {
    package func setActivityUpdates(on: Bool) {
        process?.listensToMotion = on
        process?.deliveredActivityIndex = nil
    }

    /// The answer starts with the reading that was current at the start, and leaves out the very latest readings.
    package func recallActivities(since start: Date) {
        let endIndex = activities.partitionPoint { $0.start > now - profile.motionHistoryLagSeconds }
        let indexAtStart = max(activities.partitionPoint { $0.start > start } - 1, 0)
        let recalled = activities[min(indexAtStart, endIndex)..<endIndex]
        queueReply(.activitiesRecalled(hasMotion ? Array(recalled) : []))
    }
}

extension SimulatedPhone: NotificationPort {
    /// iOS keeps this many pending notifications, and discards the rest. Here, one is pending for the second in which
    /// it was posted.
    private static let maxPendingAlerts = 64

    package func post(_ alert: Alert) {
        alertCountThisSecond += 1
        if alertCountThisSecond > Self.maxPendingAlerts {
            discardedAlertCount += 1
        } else if mayNotify || isAppInForeground {
            alerts.append((time: now, alert: alert))
        }
    }

    package func schedule(_ alert: Alert, at time: Date) {
        scheduledAlerts[alert.key.story] = ScheduledAlert(time: time) { [unowned self] in post(alert) }
    }

    package func unschedule(story: String) {
        scheduledAlerts[story] = nil
    }
}

extension SimulatedPhone: ClockPort {
    /// Keeps a rounding error in a date from making a timer a whole second late.
    private static let timerToleranceSeconds = 0.001

    /// The timer fires at the first whole second that is not before its time, and never in the present second.
    package func setTimer(_ time: Date?) {
        guard let time else {
            process?.timerSecond = nil
            return
        }
        let wholeSecond = Int((time.since(trace.start) - Self.timerToleranceSeconds).rounded(.up))
        process?.timerSecond = max(wholeSecond, second + 1)
    }
}

extension SimulatedPhone: BackgroundPort {
    package func setBackgroundTime(held: Bool) {
        process?.holdsBackgroundTime = held
    }
}
