import Foundation
import HereaboutsText

/// Where a row says that it is, in words.
package struct Address: Equatable, Sendable {
    /// The states whose ZIP codes start with the zero that a spreadsheet drops.
    private static let zeroStates: Set = ["CT", "MA", "ME", "NH", "NJ", "NY", "PR", "RI", "VI", "VT"]
    private static let units: Set<Substring> = [
        "apt", "apartment", "suite", "ste", "unit", "floor", "fl", "flr", "room", "rm",
    ]
    private static let shortForms: [Substring: Substring] = [
        "street": "st", "avenue": "ave", "av": "ave", "road": "rd", "boulevard": "blvd", "drive": "dr", "lane": "ln",
        "place": "pl",
        "square": "sq", "parkway": "pkwy", "north": "n", "south": "s", "east": "e", "west": "w", "at": "and",
    ]

    private static let streetWords: Set<Substring> = [
        "st", "sts", "street", "streets", "ave", "aves", "avenue", "avenues", "rd", "road", "blvd", "boulevard",
    ]
    /// Enough to tell "Pine" from "Oak", and few enough that "Hauptstr." is "Hauptstraße".
    private static let comparedLetters = 4

    package var street = ""
    package var city = ""
    package var state = ""
    package var postalCode = ""
    package var country = ""

    /// Nil if every part is blank. A whole address in one cell is taken apart at its commas.
    package init?(
        street: String?, city: String? = nil, state: String? = nil, postalCode: String? = nil, country: String? = nil
    ) {
        let tidy = { (text: String?) in
            HTML.shortened(text.flatMap { Position.isBlank($0) ? nil : $0.printable } ?? "", to: 300)
        }
        (self.city, self.state, self.postalCode, self.country) = (
            tidy(city), tidy(state), tidy(postalCode), tidy(country)
        )
        var parts = tidy(street?.replacing("\n", with: ", ")).split(separator: ",").map { Self.withoutUnit($0.trimmed) }
            .filter { !$0.isEmpty }
        if self.city.isEmpty, parts.count > 1 { takeTown(from: &parts) }
        self.street = parts.joined(separator: ", ")
        if Self.zeroStates.contains(self.state.uppercased()) { self.postalCode = zipCode }
        guard !(self.street + self.city + self.postalCode).isEmpty else { return nil }
    }

    package var line: String {
        [street, city, (state + " " + postalCode).trimmed, country].filter { !$0.isEmpty }.joined(separator: ", ")
    }

    /// The same for two spellings of one address. It is short enough for PostgreSQL to index.
    package var key: String {
        let words = line.replacing("&", with: " and ").folding(options: .diacriticInsensitive, locale: nil).lowercased()
            .split { !$0.isLetter && !$0.isNumber }.map { Self.shortForms[$0] ?? $0 }.joined(separator: " ")
        return words.utf8.count <= 600 ? words : String(Substring(words.unicodeScalars.prefix(600)))
    }

    /// The postal code, taken to be from the United States.
    package var zipCode: String {
        (3...4).contains(postalCode.count) && postalCode.utf8.allSatisfy(\.isDigit)
            ? String(("00" + postalCode).suffix(5)) : postalCode
    }

    /// The numbers in the street's line that may be a house's: 12 of "12A Pine St" or "Hauptstraße 12", and both of "100-102".
    package var houseNumbers: Set<Substring> {
        let words = street.split { $0 == " " || $0 == "," }
        let numbered = words.filter { $0.first?.isNumber == true && !Self.isOrdinal($0) }
        // A later number is part of the street's name, as in "10 Route 66".
        return Set(numbered.first?.split { !$0.isNumber } ?? [])
    }

    /// The street's line, split where it has "and" or the like.
    package var sides: [String] {
        street.lowercased().split(separator: /\s(?:&|and|at|@)\s|\s?\/\s?/).map(String.init)
    }

    /// Whether it is like "5th & Market" or "Broad and Pine Streets". "Barnes & Noble" is not.
    package var isCorner: Bool {
        let sides = sides
        guard sides.count == 2, houseNumbers.isEmpty, !street.contains(",") else { return false }
        let lastWords = sides.compactMap { $0.split { $0 == " " || $0 == "." }.last }
        return lastWords.contains { Self.streetWords.contains($0) || Self.isOrdinal($0) }
    }

    /// Whether two texts have a word in common, other than ones such as "street" and "north".
    package static func shareAName(_ first: String, _ second: String) -> Bool {
        let names = { (text: String) -> Set<Substring> in
            let words = Address(street: text, city: "-")?.key.split(separator: " ") ?? []
            return Set(words.filter { !shortForms.values.contains($0) }.map { $0.prefix(comparedLetters) })
        }
        // A street may have no other name than such words, as South Street has.
        return names(first).isEmpty || !names(first).isDisjoint(with: names(second))
    }

    private static func isOrdinal(_ word: Substring) -> Bool {
        word.first?.isNumber == true && ["st", "nd", "rd", "th"].contains(word.drop(while: \.isNumber).lowercased())
    }

    package var hasTown: Bool { !city.isEmpty || !postalCode.isEmpty }

    private mutating func takeTown(from parts: inout [String]) {
        if ["usa", "us", "unitedstates"].contains(parts[parts.count - 1].fieldName), parts.count > 2 {
            parts.removeLast()
        }
        var words = parts.removeLast().split(separator: " ")
        if let last = words.last, last.count >= 4, last.utf8.allSatisfy({ $0.isDigit || $0 == 45 }) {
            postalCode = String(words.removeLast())
        }
        if let last = words.last, last.count == 2, last.allSatisfy(\.isLetter),
            words.count == 1 || last == last.uppercased()
        {
            state = words.removeLast().uppercased()
        }
        city = words.isEmpty && parts.count > 1 ? parts.removeLast() : words.joined(separator: " ")
    }

    /// A floor or a suite is in the same place, and makes geocoders fail.
    private static func withoutUnit(_ part: String) -> String {
        let words = part.split(separator: " ")
        let cut = words.indices.first { index in
            let word = words[index].lowercased().drop { $0 == "." }.prefix { $0 != "." }
            // "FL 33101" is Florida, and "Unit Street" a street.
            let next = words.dropFirst(index + 1).first
            return word.hasPrefix("#")
                || units.contains(word)
                    && (next.map { $0.count < 5 && ($0.count == 1 || $0.contains(where: \.isNumber)) }
                        ?? (index > 0 && words[index - 1].first?.isNumber == true))
        }
        guard let cut, cut == 0 || !["route", "rte", "highway", "hwy"].contains(words[cut - 1].lowercased()) else {
            return part
        }
        let isOneWord = words[cut].hasPrefix("#") && words[cut].count > 1
        // A unit that comes first has the street after it, and "#12 Pine St" is a house.
        guard cut > 0 else {
            let rest = words.dropFirst(isOneWord ? 1 : 2).joined(separator: " ")
            return rest.first?.isLetter == true && isOneWord ? String(part.dropFirst()) : rest
        }
        return words[..<(cut == words.count - 1 && !words[cut].hasPrefix("#") ? cut - 1 : cut)].joined(separator: " ")
    }
}
