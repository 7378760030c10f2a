import Foundation

/// A value that can stand for a `?` in a statement.
package protocol SQLValue {
    /// The value as the database stores it.
    var cell: Cell { get }
}

/// A value of one of the four types that both SQLite and PostgreSQL store.
package enum Cell: SQLValue, Equatable {
    case integer(Int)
    case real(Double)
    case text(String)
    case bytes([UInt8])

    package var cell: Cell { self }
}

extension Int: SQLValue {
    package var cell: Cell { .integer(self) }
}

extension Double: SQLValue {
    package var cell: Cell { .real(self) }
}

extension String: SQLValue {
    package var cell: Cell { .text(self) }
}

extension [UInt8]: SQLValue {
    package var cell: Cell { .bytes(self) }
}

extension Bool: SQLValue {
    /// SQLite has no boolean type, so a flag is stored as 0 or 1.
    package var cell: Cell { .integer(self ? 1 : 0) }
}

extension Date: SQLValue {
    /// A time is stored as seconds since 1970.
    package var cell: Cell { .real(timeIntervalSince1970) }
}
