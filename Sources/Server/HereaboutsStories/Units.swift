import Foundation

/// Spans of time in seconds, for writing the server's limits as `3 * Seconds.perDay`.
package enum Seconds {
    package static var perMinute: TimeInterval { 60 }
    package static var perHour: TimeInterval { 3600 }
    package static var perDay: TimeInterval { 86_400 }
}

extension Int {
    /// The upper limit for a version, a size or a count in JSON. JSON's numbers are read as `Double`, which holds every
    /// whole number exactly up to 2⁵³, or about 9 × 10¹⁵. This is a round number below that.
    package static var largestInJSON: Int { 1_000_000_000_000_000 }
}
