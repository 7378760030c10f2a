import Foundation
import HereaboutsGuess
import HereaboutsText

/// The postal addresses in an export of contacts. Its messages quote nothing from a card.
package struct ContactsFile {
    /// Each contact's, which may be none.
    package var contacts: [[PostalAddress]] = []
    package var problems: [InputError] = []

    package init(name: String, data: Data) throws(InputError) {
        // A vCard may name a character set for each property, so it is read as bytes. Only UTF-16 needs decoding first.
        let isWide = data.prefix(4).contains(0)
        let bytes = isWide ? Array(try TextFile(name: name, data: data).text.utf8) : [UInt8](data)
        let head = String(decoding: bytes.prefix(1 << 16), as: UTF8.self).uppercased()
        if head.contains("BEGIN:VCARD") || head.contains("END:VCARD") {
            guard bytes.count <= TextFile.largestBytes else {
                throw InputError(file: name, "it is larger than the limit of \(TextFile.largestBytes >> 20) MB")
            }
            let end: UInt8 = bytes.contains(10) ? 10 : 13
            guard bytes.count(where: { $0 == end }) <= RowReader.mostRows else {
                throw InputError(file: name, "it has more than \(RowReader.mostRows) lines")
            }
            (contacts, problems) = VCardReader.read(bytes, file: name)
            if contacts.isEmpty, let first = problems.first { throw first }
        } else {
            (contacts, problems) = try ContactsTable.read(TextFile(name: name, data: data))
        }
    }
}

extension PostalAddress.Kind {
    /// From a label or a column's name, in some common languages.
    init(label: String) {
        let words = label.searchable.split { !$0.isLetter }
        let has = { (start: String) in words.contains { $0.utf8.starts(with: start.utf8) } }
        let (home, work) = (
            ["home", "privat", "domicile", "personal", "particular", "casa", "thuis"],
            ["work", "business", "office", "gesch", "bureau", "profession", "trabajo", "werk", "uff"]
        )
        self = home.contains(where: has) || words.contains("ab") ? .home : work.contains(where: has) ? .work : .other
    }
}
