extension Numeral {
    /// What people type after degrees, minutes and seconds, or between them. It includes look-alikes of the true
    /// symbols, such as "º" for "°".
    private static let angleSymbols = "°º˚'′’\"″”:"
    /// A hyphen, a typeset minus, an en dash and a plus.
    private static let signs = "-−–+"
    /// What each part of an angle is divided by to give degrees: the degrees, then the minutes, then the seconds.
    private static let unitsPerDegree = [1.0, 60, 3600]
    /// What the minutes and the seconds of an angle may be.
    private static let minuteAndSecondRange = 0.0..<60

    /// Reads a latitude or a longitude, such as `-75.16`, `75.16 W` or `N 39° 57' 9.5"`.
    ///
    /// - Parameter compass: The two capital letters that may come first or last: `("N", "S")` or `("E", "W")`. The
    ///   second letter (south or west) makes the angle negative.
    /// - Returns: Decimal degrees, whose range is not checked, or nil if the text is not an angle.
    package static func degrees(_ text: String, compass: (Character, Character)) -> Double? {
        // A plain number, such as "-75.16", is already in decimal degrees.
        if let number = parse(text) { return number }

        let positiveLetter = compass.0
        let negativeLetter = compass.1
        var rest = Substring(text.uppercased().trimmed)
        let letter = removeLetter(oneOf: [positiveLetter, negativeLetter], fromEitherEndOf: &rest)
        guard let parts = angleParts(in: rest) else { return nil }

        // `parts` is never empty. The sign is tested, and not `< 0`, so that the minus of "-0° 30'" counts.
        let hasMinusSign = parts[0].sign == .minus
        // "-39 N" contradicts itself, whereas "-75 W" only says the same thing twice.
        if hasMinusSign, letter == positiveLetter { return nil }

        var magnitude = 0.0
        for (part, units) in zip(parts, unitsPerDegree) {
            magnitude += abs(part) / units
        }
        let isNegative = hasMinusSign || letter == negativeLetter
        return isNegative ? -magnitude : magnitude
    }

    /// If the text starts or ends with one of `letters`, removes that one letter and returns it. Otherwise returns nil.
    private static func removeLetter(oneOf letters: [Character], fromEitherEndOf text: inout Substring) -> Character? {
        for letter in letters {
            if text.first == letter { return text.removeFirst() }
            if text.last == letter { return text.removeLast() }
        }
        return nil
    }

    /// The degrees, followed by the minutes and the seconds if the text has them. Nil if they do not make an angle.
    private static func angleParts(in text: Substring) -> [Double]? {
        var words = text.split { $0.isWhitespace || angleSymbols.contains($0) }
        // A sign may stand apart from its number, as in "- 75 9 36".
        if words.count > 1, words[0].count == 1, words[0].allSatisfy({ signs.contains($0) }) {
            let sign = words.removeFirst()
            words[0] = sign + words[0]
        }
        guard (1...unitsPerDegree.count).contains(words.count) else { return nil }

        let parts = words.compactMap { parse(String($0)) }
        guard parts.count == words.count, parts[0].isFinite else { return nil }
        // Only the last part may have a fraction: "39 57.5" is an angle, and "39.5 57" is not.
        let isOnlyLastFractional = parts.dropLast().allSatisfy { $0 == $0.rounded() }
        let areInRange = parts.dropFirst().allSatisfy { minuteAndSecondRange.contains($0) }
        return isOnlyLastFractional && areInRange ? parts : nil
    }
}
