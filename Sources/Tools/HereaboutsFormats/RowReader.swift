import HereaboutsText

/// RFC 4180, lenient about stray quotes and about spaces round a cell.
package struct RowReader {
    package static let separators = Array(",;\t|".utf8)
    /// A cell or a row takes a byte of a file, and many more of memory. A row may be as wide as Excel's.
    package static let (mostRows, mostCells, widestRow) = (5_000_000, 30_000_000, 16_384)
    private static let quote = UInt8(ascii: "\"")

    private let bytes: [UInt8]
    private let separator: UInt8
    private let file: TextFile
    private var position = 0
    private var line = 1
    private var cellCount = 0

    /// - Parameter bytes: The file's text, which readers that try several separators can share.
    package init(bytes: [UInt8], separator: UInt8, file: TextFile) {
        (self.bytes, self.separator, self.file) = (bytes, separator, file)
    }

    /// The next row that is not blank.
    package mutating func next() throws(InputError) -> TableRow? {
        while position < bytes.count {
            let start = line
            guard line <= Self.mostRows else { throw file.error("it has more than \(Self.mostRows) lines") }
            var cells = [try cell()]
            while position < bytes.count, bytes[position] == separator {
                position += 1
                guard cells.count < Self.widestRow else {
                    throw file.error(row: start, "it has more than \(Self.widestRow) cells")
                }
                cells.append(try cell())
            }
            cellCount += cells.count
            guard cellCount <= Self.mostCells else {
                throw file.error(row: start, "the sheet has more than \(Self.mostCells) cells")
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
        guard quoted.count + rest.count <= 8 << 20 else { throw file.error(row: line, "a cell is larger than 8 MB") }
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
