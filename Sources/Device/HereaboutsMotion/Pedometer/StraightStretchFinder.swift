import Foundation
import HereaboutsModel
import HereaboutsText

/// Finds straight stretches with good GPS, whose true length is therefore known. ``AccelerometerMotion`` calibrates the
/// length of the person's step against them.
///
/// A *fix* is one position from GPS, with its time and its accuracy. A *hop* is the straight line from one fix to a
/// later one.
struct StraightStretchFinder: Sendable {
    /// A straight stretch that the person has covered.
    struct Stretch {
        let start: Date
        let end: Date
        /// The straight distance between the two ends, and not the sum of the hops.
        let meters: Double
    }

    /// The stretch that is being measured.
    private struct Path {
        let firstFix: Fix
        /// Where the last hop ended.
        var lastPoint: Coordinate
        /// The sum of the hops.
        var meters = 0.0

        init(from fix: Fix) {
            firstFix = fix
            lastPoint = fix.coordinate
        }
    }

    /// A less accurate fix is ignored.
    private static let worstAccuracyMeters = 15.0
    /// A stretch must be long enough for the error at its ends to be a small part of it.
    private static let shortestStretchMeters = 150.0
    /// The path is measured in hops of at least this length. Over shorter ones, jitter would lengthen it.
    private static let shortestHopMeters = 30.0
    /// After a longer time with no good fix, the way that the person took is unknown, so a new stretch begins.
    private static let longestSilenceSeconds = 30.0
    /// A path is straight if its ends are at least this share of its length apart.
    private static let leastStraightness = 0.95

    /// Nil before the first good fix.
    private var path: Path?
    private var lastFixTime = Date.distantPast

    /// Takes the next fix, and returns the straight stretch that it completes, if any. A path that turns out to be
    /// crooked is dropped.
    mutating func add(_ fix: Fix) -> Stretch? {
        guard fix.isValid, fix.accuracyMeters <= Self.worstAccuracyMeters else { return nil }
        let silenceSeconds = fix.time.since(lastFixTime)
        lastFixTime = fix.time
        // The first fix begins a new path. So does one after a long silence, and one that is out of order.
        guard var path, (0...Self.longestSilenceSeconds).contains(silenceSeconds) else {
            self.path = Path(from: fix)
            return nil
        }

        let hopMeters = path.lastPoint.distance(to: fix.coordinate)
        guard hopMeters >= Self.shortestHopMeters else { return nil }
        path.lastPoint = fix.coordinate
        path.meters += hopMeters
        guard path.meters >= Self.shortestStretchMeters else {
            self.path = path
            return nil
        }

        // The path is long enough to judge. Whether or not it is straight, the next one begins where it ends.
        self.path = Path(from: fix)
        let straightMeters = path.firstFix.coordinate.distance(to: fix.coordinate)
        guard straightMeters >= Self.leastStraightness * path.meters else { return nil }
        return Stretch(start: path.firstFix.time, end: fix.time, meters: straightMeters)
    }
}
