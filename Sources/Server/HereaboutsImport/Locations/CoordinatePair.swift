import HereaboutsGeo
import HereaboutsText

/// Reads a latitude and a longitude from one cell, such as "39.95, -75.16" or "39° 57′ N 75° 9′ W", for ``Position``.
///
/// The hard part is where to cut the text in two, since commas and spaces also stand inside a coordinate. Each kind of
/// separator is tried in turn, and is accepted if all of the cuts at it that can be read give the same point.
enum CoordinatePair {
    /// The kinds of separator, in the order in which they are tried, which starts with the least ambiguous.
    private enum Separator: CaseIterable {
        /// A semicolon, a bar, a slash or a tab.
        case symbol
        case commaBeforeSpace
        /// As in "39 57 N 75 9 W".
        case spaceAfterCompassLetter
        /// As in "N 39 57 W 75 9".
        case spaceBeforeCompassLetter
        case space
        case comma

        /// - Parameter index: Any index but the first and the last, since the characters on both sides are looked at.
        func isAt(_ index: Int, in text: [Character]) -> Bool {
            let character = text[index]
            // If the text starts with a letter, each compass letter stands before its number, and otherwise after it.
            let lettersLead = text[0].isLetter
            switch self {
            case .symbol: return ";|/\t".contains(character)
            case .commaBeforeSpace: return character == "," && text[index + 1] == " "
            case .spaceAfterCompassLetter: return character == " " && isCompass(text[index - 1]) && !lettersLead
            case .spaceBeforeCompassLetter: return character == " " && isCompass(text[index + 1]) && lettersLead
            case .space: return character == " "
            case .comma: return character == ","
            }
        }

        private func isCompass(_ letter: Character) -> Bool {
            "NSEW".contains(letter.uppercased())
        }
    }

    /// A longer text is not read as a point.
    private static let longestTextCharacters = 80

    /// Nil unless the cell can be read as one point. The range of the latitude and longitude is not checked.
    static func point(in cell: String) -> Coordinate? {
        let text = NumberPair.withoutBrackets(cell)
        guard text.count <= longestTextCharacters, !isOneNumber(text) else { return nil }

        let characters = Array(text)
        let innerIndices = characters.indices.dropFirst().dropLast()
        for separator in Separator.allCases {
            let cuts = innerIndices.filter { separator.isAt($0, in: characters) }
            let points = cuts.compactMap { point(in: characters, cutAt: $0) }
            if Set(points).count == 1 { return points[0] }
        }
        return nil
    }

    /// Whether the commas in a text are those of a single number, as in "39,95" and "2,693,060.5".
    private static func isOneNumber(_ text: String) -> Bool {
        let hasSeveralCommas = text.count { $0 == "," } > 1
        // `removingThousandsMarks` gives nil unless the text is one number with its digits in groups of three.
        if hasSeveralCommas { return Position.removingThousandsMarks(from: text) != nil }
        return text.allSatisfy { $0.isNumber || $0 == "," || $0 == "-" }
    }

    private static func point(in characters: [Character], cutAt cut: Int) -> Coordinate? {
        let first = String(characters[..<cut]).trimmed
        let second = String(characters[(cut + 1)...]).trimmed
        // The latitude is taken to come first. That reading fails if the first half has an "E" or a "W", and then the
        // other order is tried.
        return point(latitude: first, longitude: second) ?? point(latitude: second, longitude: first)
    }

    private static func point(latitude: String, longitude: String) -> Coordinate? {
        guard let latitude = Degrees.latitude(in: latitude), latitude.isFinite else { return nil }
        guard let longitude = Degrees.longitude(in: longitude), longitude.isFinite else { return nil }
        return Coordinate(latitude: latitude, longitude: longitude)
    }
}
