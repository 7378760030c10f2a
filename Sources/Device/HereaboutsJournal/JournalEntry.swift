import Foundation
import HereaboutsText

/// A part of a day: a visit, or one leg of a trip.
public struct JournalEntry: Hashable, Sendable, Identifiable {
    /// How a leg was travelled.
    public enum Mode: String, CaseIterable, Sendable, Codable {
        /// On foot.
        case walking
        /// At a run.
        case running
        /// On a bicycle.
        case cycling
        /// In a car, bus, tram or train.
        case automotive
        /// There is too little data to say.
        case unknown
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
