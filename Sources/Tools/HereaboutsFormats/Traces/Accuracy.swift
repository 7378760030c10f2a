import HereaboutsText

/// Reads how far off a recorded position may be.
enum Accuracy {
    private static let shortNames: Set = ["acc", "hacc", "haccm", "eph", "precision", "horizontalerror"]
    private static let otherQuantities = ["vertical", "altitude", "speed", "bearing", "heading", "course", "compass"]
    /// The usual error of a receiver's range to one satellite, which the dilution of precision multiplies.
    private static let metersPerDilution = 5.0

    /// - Parameter name: As `fieldName` gives it.
    static func isNamed(_ name: String) -> Bool {
        shortNames.contains(name) || name.contains("accuracy") && !otherQuantities.contains(where: name.contains)
    }

    /// - Parameters:
    ///   - text: Such as "12" or "12 m".
    ///   - dilution: The HDOP, which stands in for it.
    static func meters(_ text: String?, dilution: String?) -> Double? {
        let stated = text.flatMap { Numeral.parse($0.last == "m" ? $0.dropLast().trimmed : $0) }
        return stated ?? dilution.flatMap(Numeral.parse).map { $0 * metersPerDilution }
    }
}
