import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

extension Edit {
    /// Deals that go live within this of each other are announced together, so that the best wins and not the first.
    static let gatheringSeconds = 10.0

    /// Keeps a deal's announcement, and its recall, in step with a change to its story.
    ///
    /// - Parameter new: Nil if it is deleted.
    func follow(deal new: EncodedStory?, over old: StoryRecord?) throws {
        let was = try old.flatMap {
            $0.status == .published && $0.document.utf8.firstRange(of: #""route":"#.utf8) != nil ? try $0.story : nil
        }
        guard let id = new?.story.isDeal == true ? new?.story.id : was?.isDeal == true ? was?.id : nil else { return }
        let live = new.flatMap { $0.status == .published && $0.story.isDeal ? $0.story : nil }
        let start = live?.schedule.nextLive(from: now, phoneZone: .gmt)
        try connection.execute(
            "INSERT INTO deals (story_id, shop, created, is_announced) VALUES (?, '', ?, 0) ON CONFLICT DO NOTHING", id,
            now.timeIntervalSince1970)
        // One that has been announced is announced again only if it is given a later start.
        let isAnnounced = try connection.number("SELECT is_announced FROM deals WHERE story_id = ?", [id]) != 0
        let isNews = !isAnnounced || live?.schedule.start ?? now > now
        let due = start.flatMap { isNews ? max($0, now + Self.gatheringSeconds) : nil }
        try connection.execute("UPDATE deals SET due = ? WHERE story_id = ?", due?.timeIntervalSince1970, id)
        guard let was, was.isDeal else { return }
        // Pushes may be waiting for it to start.
        if was.kind.route?.isVisible == true { try connection.reconsiderPushes(where: "is_visible = ?", 1, at: now) }
        // One that was to go out at once, and never did, has been in the tiles for seconds.
        guard was.schedule.end ?? now > now, was.listedFrom ?? now <= now,
            isAnnounced || was.schedule.start ?? now > now,
            (live?.schedule, live?.places) != (was.schedule, was.places)
        else { return }
        try connection.execute("UPDATE deals SET recall = COALESCE(recall, ?) WHERE story_id = ?", old?.document, id)
    }
}

extension Connection {
    /// Works out again when each deal is to be announced, after the clock has gone back. One that was announced in what is
    /// now the future will be announced at its true time too.
    func rescheduleDeals(at now: Date) throws {
        let seconds = now.timeIntervalSince1970
        try execute("UPDATE deals SET is_announced = 0, announced_at = NULL WHERE announced_at > ?", seconds)
        try execute("UPDATE deals SET created = ? WHERE created > ?", seconds, seconds)
        let deals = try rows(
            "SELECT document FROM deals JOIN stories ON id = story_id WHERE is_announced = 0 AND status = 'published'"
        ) { try Story(document: $0.text(0)) }
        for deal in deals where deal.isDeal {
            let due = deal.schedule.nextLive(from: now, phoneZone: .gmt)
            try execute("UPDATE deals SET due = ? WHERE story_id = ?", due?.timeIntervalSince1970, deal.id)
        }
    }
}

extension Story {
    /// A deal is in the tiles a day ahead, so that a phone can tell it on time with no push.
    var listedFrom: Date? { schedule.start.map { isDeal ? $0 - 86_400 : $0 } }

    func checkDealLimits() throws(FieldError) {
        guard isDeal else { return }
        guard schedule.end != nil else { throw FieldError("a deal needs an end", field: "end") }
        guard schedule.hours.isEmpty || schedule.timeZone != nil else {
            throw FieldError("a deal's hours need the shop's time zone", field: "time_zone")
        }
        guard places.count <= 200 else { throw FieldError("a deal may have 200 places", field: "places") }
    }
}
