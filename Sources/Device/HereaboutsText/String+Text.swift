import Foundation

extension StringProtocol {
    /// A user's text with nothing in it that a terminal would obey.
    package var printable: String {
        String(String.UnicodeScalarView(unicodeScalars.map { $0.properties.generalCategory == .control ? " " : $0 }))
    }

    /// A user's text, short and in quotes, for a message.
    package var quoted: String { "\"\(prefix(60).printable)\(dropFirst(60).isEmpty ? "" : "…")\"" }

    /// Without case or accents.
    package var searchable: String {
        utf8.allSatisfy { $0 < 128 } ? lowercased() : folding(options: .diacriticInsensitive, locale: nil).lowercased()
    }

    /// Without the white space at either end.
    package var trimmed: String {
        // Most cells have none, and Foundation's trimming is slow.
        let text = String(self)
        if let first = text.utf8.first, let last = text.utf8.last, (33...126).contains(first), (33...126).contains(last)
        {
            return text
        }
        return isEmpty ? "" : trimmingCharacters(in: .whitespacesAndNewlines)
    }
}

extension String {
    /// A column's or property's name with only its letters and digits, in lower case.
    package var fieldName: String { prefix(1000).lowercased().filter { $0.isLetter || $0.isNumber } }

    /// An id made from this text. It is FNV-1a, which unlike `Hasher` is the same in every run.
    package var derivedID: String {
        "p-" + String(utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }, radix: 36)
    }
}
