import Foundation

// Reading a row by the names of its columns. A computed column needs a name too, as in `COUNT(*) AS total`.
//
// A name that the statement lacks is a mistake in the program's own SQL, and traps. Names are `StaticString`s, so that
// the cache of positions can compare their addresses instead of their text.
extension Row {
    /// Where a column is. A scan of very many rows asks once, and then reads each row by position.
    package func position(of name: StaticString) -> Int32 {
        // `columns` remembers the positions for the row's statement. It is nil until `Connection` has attached it, and
        // a temporary cache then serves this one call.
        (columns ?? ColumnPositions()).position(of: name, in: self)
    }

    /// A whole number. Null reads as zero.
    package func int(_ name: StaticString) -> Int { int(position(of: name)) }

    /// A whole number. Nil if the cell is null.
    package func optionalInt(_ name: StaticString) -> Int? {
        let column = position(of: name)
        return isNull(column) ? nil : int(column)
    }

    /// A flag, which is stored as 0 or 1.
    package func bool(_ name: StaticString) -> Bool { int(name) != 0 }

    /// Any number. Nil if the cell is null.
    package func double(_ name: StaticString) -> Double? { double(position(of: name)) }

    /// A time, which is stored as seconds since 1970. Null reads as 1970.
    package func date(_ name: StaticString) -> Date { Date(timeIntervalSince1970: double(name) ?? 0) }

    /// A time. Nil if the cell is null.
    package func optionalDate(_ name: StaticString) -> Date? { double(name).map(Date.init(timeIntervalSince1970:)) }

    /// Text. Null reads as empty.
    package func text(_ name: StaticString) -> String { text(position(of: name)) }

    /// Text. Nil if the cell is null.
    package func optionalText(_ name: StaticString) -> String? { optionalText(position(of: name)) }

    /// A blob, or the UTF-8 of some text.
    package func bytes(_ name: StaticString) -> [UInt8] { bytes(position(of: name)) }
}
