import Foundation
import HereaboutsImport
import HereaboutsStore
import HereaboutsText

/// A feed or a WordPress site that is imported again on a schedule.
struct Follow: JSONConvertible {
    /// How far a WordPress site has been read, so that the next fetch need ask only for what has changed.
    private struct Progress: JSONConvertible {
        var lastFetch: Date
        var lastFullFetch: Date
        /// How many posts the site had.
        var total: Int

        var json: JSONValue { ["fetched": lastFetch, "fetched_whole": lastFullFetch, "total": total] }
    }

    private static let fullFetchSeconds = 86_400.0
    static let most = 100
    static let tooMany = FieldError("the limit is \(most) followed sites")
    static let columns = "id, input, options, minutes, due, outcome"

    let id: String
    let input: ImportInput
    let options: ImportOptions
    let minutes: Int
    let json: JSONValue
    private let progress: Progress?

    init(_ row: Row) throws {
        let stored = { (column: Int32) in try JSONValue(parsing: row.text(column), file: "a followed site") }
        (id, input, options, minutes) = (
            row.text(0), try ImportInput(JSONFields(stored(1))), try ImportOptions(JSONFields(stored(2))), row.int(3)
        )
        progress = try stored(5)["progress"].map(JSONFields.init).map { fields in
            Progress(
                lastFetch: try fields.required("fetched", .time),
                lastFullFetch: try fields.required("fetched_whole", .time),
                total: try fields.required("total", .integer(in: 0...Int(1e15))))
        }
        json =
            input.json + [
                "id": id, "options": options, "minutes": minutes,
                "due": Date(timeIntervalSince1970: row.double(4) ?? 0), "outcome": try stored(5),
            ]
    }

    /// A WordPress site is read whole once a day, and whenever its count of posts shows that one has gone.
    private func fetch(with source: SourceFetcher, at now: Date) throws -> (records: Records?, progress: Progress?) {
        guard case .wordPress(let url) = input else { return (try input.fetch(with: source, options), nil) }
        let site = WordPressSite(url, source: source)
        if let progress, (0..<Self.fullFetchSeconds).contains(now.since(progress.lastFullFetch)) {
            let changed = try site.posts(since: options.since, modifiedSince: progress.lastFetch)
            let expectedTotal = progress.total + changed.dates.count { $0 > progress.lastFetch }
            if try site.count(since: options.since) ?? expectedTotal == expectedTotal {
                return (
                    changed.records,
                    Progress(lastFetch: now, lastFullFetch: progress.lastFullFetch, total: expectedTotal)
                )
            }
        }
        let whole = try site.posts(since: options.since)
        return (whole.records, Progress(lastFetch: now, lastFullFetch: now, total: whole.total))
    }

    static func fetchOneThatIsDue(for site: Site) throws {
        let now = site.now()
        let due = try site.database.read {
            try $0.rows(
                "SELECT \(columns) FROM follows WHERE due <= ? ORDER BY due LIMIT 1", [now.timeIntervalSince1970],
                as: Follow.init)
        }
        guard let follow = due.first else { return }
        // It is put off first, so that one which fails, or kills the server, is not tried again at once.
        let settings = try site.database.write { connection in
            let taken = try connection.execute(
                "UPDATE follows SET due = ? WHERE id = ? AND due <= ?",
                now.timeIntervalSince1970 + 60 * Double(max(follow.minutes, 5)), follow.id, now.timeIntervalSince1970)
            return taken == 0 ? nil : try connection.settings()
        }
        // Another node has it.
        guard let settings else { return }
        var outcome: JSONValue
        var progress = follow.progress
        let source = SourceFetcher(settings)
        do {
            let (records, newProgress) = try follow.fetch(with: source, at: now)
            let importer = Importer([records].compactMap { $0 }, options: follow.options)
            importer.isRoutine = true
            outcome = try site.edit(as: Change.Label(.import, by: "the schedule")) { edit in
                let report = try importer.run(edit)
                try edit.record(report, of: follow.input, options: follow.options)
                return report.counts
            }
            // While withdrawals wait for an editor, each fetch must go on saying so.
            progress = outcome["missing"] == .number(0) ? newProgress : nil
        } catch {
            outcome = ["failure": "\(error)"]
        }
        _ = try site.database.write { connection in
            if let wait = source.requestedWaitSeconds {
                let due = (now + min(wait, fullFetchSeconds)).timeIntervalSince1970
                try connection.execute("UPDATE follows SET due = ? WHERE id = ? AND due < ?", due, follow.id, due)
            }
            try connection.execute(
                "UPDATE follows SET outcome = ? WHERE id = ?", (outcome + ["time": now, "progress": progress]).line,
                follow.id)
        }
    }
}

extension Connection {
    /// The followed sites, as their stories' origins name them.
    func followedSources() throws -> Set<String> {
        let follows = try rows("SELECT \(Follow.columns) FROM follows", as: Follow.init)
        return Set(follows.compactMap { $0.input.json["url"]?.text?.sourceName })
    }

    /// False if there is none.
    func removeFollow(_ id: String) throws -> Bool {
        guard try execute("DELETE FROM follows WHERE id = ?", id) > 0 else { return false }
        try recordRemoval(of: .follow, id: id)
        return true
    }
}
