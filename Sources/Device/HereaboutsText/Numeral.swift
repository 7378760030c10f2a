import Foundation

/// Reads numbers as people write them.
package enum Numeral {
    /// What people and programs put in a cell that has no value.
    package static let blanks: Set = ["na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "tbd", "unknown"]

    /// A number with a decimal point or comma and no grouping, such as a coordinate. It may be NaN or infinite.
    package static func parse(_ text: String) -> Double? {
        // Double's own parser would read hexadecimal.
        guard !text.utf8.contains(where: { $0 | 32 == UInt8(ascii: "x") }) else { return nil }
        if let number = Double(text) { return number }
        return Double(String(text.drop { $0 == "'" }.map { $0 == "," ? "." : $0 == "−" || $0 == "–" ? "-" : $0 }))
    }

    /// Degrees, perhaps with minutes and seconds, and one of two compass letters, the second being negative.
    package static func degrees(_ text: String, compass: (Character, Character)) -> Double? {
        if let number = parse(text) { return number }
        var rest = Substring(text.uppercased().trimmed)
        let letter = [compass.0, compass.1].first { $0 == rest.first || $0 == rest.last }
        if let letter { rest = rest.first == letter ? rest.dropFirst() : rest.dropLast() }
        let words = rest.split { $0.isWhitespace || "°º˚'′’\"″”:".contains($0) }
        // A sign may stand apart from its number.
        let isApart = words.first.map { $0.count == 1 && "-−–+".contains($0) } ?? false
        let parts = (isApart ? [words[0] + (words.dropFirst().first ?? "")] + words.dropFirst(2) : words).map {
            parse(String($0)) ?? .nan
        }
        guard (1...3).contains(parts.count), parts[0].isFinite, parts.dropLast().allSatisfy({ $0 == $0.rounded() }),
            parts.dropFirst().allSatisfy({ (0..<60).contains($0) }),
            letter == nil || parts[0].sign == .plus || letter == compass.1
        else { return nil }
        let size = zip(parts, [1.0, 60, 3600]).reduce(0) { $0 + abs($1.0) / $1.1 }
        return letter == compass.1 || parts[0].sign == .minus ? -size : size
    }

    /// A finite amount, perhaps with grouped thousands. "1,500" could be either kind, so it is refused.
    package static func amount(_ text: String, named name: String) throws(FieldError) -> Double {
        var digits = text.utf8.allSatisfy(\.isDigit) ? text : text.filter { !$0.isWhitespace && $0 != "'" && $0 != "’" }
        if let comma = digits.lastIndex(of: ","), let point = digits.lastIndex(of: ".") {
            let grouping: Character = comma < point ? "," : "."
            digits.removeAll { $0 == grouping }
        } else if let mark = digits.firstIndex(where: { $0 == "," || $0 == "." }), digits[mark...].count == 4,
            (1...3).contains(digits[..<mark].count), digits.first != "0",
            digits[mark] == "," || digits[..<mark].count == 1
        {
            throw FieldError(
                "\(name) \(text.quoted) could have a decimal mark or a thousands mark. Write it like 1500 or 1.5")
        }
        guard let number = parse(digits), number.isFinite else {
            throw FieldError("\(name) \(text.quoted) is not a number")
        }
        return number
    }
}
