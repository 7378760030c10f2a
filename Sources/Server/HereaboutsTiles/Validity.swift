import Foundation

/// The span of time in which no story starts or ends, so that a tile in memory stays right. A clock can leave it in
/// either direction. Its times are seconds since 1970.
struct Validity: Sendable {
    private var from = -Double.infinity
    private var until = Double.infinity

    /// Whether no story has a start or an end, so that the clock need not be read.
    var isUnbounded: Bool { from == -.infinity && until == .infinity }

    func contains(_ now: Date) -> Bool { from <= now.timeIntervalSince1970 && now.timeIntervalSince1970 < until }

    /// Takes account of a story's start or end.
    mutating func narrow(by moment: Double, at now: Double) {
        if moment <= now {
            from = max(from, moment)
        } else {
            until = min(until, moment)
        }
    }

    func intersection(_ other: Validity) -> Validity {
        var both = Validity()
        both.from = max(from, other.from)
        both.until = min(until, other.until)
        return both
    }
}
