import Foundation
import HereaboutsPush
import HereaboutsStore
import HereaboutsText
import Synchronization

/// Announces deals, and sends their pushes. Every push is claimed in the database before it leaves, and that claim counts towards
/// the caps, so a crash can lose an answer but never exceed one.
package final class Outbox: @unchecked Sendable {
    package struct Senders: Sendable {
        package var production: (any PushSender)?
        package var sandbox: (any PushSender)?

        package init(production: (any PushSender)? = nil, sandbox: (any PushSender)? = nil) {
            (self.production, self.sandbox) = (production, sandbox)
        }

        var isEmpty: Bool { production == nil && sandbox == nil }

        subscript(isSandbox isSandbox: Bool) -> (any PushSender)? { isSandbox ? sandbox : production }
    }

    /// How one of Apple's two services has been answering.
    private struct Health {
        var failure: String?
        var halts = 0
        var resumes = Date.distantPast
        /// Since it last accepted a push. Nil if it never has.
        var refusals: Int?
    }

    private typealias Claim = (row: QueuedPush, push: Push, fates: PushPlanner.Fates)

    /// Fewer in a row may be the fault of those phones.
    private static let refusalsThatAlarm = 5
    private static let batchSize = 4000
    /// Longer than a sender may take.
    private static let leaseSeconds = 90.0

    let senders: Senders
    private let site: Site
    private let log: Log
    private let health = Mutex<[Bool: Health]>([false: Health(), true: Health()])
    private let outcomeCounts = Mutex<[String: Int]>([:])
    /// Held by whoever is working, and guards the rest.
    private let working = NSLock()
    private var board: Board?
    private var tidied = Date.distantPast
    private var clockWatch: ClockWatch

    package init(site: Site, senders: Senders, log: Log) {
        (self.site, self.senders, self.log) = (site, senders, log)
        clockWatch = ClockWatch(database: site.database, log: log)
    }

    /// What an operator must mend, if anything.
    var failure: String? { health.withLock { $0[false]?.failure ?? $0[true]?.failure.map { "In the sandbox: " + $0 } } }

    var gauges: (outcomes: [String: Int], isFailing: Bool) { (outcomeCounts.withLock { $0 }, failure != nil) }

    /// Does all that is due.
    package func work(while isWanted: () -> Bool = { true }) throws {
        working.lock()
        defer { working.unlock() }
        while isWanted() {
            let now = site.now()
            if try clockWatch.check(at: now) { forgetTimes() }
            let (hasDeals, hasPushes) = try site.database.read {
                (
                    try $0.hasDealsToAnnounce(at: now),
                    try $0.number("SELECT 1 FROM pushes WHERE due <= ? LIMIT 1", [now.timeIntervalSince1970]) > 0
                )
            }
            if hasDeals {
                try site.database.write { try $0.announceDeals(at: now, isPushing: !senders.isEmpty) }
                // A phone that is woken must find the deal.
                try site.refresh()
            } else if !hasPushes {
                return try tidy(at: now)
            }
            try sendBatch(while: isWanted)
        }
    }

    /// What was worked out by a clock that has since gone back no longer holds.
    private func forgetTimes() {
        board = nil
        health.withLock { all in
            for isSandbox in all.keys { all[isSandbox]?.resumes = .distantPast }
        }
    }

    /// - Parameter now: A time that the clock watch has seen.
    private func tidy(at now: Date) throws {
        guard abs(now.since(tidied)) > 900 else { return }
        tidied = now
        if try site.database.holdsLease(on: "retention") { try site.database.forgetWhatIsOld(at: tidied) }
    }

    private func sendBatch(while isWanted: () -> Bool) throws {
        let (claims, lease) = try site.database.write(.ordinary, claim)
        let (revision, leaseEnd) = (board?.revision ?? 0, site.now() + Self.leaseSeconds / 2)
        for isSandbox in [false, true] {
            guard let sender = senders[isSandbox: isSandbox],
                case let own = claims.filter({ $0.row.install.isSandbox == isSandbox }), !own.isEmpty
            else { continue }
            // Any edit may be a stop, and a node that has hung may have lost its lease. So what has not left is planned again.
            var wasInterrupted = false
            let outcomes = sender.send(own.map(\.push)) {
                wasInterrupted =
                    wasInterrupted || !isWanted() || site.atlas.revision > revision || site.now() > leaseEnd
                return !wasInterrupted
            }
            let isStalled =
                !wasInterrupted && outcomes.allSatisfy { $0 == .unsent }
                && own.contains { $0.push.message.expires > site.now() }
            let health = note(
                isStalled ? [.halted("APNs takes no pushes on its connection")] : outcomes, isSandbox: isSandbox)
            // Answers that are not stored become unknown, and those pushes may be sent again. So a short outage is sat out.
            for tries in 1... {
                do {
                    try site.database.write {
                        try record(zip(own, outcomes), health, wasInterrupted: wasInterrupted, lease: lease, in: $0)
                    }
                    break
                } catch let error as StoreError where error.isTransient && tries < 20 && isWanted() {
                    Thread.sleep(forTimeInterval: 1)
                }
            }
        }
    }

    private func claim(in connection: Connection) throws -> (claims: [Claim], lease: Date) {
        let now = site.now()
        let board =
            try self.board.flatMap {
                try ($0.revision, $0.last) == (connection.revision(), connection.lastAnnouncement()) ? $0 : nil
            } ?? Board(connection, at: now)
        self.board = board
        let (planner, resumes, ledger) = (
            PushPlanner(board, at: now), health.withLock { $0.mapValues(\.resumes) }, OutboxLedger(connection, at: now)
        )
        var claims: [Claim] = []
        for var row in try ledger.due(limit: Self.batchSize) {
            if row.wasAbandoned {
                try ledger.repeatAfterUnknown(row)
                continue
            }
            let resumes =
                senders[isSandbox: row.install.isSandbox] == nil
                ? .distantFuture : resumes[row.install.isSandbox] ?? .distantPast
            switch planner.plan(
                row, after: try ledger.history(of: row.install), resumes: row.repetition > 2 ? .distantFuture : resumes)
            {
            case .wait(let time, let story):
                if !row.isVisible { row.story = story }
                try ledger.put(row, .waiting, due: time)
            // The first try may have arrived, whatever holds the second back.
            case .end(let state, let fates):
                try ledger.end(row, state, fates, countedAs: row.repetition > 0 ? .unknown : state)
            case .send(let message, let story, let fates):
                row.story = story
                try ledger.put(row, .sending, due: now + Self.leaseSeconds, isSent: true)
                claims.append((row, Push(token: row.install.token ?? "", message: message), fates))
            }
        }
        try ledger.finish()
        return (claims, now + Self.leaseSeconds)
    }

    private func note(_ outcomes: [PushOutcome], isSandbox: Bool) -> Health {
        let accepted = outcomes.count { $0 == .accepted }
        let halt = outcomes.first { if case .halted = $0 { true } else { false } }
        let faults = outcomes.filter {
            switch $0 {
            case .badToken, .failed, .retry: true
            default: false
            }
        }
        let unknown = outcomes.count { $0 == .unknown }
        let refused = outcomes.count - accepted - unknown - outcomes.count { $0 == .unsent }
        outcomeCounts.withLock {
            $0.merge(["accepted": accepted, "unknown": unknown, "refused": refused], uniquingKeysWith: +)
        }
        return health.withLock { all in
            var health = all[isSandbox] ?? Health()
            health.refusals = accepted > 0 ? 0 : health.refusals.map { $0 + faults.count }
            health.halts = halt == nil ? 0 : health.halts + 1
            if halt != nil { health.resumes = site.now() + min(5 * pow(2, Double(min(health.halts, 10))), 900) }
            let isAlarming = health.refusals ?? .max >= Self.refusalsThatAlarm
            let failure =
                (halt ?? (isAlarming ? faults.first : nil))?.explanation ?? (accepted > 0 ? nil : health.failure)
            if let failure, failure != health.failure {
                log.write(.error, "push_failed", ["cause": failure, "sandbox": isSandbox])
            }
            health.failure = failure
            all[isSandbox] = health
            return health
        }
    }

    private func record(
        _ results: Zip2Sequence<[Claim], [PushOutcome]>, _ health: Health, wasInterrupted: Bool, lease: Date,
        in connection: Connection
    ) throws {
        let now = site.now()
        // A commit whose answer was lost is tried again, and by then another node may have claimed what was put back.
        let ledger = OutboxLedger(connection, at: now, lease: lease)
        // Otherwise a bad token is likelier to be a bad setting.
        let hasAccepted = results.contains { $1 == .accepted }
        for ((row, push, fates), outcome) in results {
            switch outcome {
            case .accepted: try ledger.end(row, .accepted, fates, isSent: true)
            case .unknown: try ledger.repeatAfterUnknown(row)
            case .unsent: try ledger.put(row, .waiting, due: wasInterrupted ? now : max(now + 5, health.resumes))
            case .halted: try ledger.put(row, .waiting, due: min(health.resumes, fates.end))
            case .retry(let seconds, _) where row.attempts < 4 && now + seconds < fates.end:
                try ledger.put(
                    row, .waiting, due: now + seconds * pow(2, Double(row.attempts)), attempts: row.attempts + 1)
            case .badToken where hasAccepted: try ledger.bury(push.token, of: row, since: now, fates)
            case .dead(let since): try ledger.bury(push.token, of: row, since: since ?? now, fates)
            case .retry, .failed, .badToken: try ledger.end(row, .failed, fates)
            }
        }
        try ledger.finish()
    }
}
