import Foundation

// Spans of time as plain numbers of seconds, which is how this package calculates with them and writes them in JSON.

extension Duration {
    /// A little over a century, which is longer than any span that a setting could sensibly have.
    private static let maxCheckedSeconds = 3.2e9
    private static let secondsPerAttosecond = 1e-18

    /// The span in seconds, with its fraction.
    package var seconds: TimeInterval {
        Double(components.seconds) + Double(components.attoseconds) * Self.secondsPerAttosecond
    }

    /// Creates a span from a number that a user gave. `Duration.seconds(_:)` alone would crash on NaN or a huge number.
    ///
    /// Returns nil if the number is negative, over a century or NaN.
    package init?(checkingSeconds seconds: Double) {
        guard (0...Self.maxCheckedSeconds).contains(seconds) else { return nil }
        self = .seconds(seconds)
    }
}

extension Date {
    /// A shorter name for `timeIntervalSince(_:)`. The result is negative if `earlier` is in fact later.
    @inlinable package func since(_ earlier: Date) -> TimeInterval {
        timeIntervalSince(earlier)
    }
}
