import Foundation

/// A part of a day: a visit, or one leg of a trip.
public struct JournalEntry: Hashable, Sendable, Identifiable {
    /// How a leg was travelled.
    public enum Mode: String, CaseIterable, Sendable, Codable {
        case walking, running, cycling, automotive, unknown
    }

    /// When it began.
    public internal(set) var start: Date
    /// When it ended, or when the journal last heard of it.
    public internal(set) var end: Date
    /// Nil for a visit.
    public internal(set) var mode: Mode?
    /// A visit's one point, or a leg's line.
    public internal(set) var path: [Coordinate]
    /// What the person calls the place.
    public internal(set) var name: String?
    /// Whether the person has confirmed or corrected it, so that recomputing leaves it alone.
    public internal(set) var isConfirmed = false
    /// The steps taken during it.
    public internal(set) var steps = 0

    /// Its start, which no other entry shares.
    public var id: Date { start }
    /// Whether it is a stay at one place.
    public var isVisit: Bool { mode == nil }
    /// The length of its path.
    public var distanceMeters: Double { zip(path, path.dropFirst()).reduce(0) { $0 + $1.0.distance(to: $1.1) } }

    package var seconds: TimeInterval { end.since(start) }

    /// The seconds that it shares with a span.
    package func overlap(from: Date, to: Date) -> TimeInterval { max(min(end, to).since(max(start, from)), 0) }
}

/// One calendar day.
public struct JournalDay: Hashable, Sendable, Identifiable {
    /// Its first moment.
    public let start: Date
    /// Those that touch it, whole, so a night at home is in two days.
    public let entries: [JournalEntry]
    /// The steps taken within it.
    public let steps: Int
    /// How far was travelled within it, by each mode.
    public let meters: [JournalEntry.Mode: Double]
    /// The steps as a share of the goal. One or more means that it was met.
    public let progress: Double

    /// Its start.
    public var id: Date { start }
}
