import Foundation

/// One push in the outbox's queue. It names announcements, and its message is made only when it is about to be sent.
struct QueuedPush {
    let install: Install
    /// Whether the push shows an alert. Otherwise it wakes the app silently.
    let isVisible: Bool
    /// The number of the first announcement that was made when the push was queued, which is part of its key.
    let firstAnnouncement: Int
    let announcements: AnnouncementList
    /// How many earlier copies were sent and got no answer from APNs.
    var repetition = 0
    /// How often APNs has asked for the push to be tried later.
    var attempts = 0
    /// Whether the push was being sent when its lease ran out, because the node that had it died or hung.
    var wasAbandoned = false
    /// The deal that a visible push shows, or the one that a silent push recalls if it brings no new deal.
    var dealID: String?

    var isRepeat: Bool { repetition > 0 }
}

/// An install and a kind of push. Each has at most one waiting push that new announcements can join.
struct PushRecipient: Hashable, Comparable {
    let installNumber: Int
    let isVisible: Bool

    /// By install, and then the silent push before the visible one.
    static func < (first: PushRecipient, second: PushRecipient) -> Bool {
        if first.installNumber != second.installNumber { return first.installNumber < second.installNumber }
        return !first.isVisible && second.isVisible
    }
}

/// An earlier push to an install, which counts towards its caps.
struct SentPush {
    enum Kind: Equatable {
        case visible(dealID: String?)
        /// A silent push that brought a new deal.
        case silent
        /// A silent push that did nothing but recall a deal.
        case recallOnly
    }

    let time: Date
    let kind: Kind

    var isVisible: Bool { kind != .silent && kind != .recallOnly }

    /// Nil for a silent push.
    var shownDealID: String? {
        guard case .visible(let dealID) = kind else { return nil }
        return dealID
    }
}
