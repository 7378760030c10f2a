import Foundation
import HereaboutsGuess
import HereaboutsText

/// The postal addresses in an export of contacts, which is vCard or CSV. The command `hereabouts guess` reads one, to
/// guess where its owner lives.
///
/// Contacts are private, so errors and problems quote nothing from a card.
package struct ContactsFile {
    /// A file is vCard if a card's opening or closing line is within this many bytes of its start. A closing line
    /// counts too, so that ``VCardReader`` can report a card whose opening line is missing.
    private static let bytesSearchedForCard = 1 << 16

    /// The addresses of each contact, who may have none.
    package var contacts: [[PostalAddress]] = []
    /// The cards and rows that were passed over, and why.
    package var problems: [InputError] = []

    /// An empty result, for ``VCardReader`` and ``ContactsTable`` to fill in.
    init() {}

    package init(name: String, data: Data) throws(InputError) {
        // A vCard may name a character set for each property, so it is read as bytes. Only UTF-16 is decoded first.
        // In UTF-16, half of each ASCII character is a zero byte. Four bytes cover a byte order mark and one character.
        let isUTF16 = data.prefix(4).contains(ASCII.null)
        let bytes = isUTF16 ? Array(try TextFile(name: name, data: data).text.utf8) : [UInt8](data)

        let start = String(decoding: bytes.prefix(Self.bytesSearchedForCard), as: UTF8.self).uppercased()
        if start.contains(VCardProperty.beginLine) || start.contains(VCardProperty.endLine) {
            self = try VCardReader.read(bytes, file: name)
        } else {
            self = try ContactsTable.read(TextFile(name: name, data: data))
        }
    }
}
