import Foundation
import HereaboutsGeo
import HereaboutsText

/// A position with its time, accuracy and speed.
public struct Fix: Hashable, Sendable, Codable {
    /// When it was taken.
    public var time: Date
    /// Where.
    public var coordinate: Coordinate
    /// The radius within which the true position lies about two times in three.
    public var accuracyMeters: Double
    /// Metres a second, if the receiver knows.
    public var speed: Double?

    /// A negative speed is Core Location's way to say "unknown", and is stored as nil.
    public init(time: Date, coordinate: Coordinate, accuracyMeters: Double, speed: Double? = nil) {
        (self.time, self.coordinate, self.accuracyMeters) = (time, coordinate, accuracyMeters)
        self.speed = speed.flatMap { $0 >= 0 && $0.isFinite ? $0 : nil }
    }

    package var isValid: Bool {
        coordinate.isValid && time.isOnCalendar && accuracyMeters >= 0 && accuracyMeters.isFinite
            && (0...1e4).contains(speed ?? 0)
    }

    /// Metres between two fixes that their errors cannot explain.
    package func leastDistance(to other: Fix) -> Double {
        max(coordinate.distance(to: other.coordinate) - accuracyMeters - other.accuracyMeters, 0)
    }
}
