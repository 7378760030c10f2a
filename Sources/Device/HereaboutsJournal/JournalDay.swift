import Foundation

/// One calendar day of a ``Journal``, with its entries and its totals.
public struct JournalDay: Hashable, Sendable, Identifiable {
    /// The day's first moment.
    public let start: Date
    /// The visits to places, and the legs of trips, that fall at least partly in the day. They are not cut at midnight,
    /// so an overnight stay at home appears whole in both days.
    public let entries: [JournalEntry]
    /// The steps taken within the day.
    public let steps: Int
    /// How far was travelled within the day, by each mode of travel, such as walking.
    public let distanceMetersByMode: [JournalEntry.Mode: Double]
    /// The steps as a share of the `stepGoal` that was passed to ``Journal/days(in:stepGoal:)``. One or more means that
    /// the goal was met.
    public let progress: Double

    /// The day's start, which identifies it.
    public var id: Date { start }
}
