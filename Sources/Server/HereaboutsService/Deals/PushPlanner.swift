import Foundation
import HereaboutsPush
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// A row of the outbox.
struct QueuedPush {
    static let columns = "first, is_visible, repetition, announcements, state, attempts, story_id"

    let install: Install
    let first: Int
    let isVisible: Bool
    let repetition: Int
    /// Their numbers, with spaces between.
    let announcements: String
    /// Its lease ran out, so whoever had it died or hung.
    let wasAbandoned: Bool
    let attempts: Int
    var story: String?

    /// The install's columns come first.
    init(_ row: Row) {
        (install, first, isVisible, repetition) = (Install(row), row.int(6), row.int(7) != 0, row.int(8))
        (announcements, wasAbandoned, attempts, story) = (
            row.text(9), row.text(10) == PushState.sending.rawValue, row.int(11), row.optionalText(12)
        )
    }
}

/// Decides what a push that is due should be, if anything. It has no I/O.
final class PushPlanner {
    /// A push that counts towards a cap.
    struct Sent {
        let time: Date
        let isVisible: Bool
        let story: String?
    }

    /// What becomes of the deals that a push stands for. Nil means whatever becomes of the push.
    final class Fates {
        let deals: [(id: String, state: PushState?)]

        /// When the last of them ends, for a push that is sent.
        var end = Date.distantFuture

        init(_ deals: [(id: String, state: PushState?)]) {
            self.deals = deals
        }
    }

    enum Plan {
        case send(Push.Message, story: String?, Fates)
        case wait(until: Date, story: String?)
        case end(PushState, Fates)
    }

    /// A silent push for some announcements, which is the same for a whole group.
    private struct Wake {
        var message: Push.Message?
        var hasRecall = false
        /// Set if it announces nothing.
        var onlyRecalls: String?
        let fates: Fates
    }

    private struct WakeKey: Hashable {
        let group: ObjectIdentifier
        let announcements: String
    }

    /// Apple advises two or three.
    private static let wakesPerHour = 2
    /// With a minute to spare for a send that is slow.
    private static let hourSeconds = 3660.0
    /// So that the first minute of a lunch hour does not use both.
    private static let wakeSpacingSeconds = 900.0
    /// A visible push that APNs has held for longer would find its reader somewhere else.
    private static let visibleSeconds = 900.0

    private let board: Board
    private let now: Date
    private let matcher: Matcher
    private var wakes: [WakeKey: (wake: Wake, group: Matcher.Group)] = [:]
    private var quietEnds: [ObjectIdentifier: (end: Date?, group: Matcher.Group)] = [:]

    init(_ board: Board, at now: Date) {
        (self.board, self.now, matcher) = (board, now, Matcher(board.announcements, at: now))
    }

    /// - Parameter resumes: When the install's push service may next be tried.
    func plan(_ push: QueuedPush, after history: [Sent], resumes: Date) -> Plan {
        let group = matcher.group(of: push.install)
        var obstacles: [(state: PushState, until: Date)] = resumes > now ? [(.failed, resumes)] : []
        if push.install.token == nil { obstacles.append((.deadToken, .distantFuture)) }
        let quiet = quietEnd(of: group).map { [(state: PushState.quietHours, until: $0)] } ?? []
        let switchedOff = board.isSwitchedOff ? [(state: PushState.switchedOff, until: Date.distantFuture)] : []
        if push.isVisible {
            return planVisible(push, group, history.filter(\.isVisible), obstacles + quiet + switchedOff)
        }

        let wake = wake(for: group, push.announcements)
        guard let message = wake.message else { return .end(wake.fates.deals.first?.state ?? .movedAway, wake.fates) }
        let earlier = history.filter { !$0.isVisible }.sorted { $0.time < $1.time }
        if earlier.count >= Self.wakesPerHour {
            obstacles.append((.wokenEnough, earlier[earlier.count - Self.wakesPerHour].time + Self.hourSeconds))
        }
        if let last = earlier.last(where: { $0.story == nil }), push.repetition == 0, !wake.hasRecall {
            obstacles.append((.wokenEnough, last.time + Self.wakeSpacingSeconds))
        }
        // Recalls alone never take all of an hour's pushes.
        if let last = earlier.last(where: { $0.story != nil }), wake.onlyRecalls != nil {
            obstacles.append((.wokenEnough, last.time + Self.hourSeconds))
        }
        // A phone may have scheduled the deal for the moment that its quiet hours end.
        obstacles += wake.hasRecall ? quiet.map { ($0.state, $0.until - Self.wakeSpacingSeconds) } : quiet + switchedOff
        return hold(by: obstacles, expires: message.expires, story: wake.onlyRecalls, wake.fates)
            ?? .send(message, story: wake.onlyRecalls, wake.fates)
    }

    /// Nil if nothing stands in the way.
    private func hold(
        by obstacles: [(state: PushState, until: Date)], expires: Date, story: String? = nil, _ fates: Fates
    ) -> Plan? {
        guard let worst = obstacles.max(by: { $0.until < $1.until }), worst.until > now else { return nil }
        return worst.until < expires ? .wait(until: worst.until, story: story) : .end(worst.state, fates)
    }

    private func quietEnd(of group: Matcher.Group) -> Date? {
        if let known = quietEnds[ObjectIdentifier(group)] { return known.end }
        let end = group.profile.quietHours?.end(ofPeriodContaining: now, in: group.profile.timeZone)
        quietEnds[ObjectIdentifier(group)] = (end, group)
        return end
    }

    private func fate(of each: Announcement) -> PushState? {
        each.isStopped ? .stopped : each.audience.expiry(at: now) == nil ? .expired : nil
    }

    private func wake(for group: Matcher.Group, _ announcements: String) -> Wake {
        let key = WakeKey(group: ObjectIdentifier(group), announcements: announcements)
        if let known = wakes[key] { return known.wake }
        let all = board.announcements(listed: announcements)
        let recalls = all.filter { $0.isRecall && $0.audience.deal.schedule.end ?? now > now }
        let deals = all.filter { !$0.isRecall }.map { each in
            (each: each, state: fate(of: each) ?? (group.has(each) ? nil : .movedAway))
        }
        let live = deals.filter { $0.state == nil }.map(\.each)
        var wake = Wake(
            hasRecall: !recalls.isEmpty, onlyRecalls: live.isEmpty ? recalls.last?.id : nil,
            fates: Fates(deals.map { ($0.each.id, $0.state) }))
        if let expires =
            (live.compactMap { $0.audience.expiry(at: now) } + recalls.compactMap(\.audience.deal.schedule.end)).max()
        {
            let content = DealPush.Content.wake(
                usesCachedFix: live.allSatisfy { $0.audience.deal.kind.route == .cachedFix },
                recalled: recalls.filter(\.isStopped).map(\.id))
            wake.fates.end = expires
            wake.message = Push.Message(
                payload: DealPush(content, expires: expires).payload, isSilent: true, expires: expires,
                collapseID: "hereabouts.wake")
        }
        wakes[key] = (wake, group)
        return wake
    }

    private func planVisible(
        _ push: QueuedPush, _ group: Matcher.Group, _ history: [Sent],
        _ shared: [(state: PushState, until: Date)]
    ) -> Plan {
        let (profile, whereabouts) = (group.profile, Registration(stored: push.install.whereabouts ?? "{}"))
        let told = Set(whereabouts.told + (push.repetition == 0 ? history.compactMap(\.story) : []))
        let worth = { (audience: Audience) in (audience.isFavorite(of: profile) ? 1 : 0, audience.deal.priority) }
        let deals = board.announcements(listed: push.announcements).map { each in
            (deal: each, at: group.has(each) ? each.audience.place(of: whereabouts, at: now) : nil)
        }
        let fates = deals.map { deal, at -> (id: String, state: PushState?) in
            (deal.id, fate(of: deal) ?? (told.contains(deal.id) ? .alreadyTold : at == nil ? .movedAway : nil))
        }
        // A repeat is of the same deal, so that it takes the place of the first.
        let open = zip(deals, fates).filter { $1.state == nil && (push.repetition == 0 || $1.id == push.story) }
            .compactMap { each, _ in each.at.map { (deal: each.deal, at: $0) } }
        let chosen = open.max { a, b in
            worth(a.deal.audience) != worth(b.deal.audience)
                ? worth(a.deal.audience) < worth(b.deal.audience) : a.at.meters > b.at.meters
        }
        guard let chosen, let expiry = chosen.deal.audience.expiry(at: now) else {
            return .end(fates.first?.state ?? .movedAway, Fates(fates))
        }

        var obstacles = shared + (whereabouts.holdUntil.map { [(.tooSoon, $0)] } ?? [])
        if let scheduled = whereabouts.scheduled, scheduled.since(now) < profile.gapSeconds {
            obstacles.append((.tooSoon, scheduled + profile.gapSeconds))
        }
        let today = WallClock(now, in: profile.timeZone).day
        if history.count(where: { WallClock($0.time, in: profile.timeZone).day >= today }) >= profile.dailyPushes {
            obstacles.append((.dailyCap, WallClock(day: today + 1, minute: 0).date(in: profile.timeZone)))
        }
        if push.repetition == 0, let last = history.map(\.time).max() {
            obstacles.append((.tooSoon, last + profile.gapSeconds + 60))
        }
        let better = board.coming.first { due, audience in
            due > now && due.since(now) <= Board.lookAheadSeconds && due + 60 < expiry
                && worth(audience) > worth(chosen.deal.audience) && audience.suits(profile)
                && audience.place(of: whereabouts, at: now) != nil
        }
        if let better, push.repetition == 0 { obstacles.append((.outranked, better.due)) }
        let lastEnd = open.compactMap { $0.deal.audience.expiry(at: now) }.max() ?? expiry
        if let held = hold(by: obstacles, expires: lastEnd, Fates(fates)) { return held }

        let story = chosen.deal.audience.deal.told(at: chosen.at.place)
        let quietStart = profile.quietHours?.next(from: now, in: profile.timeZone) ?? .distantFuture
        let expires = min(expiry, now + Self.visibleSeconds, max(quietStart, now + 1))
        let message = Push.Message(
            payload: DealPush(.alert(story, sent: now), expires: expires).payload, isSilent: false, expires: expires,
            collapseID: DealPush.collapseID(for: story.id))
        let sent = Fates(fates.map { ($0.id, $0.state ?? ($0.id == story.id ? nil : .outranked)) })
        sent.end = lastEnd
        return .send(message, story: story.id, sent)
    }
}
