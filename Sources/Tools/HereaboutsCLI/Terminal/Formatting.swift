import Foundation

// Small pieces of text that several commands print.

extension String {
    /// The text, followed by enough spaces to fill a width.
    func padded(to width: Int) -> String {
        self + spaces(toFill: width)
    }

    /// The text, after enough spaces to fill a width.
    func rightAligned(in width: Int) -> String {
        spaces(toFill: width) + self
    }

    private func spaces(toFill width: Int) -> String {
        String(repeating: " ", count: Swift.max(width - count, 0))
    }
}

extension Int {
    /// The number with a noun, such as "1 alert" or "3 alerts".
    func counting(_ noun: String) -> String {
        self == 1 ? "1 \(noun)" : "\(self) \(noun)s"
    }
}

/// Times and distances as a person reads them.
enum Formatted {
    /// From this distance on, kilometres are shown. Any limit a little under 1000 would do: it makes a distance such as
    /// 999.7 m read "1.0 km", and not "1000 m".
    private static let leastMetersForKilometers = 995.0

    /// Such as "4:05" or "1:04:05".
    static func stopwatch(seconds: Double) -> String {
        // NaN or an infinite time, which `Int(_:)` would crash on, is shown as 0:00.
        let total = Int(exactly: seconds.rounded()) ?? 0
        if total < 3600 {
            return String(format: "%d:%02d", total / 60, total % 60)
        }
        // The hours have no upper limit, so they take `%ld`, which holds any `Int`. `%d` holds only 32 bits.
        return String(format: "%ld:%02d:%02d", total / 3600, total / 60 % 60, total % 60)
    }

    /// Such as "45 min" or "2 h 5 min".
    static func duration(minutes: Int) -> String {
        minutes < 60 ? "\(minutes) min" : "\(minutes / 60) h \(minutes % 60) min"
    }

    /// Such as "07:30".
    static func timeOfDay(minutesAfterMidnight minutes: Int) -> String {
        String(format: "%02d:%02d", minutes / 60, minutes % 60)
    }

    /// Such as "850 m" or "3.2 km".
    static func distance(meters: Double) -> String {
        if meters < leastMetersForKilometers {
            return String(format: "%.0f m", meters)
        }
        return String(format: "%.1f km", meters / 1000)
    }
}

extension Double {
    /// The number rounded to some decimal places, so that it is short in JSON.
    func rounded(decimalPlaces: Int) -> Double {
        let scale = pow(10, Double(decimalPlaces))
        return (self * scale).rounded() / scale
    }
}
