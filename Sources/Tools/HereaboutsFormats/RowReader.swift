import HereaboutsModel

/// One row of a spreadsheet.
package struct TableRow: Sendable {
    /// The line on which the row starts.
    package let line: Int
    package var cells: [String]

    package init(line: Int, cells: [String]) {
        (self.line, self.cells) = (line, cells)
    }

    /// Nil if the cell is blank, or the table has no such column.
    package subscript(column: Int?) -> String? {
        column.flatMap { $0 < cells.count && !cells[$0].isEmpty ? cells[$0] : nil }
    }

    /// Files joined end to end repeat their header. A row with a second cell is data, even after a "#".
    package func isData(under header: TableRow) -> Bool {
        // "#12 Pine St" is no comment.
        let isMarked = cells[0].hasPrefix("# ") || cells[0].hasPrefix("#") && cells.count < header.cells.count
        return cells != header.cells && !(isMarked && cells.dropFirst().allSatisfy(\.isEmpty))
    }

    package func checkLength(upTo count: Int) throws(FieldError) {
        guard !cells.dropFirst(count).allSatisfy(\.isEmpty) else { return }
        throw FieldError(
            "it has \(cells.count) cells, and the header has \(count). Put quotes round a cell that holds the separator"
        )
    }
}

/// RFC 4180, lenient about stray quotes and about spaces round a cell.
package struct RowReader {
    package static let separators = Array(",;\t|".utf8)
    private static let quote = UInt8(ascii: "\"")

    private let bytes: [UInt8]
    private let separator: UInt8
    private let file: TextFile
    private var position = 0
    private var line = 1

    /// - Parameter bytes: The file's text, which readers that try several separators can share.
    package init(bytes: [UInt8], separator: UInt8, file: TextFile) {
        (self.bytes, self.separator, self.file) = (bytes, separator, file)
    }

    /// The next row that is not blank.
    package mutating func next() throws(InputError) -> TableRow? {
        while position < bytes.count {
            let start = line
            var cells = [try cell()]
            while position < bytes.count, bytes[position] == separator {
                position += 1
                cells.append(try cell())
            }
            (position, line) = (position + 1, line + 1)
            if !cells.allSatisfy(\.isEmpty) { return TableRow(line: start, cells: cells) }
        }
        return nil
    }

    private mutating func cell() throws(InputError) -> String {
        while position < bytes.count, bytes[position] == 32 { position += 1 }
        let quoted = position < bytes.count && bytes[position] == Self.quote ? try quotedPart() : []
        let start = position
        while position < bytes.count, bytes[position] != separator, bytes[position] != 10 { position += 1 }
        let rest = bytes[start..<position]
        return (quoted.isEmpty ? String(decoding: rest, as: UTF8.self) : String(decoding: quoted + rest, as: UTF8.self))
            .trimmed
    }

    private mutating func quotedPart() throws(InputError) -> [UInt8] {
        var (part, start) = ([UInt8](), line)
        position += 1
        while position < bytes.count {
            let byte = bytes[position]
            position += 1
            if byte == Self.quote {
                guard position < bytes.count, bytes[position] == Self.quote else {
                    // Text after a quote that closes on a later line means that the first one was never closed.
                    let next = bytes[position...].first { $0 != 32 } ?? 10
                    if line > start, next != separator, next != 10 { break }
                    return part
                }
                position += 1
            }
            if byte == 10 { line += 1 }
            part.append(byte)
        }
        throw file.error(row: start, "a quote opens here and is never closed")
    }
}
