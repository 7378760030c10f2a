import Foundation
import HereaboutsGuess
import HereaboutsText

/// vCard 2.1, 3.0 and 4.0. Only addresses are decoded.
struct VCardReader {
    /// A line, with those that continue it.
    private struct Property {
        let line: Int
        var group = ""
        var name = ""
        /// In upper case.
        var parameters = ""
        /// Version 4.0's whole address.
        var label = ""
        var value: [UInt8] = []

        var isQuotedPrintable: Bool { parameters.contains("QUOTED-PRINTABLE") }
        var isWanted: Bool { ["BEGIN", "END", "ADR", "LABEL", "X-ABLABEL", "X-ABADR"].contains(name) }
    }

    private static let encodings: [String: String.Encoding] = [
        "ISO88591": .windowsCP1252, "ISO885915": .windowsCP1252, "WINDOWS1252": .windowsCP1252, "ISO88592": .isoLatin2,
        "WINDOWS1250": .windowsCP1250, "WINDOWS1251": .windowsCP1251,
        "WINDOWS1253": .windowsCP1253, "WINDOWS1254": .windowsCP1254, "ISO88599": .windowsCP1254, "SHIFTJIS": .shiftJIS,
        "EUCJP": .japaneseEUC,
    ]

    private let file: String
    private var contacts: [[PostalAddress]] = []
    private var problems: [InputError] = []
    /// Nil between cards.
    private var card: (line: Int, properties: [Property], isBroken: Bool)?
    /// Version 2.1 puts an agent's card inside its principal's.
    private var agents = 0
    private var lastName = ""

    static func read(_ bytes: [UInt8], file: String) -> ([[PostalAddress]], [InputError]) {
        var (reader, open) = (VCardReader(file: file), Property?.none)
        for (number, line) in zip(1..., lines(of: bytes)) {
            let isMarker =
                line.count <= 16
                && ["BEGIN:VCARD", "END:VCARD"].contains(String(decoding: line, as: UTF8.self).uppercased())
            if open?.value.last == 61, open?.isQuotedPrintable == true, !isMarker {
                open?.value.removeLast()
                open?.value += line
            } else if line.first == 32 || line.first == 9, open != nil {
                // A photo is passed over, and the fold may come before the colon.
                if open?.isWanted == true || open?.isQuotedPrintable == true || open?.name == "" {
                    open?.value += line.dropFirst()
                }
                if let whole = open, whole.name.isEmpty { open = property(whole.value[...], line: whole.line) }
            } else if !line.allSatisfy({ $0 <= 32 }),
                !(open?.parameters.contains("BASE64") == true && !line.contains(58))
            {
                if let open { reader.take(open) }
                open = property(line, line: number)
            }
        }
        if let open { reader.take(open) }
        reader.abandonCard()
        return (reader.contacts, reader.problems)
    }

    private init(file: String) {
        self.file = file
    }

    /// Some exports end a line with two returns and a line feed, and old ones with a return alone.
    private static func lines(of bytes: [UInt8]) -> [ArraySlice<UInt8>] {
        bytes.split(separator: bytes.contains(10) ? 10 : 13, omittingEmptySubsequences: false).map { line in
            var line = line.starts(with: [0xEF, 0xBB, 0xBF]) ? line.dropFirst(3) : line
            while line.last == 13 { line.removeLast() }
            return line
        }
    }

    /// With no colon it has no name, and the whole line is its value.
    private static func property(_ bytes: ArraySlice<UInt8>, line: Int) -> Property {
        var isQuoted = false
        let colon = bytes.prefix(4096).firstIndex {
            if $0 == 34 { isQuoted.toggle() }
            return $0 == 58 && !isQuoted
        }
        guard let colon, colon > bytes.startIndex else {
            return Property(line: line, name: bytes.count > 4096 ? "?" : "", value: Array(bytes.prefix(4096)))
        }
        let end = bytes[..<colon].firstIndex(of: 59) ?? colon
        let dot = bytes[..<end].lastIndex(of: 46)
        let text = { (range: Range<Int>) in String(decoding: bytes[range], as: UTF8.self) }
        var property = Property(
            line: line, group: text(bytes.startIndex..<(dot ?? bytes.startIndex)),
            name: text((dot.map { $0 + 1 } ?? bytes.startIndex)..<end).uppercased())
        var parameters = text(end..<colon)
        if property.name == "ADR", bytes[end..<colon].contains(34),
            let start = parameters.range(of: "LABEL=\"", options: .caseInsensitive)
        {
            let label = parameters[start.upperBound...].prefix { $0 != "\"" }
            property.label = label.replacingOccurrences(of: "\\n", with: "\n").replacingOccurrences(
                of: "^n", with: "\n")
            parameters.removeSubrange(start.lowerBound..<label.endIndex)
        }
        property.parameters = parameters.uppercased()
        if property.name.isEmpty { property.name = "?" }
        if property.isWanted || property.isQuotedPrintable { property.value = Array(bytes[(colon + 1)...]) }
        return property
    }

    private mutating func take(_ property: Property) {
        defer { lastName = property.name }
        switch property.name {
        case "BEGIN" where lastName == "AGENT" && card != nil: agents += 1
        // Files that were joined with no line feed between them.
        case "END" where String(decoding: property.value, as: UTF8.self).uppercased().hasSuffix("BEGIN:VCARD"):
            take(Property(line: property.line, name: "END"))
            take(Property(line: property.line, name: "BEGIN"))
        case "END" where agents > 0: agents -= 1
        case "BEGIN":
            abandonCard()
            (card, agents) = ((property.line, [], false), 0)
        case "END":
            if let card {
                contacts.append(addresses(in: card.properties))
            } else {
                report(property.line, "a card ends here that never began, so it was passed over")
            }
            card = nil
        case "" where card?.isBroken == false:
            card?.isBroken = true
            report(property.line, "the line has no colon, so it was passed over")
        default:
            if property.isWanted, agents == 0, card?.properties.count ?? 0 < 200 { card?.properties.append(property) }
        }
    }

    private mutating func abandonCard() {
        if let card { report(card.line, "the card that begins here has no END:VCARD, so it was passed over") }
    }

    private mutating func report(_ line: Int, _ message: String) {
        problems.append(InputError(file: file, row: line, message))
    }

    private mutating func addresses(in properties: [Property]) -> [PostalAddress] {
        // Apple keeps a label and a country's code in properties of the same group.
        let sibling = { (property: Property, name: String) in
            properties.first { !$0.group.isEmpty && $0.group == property.group && $0.name == name }.map {
                String(decoding: $0.value, as: UTF8.self)
            } ?? ""
        }
        for name in ["ADR", "LABEL"] {
            let found = properties.filter { $0.name == name }.compactMap { property -> PostalAddress? in
                guard let text = text(of: property) else { return nil }
                let parts =
                    Self.parts(of: text, separator: name == "ADR" ? ";" : nil) + [String](repeating: "", count: 6)
                let (street, code) = (
                    parts[..<3].reversed().filter { !$0.isEmpty }.joined(separator: "\n"), sibling(property, "X-ABADR")
                )
                var address = PostalAddress(
                    street: street, city: parts[3], region: parts[4], postalCode: parts[5], country: parts[6])
                if address.isEmpty { address.street = property.label }
                if address.isEmpty { return nil }
                address.kind = PostalAddress.Kind(label: property.parameters + sibling(property, "X-ABLABEL"))
                if address.country.isEmpty, !address.city.isEmpty, code.count == 2 { address.country = code }
                return address
            }
            if !found.isEmpty { return found }
        }
        return []
    }

    private mutating func text(of property: Property) -> String? {
        var (bytes, rest) = ([UInt8](), property.value.prefix(8192))
        while let byte = rest.popFirst() {
            let escaped =
                byte == 61 && property.isQuotedPrintable && rest.count >= 2
                ? UInt8(String(decoding: rest.prefix(2), as: UTF8.self), radix: 16) : nil
            bytes.append(escaped ?? byte)
            if escaped != nil { rest.removeFirst(2) }
        }
        guard bytes.contains(where: { $0 > 127 }) else { return String(decoding: bytes, as: UTF8.self) }
        let named =
            property.parameters.split(separator: ";").first { $0.hasPrefix("CHARSET=") }?.dropFirst(8).filter {
                $0.isLetter || $0.isNumber
            } ?? "UTF8"
        // Exports that say one set and write UTF-8 are common, and other sets' text is seldom valid as that.
        let stated = named == "UTF8" || named == "USASCII" ? .windowsCP1252 : Self.encodings[named]
        guard let text = String(bytes: bytes, encoding: .utf8) ?? stated.flatMap({ String(bytes: bytes, encoding: $0) })
        else {
            report(property.line, "the address is not in a character set that can be read, so it was passed over")
            return nil
        }
        return text
    }

    private static func parts(of text: String, separator: UnicodeScalar?) -> [String] {
        var (parts, isEscaped) = ([""], false)
        for scalar in text.unicodeScalars {
            if !isEscaped, scalar == separator {
                parts.append("")
            } else if isEscaped || scalar != "\\" {
                parts[parts.count - 1].unicodeScalars.append(
                    isEscaped && (scalar == "n" || scalar == "N") ? "\n" : scalar)
            }
            isEscaped = !isEscaped && scalar == "\\"
        }
        return parts.map(\.trimmed)
    }
}
