import Foundation
import HereaboutsStore

/// Records, within one transaction, what ``Outbox`` has done with pushes, and adds their outcomes to the deals'
/// funnels.
final class PushRecorder {
    /// Many pushes share one `DealOutcomes`, so they are counted together and reach the funnels in ``finish()``.
    private struct Tally: Hashable {
        let outcomes: DealOutcomes
        let state: PushState
    }

    private let connection: Connection
    private let now: Date
    private let leaseEnd: Date?
    private var tallies: [Tally: Int] = [:]

    /// - Parameter leaseEnd: The end of the lease under which the pushes were sent. A push that another node has taken
    ///   over since is left alone. Nil if the pushes have not been claimed.
    init(_ connection: Connection, at now: Date, leaseEnd: Date? = nil) {
        self.connection = connection
        self.now = now
        self.leaseEnd = leaseEnd
    }

    /// Takes a lease on a push that is about to be sent. From here on it counts towards the install's caps.
    func claim(_ push: QueuedPush, until end: Date) throws {
        _ = try connection.pushes.update(push, to: .sending, due: end, sent: now, leaseEnd: leaseEnd)
    }

    /// Puts a push that has not been sent back in the queue.
    func postpone(_ push: QueuedPush, until due: Date) throws {
        _ = try connection.pushes.update(push, to: .waiting, due: due, sent: nil, leaseEnd: leaseEnd)
    }

    /// Gives a push its final state.
    ///
    /// - Parameter funnelState: What the funnels are to count, if that is not the state itself.
    func settle(
        _ push: QueuedPush, as state: PushState, _ outcomes: DealOutcomes, countedAs funnelState: PushState? = nil
    ) throws {
        let sent = state == .accepted ? now : nil
        guard try connection.pushes.update(push, to: state, due: nil, sent: sent, leaseEnd: leaseEnd) else { return }
        tallies[Tally(outcomes: outcomes, state: funnelState ?? state), default: 0] += 1
    }

    /// Settles a push that got no answer, and queues a copy. The first still counts towards the caps, so the copy is
    /// sent only if they have room for both.
    func repeatUnanswered(_ push: QueuedPush) throws {
        guard try connection.pushes.update(push, to: .unknown, due: nil, sent: now, leaseEnd: leaseEnd) else { return }
        try connection.pushes.insertRepeat(of: push, due: now)
    }

    /// Writes the funnels.
    func finish() throws {
        var counts = FunnelCounts()
        for (tally, count) in tallies {
            for deal in tally.outcomes.deals {
                counts.add(.settled(deal.state ?? tally.state), to: deal.id, count: count)
            }
        }
        try connection.funnels.add(counts)
    }
}
