import Foundation
import HereaboutsPush
import HereaboutsStories
import HereaboutsWire

/// Plans a silent push for ``PushPlanner``. Such a push wakes the app, which then fetches the deals and judges them.
///
/// iOS delivers only a few silent pushes an hour, so the rules here ration them.
final class SilentPushPlanner {
    /// What a push says. It is the same for every install of a group that has the same announcements.
    private struct Content {
        /// Nil if nothing is left to say.
        let message: Push.Message?
        let hasRecall: Bool
        /// The deal that is recalled, if the push brings no new deal.
        let onlyRecalledDealID: String?
        let outcomes: DealOutcomes
    }

    private struct ContentKey: Hashable {
        let group: AudienceMatcher.Group
        let announcements: AnnouncementList
    }

    /// Apple advises two or three.
    private static let pushesPerHour = 2
    /// An hour, with a minute to spare for a send that is slow.
    private static let hourSeconds = Seconds.perHour + Seconds.perMinute
    /// The least time between pushes for new deals, so that the first minute of a lunch hour does not use both.
    private static let spacingSeconds = 15 * Seconds.perMinute
    /// How long before the end of quiet hours a recall is sent. The phone may have scheduled the deal for that moment.
    private static let recallLeadSeconds = 15 * Seconds.perMinute

    private let live: LiveAnnouncements
    private let now: Date
    private var cachedContents: [ContentKey: Content] = [:]

    init(_ live: LiveAnnouncements, at now: Date) {
        self.live = live
        self.now = now
    }

    func plan(
        _ push: QueuedPush, group: AudienceMatcher.Group, after history: [SentPush],
        delayedBy common: PushPlanner.CommonDelays
    ) -> PushPlan {
        let content = content(for: ContentKey(group: group, announcements: push.announcements))
        let outcomes = content.outcomes
        guard let message = content.message else { return .drop(outcomes.reasonForDropping, outcomes) }

        var delays = common.unreachable + rationingDelays(of: push, content, after: history)
        if !content.hasRecall {
            delays += common.noAlerts
        } else if let quietHoursEnd = common.quietHoursEnd {
            delays.append(PushDelay(.quietHours, until: quietHoursEnd - Self.recallLeadSeconds))
        }
        let recalledID = content.onlyRecalledDealID
        let delayed = delays.plan(at: now, expires: message.expires, recalledDealID: recalledID, outcomes)
        return delayed ?? .send(message, dealID: recalledID, outcomes)
    }

    private func rationingDelays(of push: QueuedPush, _ content: Content, after history: [SentPush]) -> [PushDelay] {
        let earlier = history.filter { !$0.isVisible }.sorted { $0.time < $1.time }
        var delays: [PushDelay] = []
        if earlier.count >= Self.pushesPerHour {
            let oldestOfHour = earlier[earlier.count - Self.pushesPerHour]
            delays.append(PushDelay(.wokenEnough, until: oldestOfHour.time + Self.hourSeconds))
        }
        if !push.isRepeat, !content.hasRecall, let last = earlier.last(where: { $0.kind == .silent }) {
            delays.append(PushDelay(.wokenEnough, until: last.time + Self.spacingSeconds))
        }
        // Allow one recall-only push an hour, which leaves the other for a new deal.
        if content.onlyRecalledDealID != nil, let last = earlier.last(where: { $0.kind == .recallOnly }) {
            delays.append(PushDelay(.wokenEnough, until: last.time + Self.hourSeconds))
        }
        return delays
    }

    private func content(for key: ContentKey) -> Content {
        if let cached = cachedContents[key] { return cached }
        let content = makeContent(of: live.announcements(in: key.announcements), for: key.group)
        cachedContents[key] = content
        return content
    }

    private func makeContent(of announcements: [Announcement], for group: AudienceMatcher.Group) -> Content {
        let recalls = announcements.filter { $0.kind == .recall && $0.audience.deal.ends(after: now) }
        var liveDeals: [Audience] = []
        var outcomes: [DealOutcomes.Deal] = []
        for announcement in announcements where announcement.kind == .newDeal {
            let hasLeftAudience = !group.isInAudience(of: announcement)
            let state = announcement.reasonItIsOver(at: now) ?? (hasLeftAudience ? .movedAway : nil)
            outcomes.append(DealOutcomes.Deal(id: announcement.dealID, state: state))
            if state == nil { liveDeals.append(announcement.audience) }
        }

        let ends = liveDeals.compactMap { $0.expiry(at: now) } + recalls.compactMap(\.audience.deal.schedule.end)
        let lastEnd = ends.max()
        return Content(
            message: lastEnd.map { Self.message(for: liveDeals, recalls: recalls, expires: $0) },
            hasRecall: !recalls.isEmpty,
            onlyRecalledDealID: liveDeals.isEmpty ? recalls.last?.dealID : nil,
            outcomes: DealOutcomes(outcomes, lastEnd: lastEnd ?? .distantFuture))
    }

    private static func message(for deals: [Audience], recalls: [Announcement], expires: Date) -> Push.Message {
        let content = DealPush.Content.wake(
            usesCachedFix: deals.allSatisfy { $0.deal.kind.route == .cachedFix },
            recalled: recalls.filter(\.isStopped).map(\.dealID))
        return Push.Message(
            payload: DealPush(content, expires: expires).payload, isSilent: true, expires: expires,
            collapseID: "hereabouts.wake")
    }
}
