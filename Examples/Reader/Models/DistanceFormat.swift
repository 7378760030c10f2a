import Foundation

/// Writes the distance to a story in the reader's units, such as "Here", "400 m" or "0.7 mi".
struct DistanceFormat {
    private struct Unit {
        let symbol: String
        let meters: Double

        static let meter = Unit(symbol: "m", meters: 1)
        static let kilometer = Unit(symbol: "km", meters: 1000)
        static let foot = Unit(symbol: "ft", meters: 0.3048)
        static let mile = Unit(symbol: "mi", meters: 1609.344)
    }

    /// Anything nearer than this is "Here".
    private static let hereMeters = 25.0
    /// Metres and feet are rounded to tens, so from this many they would be written as 1000.
    private static let smallUnitLimit = 995.0

    let locale: Locale

    func string(fromMeters meters: Double) -> String {
        guard meters >= Self.hereMeters else { return "Here" }
        let isMetric = locale.measurementSystem == .metric

        let smallUnit: Unit = isMetric ? .meter : .foot
        let inSmallUnits = meters / smallUnit.meters
        if inSmallUnits < Self.smallUnitLimit {
            let tens = Int((inSmallUnits / 10).rounded())
            return "\(tens * 10) \(smallUnit.symbol)"
        }

        let largeUnit: Unit = isMetric ? .kilometer : .mile
        let inLargeUnits = meters / largeUnit.meters
        let decimals = inLargeUnits < 10 ? 1 : 0
        let number = inLargeUnits.formatted(.number.precision(.fractionLength(decimals)).locale(locale))
        return "\(number) \(largeUnit.symbol)"
    }
}
