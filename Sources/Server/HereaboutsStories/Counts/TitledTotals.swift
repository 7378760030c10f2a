import HereaboutsModel
import HereaboutsStore

/// One story's counts, with the title by which the newsroom knows it.
package struct TitledTotals {
    package let storyID: String
    /// Nil if no story has the id.
    package let title: String?
    package let totals: CountStore.Totals

    fileprivate init(_ entry: CountStore.StoryTotals, in connection: Connection) throws {
        storyID = entry.storyID
        title = try connection.stories.record(id: entry.storyID)?.story.title
        totals = entry.totals
    }
}

extension CountPeriod {
    /// The totals over the whole period of the stories that readers saw most.
    package func mostSeenStories(limit: Int, in connection: Connection) throws -> [TitledTotals] {
        let entries = try connection.counts.mostSeenStories(in: self, limit: limit)
        return try entries.map { try TitledTotals($0, in: connection) }
    }

    /// Calls `body` with the totals of each story on each day of the period.
    package func forEachDailyTotal(in connection: Connection, _ body: (_ day: String, TitledTotals) -> Void) throws {
        try connection.counts.forEach(in: self) { day, entry in
            body(day, try TitledTotals(entry, in: connection))
        }
    }
}
