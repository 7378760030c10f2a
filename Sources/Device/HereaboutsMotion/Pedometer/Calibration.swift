import Foundation
import HereaboutsModel
import HereaboutsText

/// Finds the straight stretches, with good GPS, by which the length of someone's step can be checked.
struct Calibration: Sendable {
    struct Stretch {
        let start: Date
        let end: Date
        let meters: Double
    }

    private static let worstAccuracyMeters = 15.0
    /// Long enough for the error at its ends to be a small part of it.
    private static let leastMeters = 150.0

    private var first: Fix?
    private var corner: Fix?
    private var latest: Fix?
    private var pathMeters = 0.0

    mutating func add(_ fix: Fix) -> Stretch? {
        guard fix.isValid, fix.accuracyMeters <= Self.worstAccuracyMeters else { return nil }
        defer { latest = fix }
        guard let first, let corner, (0...30).contains(fix.time.since(latest?.time ?? .distantPast)) else {
            (first, corner, pathMeters) = (fix, fix, 0)
            return nil
        }
        // Over shorter hops, jitter would lengthen the path.
        guard case let hop = corner.coordinate.distance(to: fix.coordinate), hop >= 30 else { return nil }
        (self.corner, pathMeters) = (fix, pathMeters + hop)
        guard pathMeters >= Self.leastMeters else { return nil }
        let (meters, path) = (first.coordinate.distance(to: fix.coordinate), pathMeters)
        (self.first, pathMeters) = (fix, 0)
        return meters >= 0.95 * path ? Stretch(start: first.time, end: fix.time, meters: meters) : nil
    }
}
