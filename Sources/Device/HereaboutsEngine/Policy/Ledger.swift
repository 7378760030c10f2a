import Foundation
import HereaboutsText

/// The record of what the reader has been told, and when.
package struct Ledger: Equatable, Sendable, Codable {
    /// About 13 years at the default cap. Past it the oldest are forgotten, which bounds the size of the state.
    static let mostStories = 20_000

    private var told: [String: Date] = [:]
    /// Alerts of the last two days, oldest first: enough for today in any zone.
    private var recent: [Date] = []
    private var lastAlert: Date?
    private var lostAt: Date?
    /// The deals of the last two days that the server pushed.
    private var pushes: [String: Date]?

    package init() {}

    /// A ledger that stands in for a damaged one. Yesterday's cap and stories are unknown, so it waits a day.
    init(lostAt: Date) {
        self.lostAt = lostAt
    }

    package func timeTold(_ story: String) -> Date? { told[story] }

    package mutating func record(_ story: String, at now: Date) {
        lastAlert = now
        recent.removeFirst(recent.partitionPoint { now.since($0) < 2 * 86_400 })
        recent.append(now)
        mark([story], at: now)
    }

    /// Returns whether it is news.
    mutating func recordPush(of story: String, at time: Date) -> Bool {
        guard pushes?[story] == nil else { return false }
        pushes = (pushes ?? [:]).filter { time.since($1) < 2 * 86_400 }.merging([story: time]) { $1 }
        lastAlert = max(lastAlert ?? time, time)
        mark([story], at: time)
        return true
    }

    /// Remembers stories without counting them towards the cap or the gap.
    mutating func mark(_ stories: [String], at now: Date) {
        for story in stories { told[story] = now }
        guard told.count > Self.mostStories else { return }
        let oldest = told.sorted { ($0.value, $0.key) < ($1.value, $1.key) }.prefix(
            told.count - Self.mostStories * 9 / 10)
        for (story, _) in oldest { told[story] = nil }
    }

    /// Takes back an alert that was never shown.
    mutating func retract(_ story: String) {
        guard let time = told.removeValue(forKey: story), let position = recent.lastIndex(of: time) else { return }
        recent.remove(at: position)
        lastAlert = recent.last
    }

    /// After the clock jumps back, alerts from what is now the future count as just given.
    mutating func rewind(to now: Date) {
        told = told.mapValues { min($0, now) }
        (recent, pushes) = (recent.map { min($0, now) }, pushes?.mapValues { min($0, now) })
        (lastAlert, lostAt) = (lastAlert.map { min($0, now) }, lostAt.map { min($0, now) })
    }

    /// The longest-lasting reason why no story may be told now.
    package func pause(under policy: Policy, in zone: TimeZone, at now: Date) -> Pause? {
        // Nobody knows for how long, so it is taken to be until the end of tomorrow.
        if policy.isSwitchedOff {
            return Pause(
                reason: .switchedOff, until: WallClock(day: WallClock(now, in: zone).day + 2, minute: 0).date(in: zone))
        }
        var pauses: [Pause] = []
        if let end = policy.quietHours?.end(ofStretchAt: now, in: zone) {
            pauses.append(Pause(reason: .quietHours, until: end))
        }
        let today = WallClock(now, in: zone).day
        let pushed = max(policy.reservedForPushes, pushes?.values.count { WallClock($0, in: zone).day >= today } ?? 0)
        if let cap = policy.dailyCap.map({ max($0, 0) - pushed }), recent.count >= cap {
            if cap <= 0 || WallClock(recent[recent.count - cap], in: zone).day >= today {
                pauses.append(Pause(reason: .dailyCap, until: WallClock(day: today + 1, minute: 0).date(in: zone)))
            }
        }
        if let lastAlert, policy.leastGap > .zero, now < lastAlert + policy.leastGap.seconds {
            pauses.append(Pause(reason: .tooSoon, until: lastAlert + policy.leastGap.seconds))
        }
        if let lostAt, now < lostAt + 86_400 { pauses.append(Pause(reason: .historyLost, until: lostAt + 86_400)) }
        return pauses.max { $0.until < $1.until }
    }
}

extension Ledger {
    /// How many visible pushes today's cap has room for. It is less than the share if the reader opted in after some alerts.
    ///
    /// - Parameter since: When the install was made. The server knows nothing of earlier pushes.
    package func pushesAllowed(under policy: Policy, in zone: TimeZone, at now: Date, since: Date) -> Int {
        let isToday = { (time: Date) in WallClock(time, in: zone).day >= WallClock(now, in: zone).day }
        let share = min(policy.reservedForPushes, max(policy.dailyCap ?? .max, 0) - recent.count(where: isToday))
        let forgotten = pushes?.values.count { isToday($0) && $0 < since } ?? 0
        return policy.isSwitchedOff ? 0 : max(share - forgotten, 0)
    }

    package func gapEnd(under policy: Policy) -> Date? { lastAlert.map { $0 + policy.leastGap.seconds } }
}
