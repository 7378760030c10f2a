import Foundation
import HereaboutsGuess
import HereaboutsText

/// Contacts as CSV, from Google or from Outlook in several languages.
struct ContactsTable {
    private enum Part: CaseIterable {
        case label, whole, country, code, region, street, city

        /// In order of trial, since Outlook's country is "Country/Region".
        var words: [String] {
            switch self {
            case .label: ["type", "label"]
            case .whole: ["formatted"]
            case .country: ["country", "land", "pays", "pais", "paese"]
            case .code: ["postal", "postcode", "zip", "zipcode", "postleitzahl", "plz", "cap"]
            case .region: ["region", "state", "province", "provincia", "provincie", "bundesland", "departement"]
            case .street: ["street", "strasse", "straße", "stra", "rue", "calle", "straat", "via"]
            case .city: ["city", "town", "ort", "ville", "ciudad", "plaats", "citta"]
            }
        }
    }

    private static let otherWords = ["name", "mail", "phone", "vorname", "nom", "nombre"]

    /// For each of a contact's addresses, its kind and its columns.
    private var groups: [(key: String, kind: PostalAddress.Kind, columns: [Part: Int])] = []
    private var isOfContacts = false

    static func read(_ file: TextFile) throws(InputError) -> ([[PostalAddress]], [InputError]) {
        let bytes = Array(file.text.utf8)
        var best: (reader: RowReader, header: TableRow, table: ContactsTable, score: Int)?
        for separator in RowReader.separators {
            var reader = RowReader(bytes: bytes, separator: separator, file: file)
            for _ in 0..<30 {
                guard let row = try? reader.next() else { break }
                let table = ContactsTable(header: row.cells.prefix(500))
                let score = table.groups.reduce(table.isOfContacts ? 1 : 0) { $0 + 2 * $1.columns.count }
                if score > best?.score ?? 0 { best = (reader, row, table, score) }
            }
        }
        guard case (var reader, let header, let table, _)? = best else {
            throw file.error(
                file.firstMark == nil
                    ? "the file is empty"
                    : "it is neither a vCard nor a table of contacts: no header names a city, a postal code, a name or an email"
            )
        }
        var (contacts, problems) = ([[PostalAddress]](), [InputError]())
        if table.groups.isEmpty {
            problems.append(
                file.error(
                    row: header.line,
                    "no column is known as part of an address. Name them Street, City, Region, Postal Code and Country")
            )
        }
        while true {
            do {
                guard let row = try reader.next() else { break }
                guard row.isData(under: header) else { continue }
                try file.reading(row: row.line) { try row.checkLength(upTo: header.cells.count) }
                contacts.append(table.addresses(in: row))
            } catch {
                let isLast = error.message.hasPrefix("a quote")
                problems.append(
                    file.error(row: error.row, error.message + (isLast ? ", so the rest was passed over" : "")))
            }
        }
        return (contacts, problems)
    }

    private init(header: ArraySlice<String>) {
        for (column, name) in header.enumerated() {
            let words = String(name.prefix(100)).searchable.split { !$0.isLetter && !$0.isNumber }.map(String.init)
            isOfContacts = isOfContacts || words.contains(where: Self.otherWords.contains) || words == ["email"]
            guard words.count <= 5,
                let part = Part.allCases.first(where: { $0.words.contains(where: words.contains) })
                    ?? (words.last == "address" && words.count <= 2 && !words[0].contains("mail") ? .whole : nil)
            else { continue }
            // Google numbers its addresses, and Outlook its lines of street.
            let isNumbered = words.count > 2 && words[0] == "address"
            guard isNumbered || part != .label else { continue }
            let kind = PostalAddress.Kind(label: name)
            let key = isNumbered ? words[1] : "\(kind)"
            if !groups.contains(where: { $0.key == key }) { groups.append((key, kind, [:])) }
            if let index = groups.firstIndex(where: { $0.key == key }), groups[index].columns[part] == nil {
                groups[index].columns[part] = column
            }
        }
    }

    private func addresses(in row: TableRow) -> [PostalAddress] {
        groups.flatMap { _, kind, columns -> [PostalAddress] in
            // Google joins addresses that have one label.
            let cells = columns.mapValues {
                row[$0].map { $0.contains(":::") ? $0.components(separatedBy: ":::").map(\.trimmed) : [$0] } ?? []
            }
            return (0..<min(cells.values.map(\.count).max() ?? 0, 20)).compactMap { number in
                let cell = { (part: Part) in cells[part]?.dropFirst(number).first ?? "" }
                let isSplit = !cell(.city).isEmpty || !cell(.code).isEmpty || cell(.whole).isEmpty
                let address = PostalAddress(
                    street: isSplit && !cell(.street).isEmpty || cell(.whole).isEmpty ? cell(.street) : cell(.whole),
                    city: cell(.city), region: cell(.region), postalCode: cell(.code), country: cell(.country),
                    kind: cells[.label]?.first.map(PostalAddress.Kind.init(label:)) ?? kind)
                // Outlook fills in the country of an empty address.
                return [address.street, address.city, address.region, address.postalCode].allSatisfy(\.isEmpty)
                    ? nil : address
            }
        }
    }
}
