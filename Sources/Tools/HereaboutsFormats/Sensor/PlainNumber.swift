import Foundation

/// Parses numbers such as "-0.981" and "9.81E-1" straight from bytes, for ``SensorLayout``.
///
/// A sensor's file has millions of them, and making a string of each would take most of the time.
enum PlainNumber {
    /// The highest power of ten that a `Double` holds exactly. A number that needs a higher power is left for the
    /// caller to parse as a string.
    private static let highestPower = 22
    /// A number with more digits is left for the caller too. Within this limit, no number without an exponent needs a
    /// power above `highestPower`.
    private static let mostDigits = highestPower
    private static let powersOfTen = (0...highestPower).map { pow(10.0, Double($0)) }

    /// Reads an optional minus sign, digits with at most one point, and an optional exponent. Returns nil for any other
    /// form, or a number beyond the limits above, which the caller can then try as a string.
    static func parse(_ bytes: [UInt8], in range: Range<Int>) -> Double? {
        var index = range.lowerBound
        let isNegative = !range.isEmpty && bytes[index] == ASCII.minus
        if isNegative { index += 1 }

        // The digits are read as one whole number, and the point is put back afterwards.
        var wholeNumber = 0.0
        var digitCount = 0
        var digitsBeforePoint: Int?
        while index < range.upperBound {
            let byte = bytes[index]
            if byte >= ASCII.zero, byte <= ASCII.nine {
                wholeNumber = wholeNumber * 10 + Double(byte - ASCII.zero)
                digitCount += 1
            } else if byte == ASCII.period, digitsBeforePoint == nil {
                digitsBeforePoint = digitCount
            } else {
                break
            }
            index += 1
        }
        guard digitCount >= 1, digitCount <= mostDigits else { return nil }

        guard let exponent = exponent(bytes, in: index..<range.upperBound) else { return nil }
        let decimalCount = digitCount - (digitsBeforePoint ?? digitCount)
        let power = exponent - decimalCount
        guard abs(power) <= highestPower else { return nil }

        // The result is the whole number times ten to the `power`. A `Double` holds 1000 exactly but not 0.001, so a
        // negative power divides.
        let magnitude = power < 0 ? wholeNumber / powersOfTen[-power] : wholeNumber * powersOfTen[power]
        return isNegative ? -magnitude : magnitude
    }

    /// Reads what follows the digits, which must be nothing or the likes of "E-3".
    private static func exponent(_ bytes: [UInt8], in range: Range<Int>) -> Int? {
        guard !range.isEmpty else { return 0 }
        let marker = bytes[range.lowerBound]
        guard marker == UInt8(ascii: "e") || marker == UInt8(ascii: "E") else { return nil }
        // `Int8` refuses a huge exponent, which could overflow the arithmetic in `parse`.
        return Int8(String(decoding: bytes[range.dropFirst()], as: UTF8.self)).map(Int.init)
    }
}
