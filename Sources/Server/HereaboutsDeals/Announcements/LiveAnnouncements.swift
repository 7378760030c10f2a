import Foundation
import HereaboutsStore
import HereaboutsStories

/// All that ``PushPlanner`` needs to know about deals: the announcements that queued pushes may stand for, with their
/// deals as they are now, and the deals that are still to come.
struct LiveAnnouncements {
    /// A deal that will be announced in a visible push.
    struct UpcomingDeal {
        let due: Date
        let audience: Audience
    }

    /// How long after its deal's end an announcement is still loaded, so that a late push can be counted as expired.
    private static let keptAfterEndSeconds = Seconds.perDay
    private static let mostUpcomingDeals = 1000

    let all: [Announcement]
    /// The earliest first.
    let upcoming: [UpcomingDeal]
    /// False while the publisher has switched alerts off.
    let alertsEnabled: Bool
    private let byNumber: [Int: Announcement]

    init(_ all: [Announcement], upcoming: [UpcomingDeal] = [], alertsEnabled: Bool = true) {
        self.all = all
        self.upcoming = upcoming
        self.alertsEnabled = alertsEnabled
        byNumber = Dictionary(uniqueKeysWithValues: all.map { ($0.number, $0) })
    }

    init(readFrom connection: Connection, at now: Date) throws {
        let shops = try connection.shops.all()
        let noAlertAreas = try connection.noAlertAreas.all()

        let entries = try connection.announcements.entries(endingAfter: now - Self.keptAfterEndSeconds)
        let all = try entries.map { entry in
            let published = try entry.publishedDocument?.deal
            // A recall goes to those who may hold the deal as it was, wherever it is now.
            let corrected = entry.kind == .newDeal ? published : nil
            let deal = try corrected ?? entry.announcedDocument.story
            let audience = Audience(of: deal, shops: shops, avoiding: noAlertAreas)
            return Announcement(number: entry.number, entry.kind, audience: audience, isStopped: published == nil)
        }
        let upcoming = try connection.deals.nextScheduled(limit: Self.mostUpcomingDeals).map { scheduled in
            UpcomingDeal(
                due: scheduled.due, audience: Audience(of: scheduled.deal, shops: shops, avoiding: noAlertAreas))
        }
        self.init(
            all, upcoming: upcoming.filter(\.audience.isVisible),
            alertsEnabled: try connection.site.config().alertsEnabled)
    }

    /// Leaves out any announcement whose deal ended long ago.
    func announcements(in list: AnnouncementList) -> [Announcement] { list.numbers.compactMap { byNumber[$0] } }
}
