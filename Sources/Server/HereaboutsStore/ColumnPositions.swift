/// Remembers where one statement's columns are, so that ``Row`` compares a name's text only at its first use.
///
/// A name is a string literal, which stays at one address for the life of the program. So later uses compare addresses.
final class ColumnPositions {
    private struct Entry {
        let nameAddress: UnsafePointer<UInt8>
        let position: Int32
    }

    private var entries: [Entry] = []

    /// The position of a column in the statement that `row` came from. Traps if there is none, which is a mistake in
    /// the program's own SQL.
    func position(of name: StaticString, in row: Row) -> Int32 {
        let address = name.utf8Start
        for entry in entries where entry.nameAddress == address { return entry.position }

        guard let index = row.columnNames.firstIndex(of: name.description) else {
            preconditionFailure("the statement has no column named \(name)")
        }
        entries.append(Entry(nameAddress: address, position: Int32(index)))
        return Int32(index)
    }
}
