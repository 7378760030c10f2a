import Foundation
import HereaboutsStore

/// The outbox's rows and the funnels, within one transaction.
final class OutboxLedger {
    private struct Tally: Hashable {
        let fates: ObjectIdentifier
        let state: PushState
    }

    private static let due =
        "SELECT \(Install.columns), \(QueuedPush.columns) FROM pushes JOIN installs ON number = install WHERE due <= ? ORDER BY due, install LIMIT ?"

    private let connection: Connection
    private let now: Date
    private let lease: Date?
    private var tallies: [Tally: (fates: PushPlanner.Fates, count: Int)] = [:]

    /// - Parameter lease: When it ends, to change only the rows that are still held under it.
    init(_ connection: Connection, at now: Date, lease: Date? = nil) {
        (self.connection, self.now, self.lease) = (connection, now, lease)
    }

    func due(limit: Int) throws -> [QueuedPush] {
        try connection.rows(Self.due, [now.timeIntervalSince1970, limit], as: QueuedPush.init)
    }

    /// Enough for today in any zone.
    func history(of install: Install) throws -> [PushPlanner.Sent] {
        try connection.rows(
            "SELECT sent, is_visible, story_id FROM pushes WHERE install = ? AND sent > ?",
            [install.number, now.timeIntervalSince1970 - 2 * 86_400]
        ) {
            PushPlanner.Sent(
                time: Date(timeIntervalSince1970: $0.double(0) ?? 0), isVisible: $0.int(1) != 0,
                story: $0.optionalText(2))
        }
    }

    /// Returns false if the row has had its outcome from someone who took over its lease.
    ///
    /// - Parameter isSent: Whether it may have reached APNs by now, and so counts towards the caps.
    @discardableResult
    func put(_ row: QueuedPush, _ state: PushState, due: Date?, isSent: Bool = false, attempts: Int? = nil) throws
        -> Bool
    {
        try connection.execute(
            "UPDATE pushes SET state = ?, due = ?, sent = ?, story_id = ?, attempts = ? WHERE install = ? AND first = ? AND is_visible = ? AND repetition = ? AND due = COALESCE(?, due)",
            state.rawValue, due?.timeIntervalSince1970, isSent ? now.timeIntervalSince1970 : nil, row.story,
            attempts ?? row.attempts, row.install.number, row.first,
            row.isVisible ? 1 : 0, row.repetition, lease?.timeIntervalSince1970) > 0
    }

    func end(
        _ row: QueuedPush, _ state: PushState, _ fates: PushPlanner.Fates, isSent: Bool = false,
        countedAs counted: PushState? = nil
    ) throws {
        guard try put(row, state, due: nil, isSent: isSent) else { return }
        tallies[Tally(fates: ObjectIdentifier(fates), state: counted ?? state), default: (fates, 0)].count += 1
    }

    /// The try counts, and another is made only if the caps have room for both.
    func repeatAfterUnknown(_ row: QueuedPush) throws {
        guard try put(row, .unknown, due: nil, isSent: true) else { return }
        try connection.execute(
            "INSERT INTO pushes VALUES (?, ?, ?, ?, ?, 'waiting', ?, NULL, 0, ?)", row.install.number, row.first,
            row.isVisible ? 1 : 0, row.repetition + 1, row.announcements,
            now.timeIntervalSince1970, row.story)
    }

    /// A token that has been registered since it died is alive.
    func bury(_ token: String, of row: QueuedPush, since: Date, _ fates: PushPlanner.Fates) throws {
        try connection.execute(
            "UPDATE installs SET token = NULL, whereabouts = NULL WHERE number = ? AND token = ? AND seen <= ?",
            row.install.number, token, since.timeIntervalSince1970)
        try end(row, .deadToken, fates)
    }

    func finish() throws {
        var funnel = Funnel()
        for (tally, (fates, count)) in tallies {
            for deal in fates.deals { funnel.add((deal.state ?? tally.state).rawValue, to: deal.id, count: count) }
        }
        try funnel.save(in: connection)
    }
}
