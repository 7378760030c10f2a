import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// The `counts` table: how often each story was shown and opened on each day.
package struct CountStore {
    /// The counts of a day, of a story, or of a story on a day.
    package struct Totals {
        package let shown: Int
        package let opened: Int
    }

    package struct StoryTotals {
        package let storyID: String
        package let totals: Totals
    }

    let connection: Connection

    /// Adds a report's counts, leaving out those of drafts and unknown stories.
    package func add(_ report: CountReport) throws {
        for count in report.counts {
            try connection.execute(
                """
                INSERT INTO counts (story_id, day, shown, opened)
                SELECT id, ?, ?, ? FROM stories WHERE id = ? AND status <> 'draft'
                ON CONFLICT (story_id, day)
                DO UPDATE SET shown = counts.shown + excluded.shown, opened = counts.opened + excluded.opened
                """, count.day, count.shown, count.opened, count.story.printable)
        }
    }

    /// The totals by the name of the day. A day with no counts is left out.
    package func totalsByDay(in period: CountPeriod) throws -> [String: Totals] {
        var totals: [String: Totals] = [:]
        let query = "SELECT day, SUM(shown) AS shown, SUM(opened) AS opened \(period.fromCounts) GROUP BY day"
        try connection.forEach(query, period.values) { row in totals[row.text("day")] = Totals(row) }
        return totals
    }

    /// The stories that were shown most often, the most first.
    package func mostShownStories(in period: CountPeriod, limit: Int) throws -> [StoryTotals] {
        let query = """
            SELECT story_id, SUM(shown) AS shown, SUM(opened) AS opened \(period.fromCounts)
            GROUP BY story_id ORDER BY SUM(shown) DESC, story_id LIMIT ?
            """
        return try connection.rows(query, period.values + [limit], as: StoryTotals.init)
    }

    /// Visits every story's counts on every day, in order of day.
    package func forEach(in period: CountPeriod, _ body: (_ day: String, StoryTotals) throws -> Void) throws {
        let query = "SELECT day, story_id, shown, opened \(period.fromCounts) ORDER BY day, story_id"
        try connection.forEach(query, period.values) { row in try body(row.text("day"), StoryTotals(row)) }
    }
}

extension Connection {
    package var counts: CountStore { CountStore(connection: self) }
}

extension CountPeriod {
    fileprivate var fromCounts: String { "FROM counts WHERE day >= ?" + (storyID == nil ? "" : " AND story_id = ?") }

    /// The values for the placeholders in `fromCounts`.
    fileprivate var values: [(any SQLValue)?] { storyID == nil ? [days[0]] : [days[0], storyID] }
}

extension CountStore.Totals {
    fileprivate init(_ row: Row) {
        self.init(shown: row.int("shown"), opened: row.int("opened"))
    }
}

extension CountStore.StoryTotals {
    fileprivate init(_ row: Row) {
        self.init(storyID: row.text("story_id"), totals: CountStore.Totals(row))
    }
}
