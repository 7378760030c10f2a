import Foundation

/// One calendar day.
public struct JournalDay: Hashable, Sendable, Identifiable {
    /// Its first moment.
    public let start: Date
    /// Those that touch it, whole, so a night at home is in two days.
    public let entries: [JournalEntry]
    /// The steps taken within it.
    public let steps: Int
    /// How far was travelled within it, by each mode.
    public let distanceMetersByMode: [JournalEntry.Mode: Double]
    /// The steps as a share of the goal. One or more means that it was met.
    public let progress: Double

    /// Its start.
    public var id: Date { start }
}
