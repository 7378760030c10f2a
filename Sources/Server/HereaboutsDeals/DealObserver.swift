import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories

/// Keeps the `deals` table in step with edits to stories. A deal is a story that is also pushed to phones.
///
/// It decides when each deal is to be announced, and whether phones must be told to look at it again, which is called
/// a recall. ``Outbox`` acts on both.
package struct DealObserver: EditObserver {
    /// Deals that go live within this of each other are announced together, so that the best wins and not the first.
    static let batchingSeconds = 10.0

    package init() {}

    package func storyDidChange(from old: StoryRecord?, to new: EncodedStory?, in edit: EditTransaction) throws {
        let wasPublished = old?.status == .published ? try old?.document.deal : nil
        let newDeal = new?.story.isDeal == true ? new?.story : nil
        guard let id = newDeal?.id ?? wasPublished?.id else { return }
        let nowPublished = new?.status == .published ? newDeal : nil

        let deals = edit.connection.deals
        try deals.insertIfMissing(id: id, created: edit.now)
        let isAnnounced = try deals.isAnnounced(id: id)
        try deals.setDue(of: id, to: announcementTime(of: nowPublished, isAnnounced: isAnnounced, at: edit.now))

        guard let old, let wasPublished else { return }
        if wasPublished.kind.route?.isVisible == true {
            // Visible pushes for lesser deals may be waiting for this one to start.
            try edit.connection.pushes.replanVisible(at: edit.now)
        }
        let hasMoved = nowPublished?.schedule != wasPublished.schedule || nowPublished?.places != wasPublished.places
        if hasMoved, mayBeOnPhones(wasPublished, isAnnounced: isAnnounced, at: edit.now) {
            try deals.requestRecall(of: id, as: old.document)
        }
    }

    package func requiresWithdrawal(of story: Story, in edit: EditTransaction) throws -> Bool {
        try story.isDeal && edit.connection.deals.isFromRemovedShop(id: story.id)
    }

    /// Works out again when each deal is to be announced. One that was announced in what is now the future will be
    /// announced at its true time too.
    package func clockDidGoBack(to now: Date, in connection: Connection) throws {
        try connection.deals.forgetTimes(after: now)
        for deal in try connection.deals.publishedButUnannounced() where deal.isDeal {
            try connection.deals.setDue(of: deal.id, to: deal.schedule.nextLive(from: now, phoneZone: .gmt))
        }
        try connection.pushes.moveTimesBack(to: now)
        try connection.installs.moveTimesBack(to: now)
    }

    /// Nil if the deal is not to be announced.
    ///
    /// - Parameter deal: Nil if it is not published.
    private func announcementTime(of deal: Story?, isAnnounced: Bool, at now: Date) -> Date? {
        guard let deal, let start = deal.schedule.nextLive(from: now, phoneZone: .gmt) else { return nil }
        // A deal that has been announced is announced again only if it is given a later start.
        if isAnnounced, !deal.starts(after: now) { return nil }
        return max(start, now + Self.batchingSeconds)
    }

    /// Whether phones may hold a deal that they could still tell.
    private func mayBeOnPhones(_ deal: Story, isAnnounced: Bool, at now: Date) -> Bool {
        guard deal.ends(after: now), deal.hasEnteredTiles(by: now) else { return false }
        // A deal that was to be announced at once, and has not been yet, has been in the tiles for only seconds.
        return isAnnounced || deal.starts(after: now)
    }
}

extension Story {
    /// False if the story has no start.
    func starts(after time: Date) -> Bool { (schedule.start ?? time) > time }

    /// False if the story has no end, which a deal always has.
    func ends(after time: Date) -> Bool { (schedule.end ?? time) > time }
}
