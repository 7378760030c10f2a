import Foundation
import HereaboutsPush

/// What ``PushPlanner`` has decided to do with a queued push.
enum PushPlan {
    /// `dealID` is the new value of the push's own.
    case send(Push.Message, dealID: String?, DealOutcomes)
    /// `recalledDealID` is set if the push is a silent one that does nothing but recall that deal.
    case wait(until: Date, recalledDealID: String?)
    /// The push will never be sent, for this reason.
    case drop(PushState, DealOutcomes)
}

/// What the funnel of each deal that a push stands for will count, once the push is settled.
///
/// Pushes that are alike share one, and it is compared by identity so that they can be counted together cheaply.
final class DealOutcomes: Hashable {
    struct Deal {
        let id: String
        /// Why the push does not bring this deal. Nil if it does, so that the deal shares the push's own outcome.
        let state: PushState?
    }

    let deals: [Deal]
    /// When the last of the deals ends, after which a retry is useless. It is set only for a push that is to be sent.
    let lastEnd: Date

    init(_ deals: [Deal], lastEnd: Date = .distantFuture) {
        self.deals = deals
        self.lastEnd = lastEnd
    }

    /// The reason to record for a push that has no deal left to bring.
    var reasonForDropping: PushState { deals.first?.state ?? .movedAway }

    static func == (first: DealOutcomes, second: DealOutcomes) -> Bool { first === second }

    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

/// A rule that keeps a push from being sent before some time.
struct PushDelay {
    /// What is recorded if the push cannot wait that long.
    let reason: PushState
    let until: Date

    init(_ reason: PushState, until: Date) {
        self.reason = reason
        self.until = until
    }
}

extension [PushDelay] {
    /// Waits for the longest delay, or drops the push if it would have expired by then. Nil if no delay is in force.
    func plan(at now: Date, expires: Date, recalledDealID: String? = nil, _ outcomes: DealOutcomes) -> PushPlan? {
        guard let longest = self.max(by: { $0.until < $1.until }), longest.until > now else { return nil }
        guard longest.until < expires else { return .drop(longest.reason, outcomes) }
        return .wait(until: longest.until, recalledDealID: recalledDealID)
    }
}

extension Announcement {
    /// Why nobody can be pushed the deal any more. Nil if it is live.
    func reasonItIsOver(at now: Date) -> PushState? {
        if isStopped { return .stopped }
        return audience.expiry(at: now) == nil ? .expired : nil
    }
}
