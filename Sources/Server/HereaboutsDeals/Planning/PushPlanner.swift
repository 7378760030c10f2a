import Foundation

/// Decides whether a queued push is sent now, waits or is dropped, and what it says.
///
/// It has no database, clock or network. ``Outbox`` makes one for each batch of pushes, and carries out its plans.
final class PushPlanner {
    /// The delays that apply to silent and visible pushes alike.
    struct CommonDelays {
        /// Because APNs is failing, or the install's token is dead.
        var unreachable: [PushDelay] = []
        /// When the reader's quiet hours end. Nil outside them.
        var quietHoursEnd: Date?
        var alertsEnabled = true

        /// Because the reader's quiet hours or the publisher's switch forbid an alert.
        var noAlerts: [PushDelay] {
            var delays: [PushDelay] = []
            if let quietHoursEnd { delays.append(PushDelay(.quietHours, until: quietHoursEnd)) }
            if !alertsEnabled { delays.append(PushDelay(.switchedOff, until: .distantFuture)) }
            return delays
        }
    }

    private let live: LiveAnnouncements
    private let now: Date
    private let matcher: AudienceMatcher
    private let silentPlanner: SilentPushPlanner
    /// Working out the end of quiet hours needs a calendar, which is slow. The value is nil outside quiet hours.
    private var cachedQuietHoursEnds: [AudienceMatcher.Group: Date?] = [:]

    init(_ live: LiveAnnouncements, at now: Date) {
        self.live = live
        self.now = now
        matcher = AudienceMatcher(live.all, at: now)
        silentPlanner = SilentPushPlanner(live, at: now)
    }

    /// - Parameters:
    ///   - history: The pushes that the install has been sent today and in the last hours, in any order.
    ///   - serviceResumes: When APNs may next be tried. It is in the past while APNs is working.
    func plan(_ push: QueuedPush, after history: [SentPush], serviceResumes: Date) -> PushPlan {
        let group = matcher.group(of: push.install)
        var delays = CommonDelays(quietHoursEnd: quietHoursEnd(of: group), alertsEnabled: live.alertsEnabled)
        if serviceResumes > now { delays.unreachable.append(PushDelay(.failed, until: serviceResumes)) }
        if push.install.token == nil { delays.unreachable.append(PushDelay(.deadToken, until: .distantFuture)) }

        if push.isVisible {
            let planner = VisiblePushPlanner(push, group: group, after: history, live: live, at: now)
            return planner.plan(delayedBy: delays)
        }
        return silentPlanner.plan(push, group: group, after: history, delayedBy: delays)
    }

    private func quietHoursEnd(of group: AudienceMatcher.Group) -> Date? {
        if let cached = cachedQuietHoursEnds[group] { return cached }
        let end = group.profile.quietHours?.end(ofPeriodContaining: now, in: group.profile.timeZone)
        cachedQuietHoursEnds.updateValue(end, forKey: group)
        return end
    }
}

// A group is a key of caches by its identity, which is quicker than comparing profiles.
extension AudienceMatcher.Group: Hashable {
    static func == (first: AudienceMatcher.Group, second: AudienceMatcher.Group) -> Bool { first === second }

    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
