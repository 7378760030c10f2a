import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories

/// Announces the deals and recalls that are due, and queues a push for each install in their audiences. ``Outbox`` runs
/// it inside one transaction.
struct Announcer {
    /// A push that some new announcements call for.
    private struct WantedPush {
        let recipient: PushRecipient
        let announcements: [Announcement]
    }

    let connection: Connection
    let now: Date

    /// Records the announcements, and returns them in order of number.
    func announceWhatIsDue() throws -> [Announcement] {
        let shops = try connection.shops.all()
        let noAlertAreas = try connection.noAlertAreas.all()
        let firstNumber = try connection.announcements.lastNumber() + 1
        var announcements: [Announcement] = []

        func announce(_ kind: Announcement.Kind, of deal: Story) throws {
            let audience = Audience(of: deal, shops: shops, avoiding: noAlertAreas)
            let announcement = Announcement(number: firstNumber + announcements.count, kind, audience: audience)
            try connection.announcements.insert(announcement, at: now)
            announcements.append(announcement)
        }

        for deal in try connection.deals.pendingRecalls() {
            try announce(.recall, of: deal)
            try connection.deals.markRecalled(id: deal.id)
        }
        for deal in try dueDeals() {
            try announce(.newDeal, of: deal)
            try connection.deals.markAnnounced(id: deal.id, at: now)
        }
        return announcements
    }

    /// Gives each install in the audiences a push, unless one is waiting that the announcements can join.
    func queuePushes(for announcements: [Announcement]) throws {
        guard let firstNumber = announcements.first?.number else { return }
        let wantedPushes = try wantedPushes(for: announcements)
        let joinablePushes = try connection.pushes.joinable()

        var inserter = connection.pushes.inserter(firstAnnouncement: firstNumber, due: now)
        var targetedCounts = [Int](repeating: 0, count: announcements.count)
        for wanted in wantedPushes {
            for announcement in wanted.announcements { targetedCounts[announcement.number - firstNumber] += 1 }
            if let waiting = joinablePushes[wanted.recipient] {
                try join(wanted, to: waiting)
            } else {
                try inserter.add(for: wanted.recipient, AnnouncementList(wanted.announcements))
            }
        }
        try inserter.flush()

        var counts = FunnelCounts()
        for (announcement, count) in zip(announcements, targetedCounts) where announcement.kind == .newDeal {
            counts.add(.targeted, to: announcement.dealID, count: count)
        }
        try connection.funnels.add(counts)
    }

    /// The deals that are due. If there are any, also those that are live and due in the next few seconds, so that they
    /// share one push.
    private func dueDeals() throws -> [Story] {
        let soon = try connection.deals.scheduled(by: now + DealObserver.batchingSeconds)
        guard soon.contains(where: isDue) else { return [] }
        return soon.filter { isDue($0) || $0.deal.schedule.nextLive(from: now, phoneZone: .gmt) == now }.map(\.deal)
    }

    /// The times are compared in the form in which they are stored, so that the answer agrees with the database's.
    private func isDue(_ scheduled: DealStore.Scheduled) -> Bool {
        scheduled.due.timeIntervalSince1970 <= now.timeIntervalSince1970
    }

    /// They are in the order of the table of pushes, in which they are quickest to write.
    private func wantedPushes(for announcements: [Announcement]) throws -> [WantedPush] {
        let matcher = AudienceMatcher(announcements, at: now)
        let areas = Set(announcements.flatMap(\.audience.areas))
        var wanted: [WantedPush] = []
        try connection.installs.forEachReachable(in: areas, at: now) { install in
            let silent = matcher.silentMatches(for: install)
            if !silent.isEmpty {
                let recipient = PushRecipient(installNumber: install.number, isVisible: false)
                wanted.append(WantedPush(recipient: recipient, announcements: silent))
            }
            let visible = matcher.visibleMatches(for: install)
            if !visible.isEmpty {
                let recipient = PushRecipient(installNumber: install.number, isVisible: true)
                wanted.append(WantedPush(recipient: recipient, announcements: visible))
            }
        }
        return wanted.sorted { $0.recipient < $1.recipient }
    }

    private func join(_ wanted: WantedPush, to waiting: PushStore.Joinable) throws {
        try connection.pushes.append(AnnouncementList(wanted.announcements), to: waiting)
        // What held the push back may not hold for the new announcements, so it is planned again. The exception is a
        // silent push that has deals already, which one more deal does not hurry.
        let bringsRecall = wanted.announcements.first?.kind == .recall
        if wanted.recipient.isVisible || bringsRecall || waiting.isRecallOnly {
            try connection.pushes.replan(waiting, at: now)
        }
    }
}
