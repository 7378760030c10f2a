/// A value that can stand for a `?` in a statement.
package protocol SQLValue {
    var cell: Cell { get }
}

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
