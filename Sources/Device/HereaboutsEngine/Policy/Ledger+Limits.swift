import Foundation
import HereaboutsModel
import HereaboutsText

// Applies the policy's limits on alerts (quiet hours, the daily cap and the least gap) to the record of what was told.
//
// The phone and the server cannot ask each other before an alert. So the daily cap is split: the server may push
// `Policy.reservedForPushes` deals a day, and the phone keeps to the rest.
extension Ledger {
    /// After a ledger is lost, nothing is told for this long, since that day's alerts and stories are unknown.
    private static let pauseAfterLossSeconds = 86_400.0

    /// The longest-lasting reason why no story may be told now, or nil if one may.
    package func pause(under policy: Policy, in zone: TimeZone, at now: Date) -> Pause? {
        let today = LocalDay(containing: now, in: zone)

        // Nobody knows for how long alerts are switched off, so it is taken to be until the end of tomorrow.
        if policy.isSwitchedOff { return Pause(reason: .switchedOff, until: today.midnight(daysLater: 2)) }

        var pauses: [Pause] = []
        if let end = policy.quietHours?.end(ofPeriodContaining: now, in: zone) {
            pauses.append(Pause(reason: .quietHours, until: end))
        }
        if hasReachedDailyCap(under: policy, on: today) {
            pauses.append(Pause(reason: .dailyCap, until: today.midnight(daysLater: 1)))
        }
        if policy.leastGap > .zero, let end = gapEnd(under: policy), now < end {
            pauses.append(Pause(reason: .tooSoon, until: end))
        }
        if let end = lostAt?.addingTimeInterval(Self.pauseAfterLossSeconds), now < end {
            pauses.append(Pause(reason: .historyLost, until: end))
        }
        return pauses.max { $0.until < $1.until }
    }

    /// When the least gap after the last alert is over, or nil if there has been no alert.
    package func gapEnd(under policy: Policy) -> Date? {
        lastAlert?.addingTimeInterval(policy.leastGap.seconds)
    }

    /// How many deals the server may push today, which the phone tells it when it registers. That is less than the
    /// server's share of the cap if the reader opted in after the phone had used some of that share.
    ///
    /// - Parameters:
    ///   - policy: The policy that sets the cap and the server's share of it.
    ///   - zone: The phone's time zone.
    ///   - now: The current time.
    ///   - installTime: When this install was made. The server knows nothing of earlier pushes, so they are taken off
    ///     here.
    /// - Returns: A count that is never negative.
    package func pushesAllowed(under policy: Policy, in zone: TimeZone, at now: Date, since installTime: Date) -> Int {
        if policy.isSwitchedOff { return 0 }
        let today = LocalDay(containing: now, in: zone)

        let cap = max(policy.dailyCap ?? .max, 0)
        let leftOfCap = cap - recentAlerts.count(where: today.hasBegun)
        let share = min(policy.reservedForPushes, leftOfCap)

        let unknownToServer = recentPushes.values.count { time in today.hasBegun(by: time) && time < installTime }
        return max(share - unknownToServer, 0)
    }

    private func hasReachedDailyCap(under policy: Policy, on today: LocalDay) -> Bool {
        guard let dailyCap = policy.dailyCap else { return false }

        let pushesToday = recentPushes.values.count(where: today.hasBegun)
        let phonesShare = max(dailyCap, 0) - max(policy.reservedForPushes, pushesToday)
        if phonesShare <= 0 { return true }
        guard recentAlerts.count >= phonesShare else { return false }

        // The alerts are in order, so the share is used up if the earliest of the last so many was today.
        return today.hasBegun(by: recentAlerts[recentAlerts.count - phonesShare])
    }
}

/// One calendar day in the phone's time zone.
private struct LocalDay {
    /// The day as `WallClock` counts them.
    private let number: Int
    private let zone: TimeZone

    init(containing time: Date, in zone: TimeZone) {
        self.number = WallClock(time, in: zone).day
        self.zone = zone
    }

    /// Whether a time is on this day or a later one.
    func hasBegun(by time: Date) -> Bool {
        WallClock(time, in: zone).day >= number
    }

    /// The start of a later day.
    func midnight(daysLater days: Int) -> Date {
        WallClock(day: number + days, minute: 0).date(in: zone)
    }
}
