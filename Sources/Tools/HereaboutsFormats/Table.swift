import Foundation
import HereaboutsModel

/// The rows of a CSV file under its header, whatever the separator, and past any title above the header.
struct Table {
    struct Row {
        /// The line on which the row starts.
        let line: Int
        fileprivate let cells: [String]

        /// Nil if the cell is blank, or the table has no such column.
        subscript(column: Int?) -> String? {
            column.flatMap { $0 < cells.count && !cells[$0].isEmpty ? cells[$0] : nil }
        }
    }

    /// A column that a kind of file has, under any of several names.
    struct Column {
        let names: [String]

        static let latitude = Column(names: ["lat", "latitude", "latitudedeg", "latdeg", "y"])
        static let longitude = Column(names: ["lon", "lng", "long", "longitude", "longitudedeg", "londeg", "x"])
        static let time = Column(names: ["time", "timestamp", "datetime", "timeutc", "date", "start"])
    }

    private static let mostRowsAboveHeader = 30
    private static let separators = Array(",;\t|".utf8)

    let rows: [Row]
    private let names: [String]

    /// Takes the first row that has all the required columns as the header.
    init(_ file: TextFile, requiring required: [Column], keepingLongRows: Bool = false) throws(InputError) {
        let bytes = Array(file.text.utf8)
        var best: (reader: RowReader, header: Row, missing: [Column])?
        search: for separator in Self.separators {
            var reader = RowReader(bytes: bytes, separator: separator, file: file)
            for _ in 0...Self.mostRowsAboveHeader {
                guard let row = try? reader.next() else { break }
                let names = Set(row.cells.prefix(1000).map { String($0.prefix(100)).fieldName })
                let missing = required.filter { names.isDisjoint(with: $0.names) }
                if missing.count < best?.missing.count ?? .max { best = (reader, row, missing) }
                if missing.isEmpty { break search }
            }
        }
        guard case (var reader, let header, let missing)? = best else {
            throw file.error(file.firstMark == nil ? "the file is empty" : "it has no header row that can be read")
        }
        guard missing.isEmpty else {
            let wanted = missing.map { $0.names[0].quoted }.joined(separator: " or ")
            let found = header.cells.joined(separator: ", ").quoted
            throw file.error(row: header.line, "the header has no column \(wanted). It reads \(found)")
        }
        names = header.cells.map(\.fieldName)
        var rows: [Row] = []
        while let row = try reader.next() {
            // Files joined end to end repeat their header. A row with a second cell is data, even after a "#".
            if row.cells == header.cells || row.cells[0].hasPrefix("#") && row.cells.dropFirst().allSatisfy(\.isEmpty) {
                continue
            }
            rows.append(row)
        }
        self.rows = rows
        for row in rows where !keepingLongRows { try file.reading(row: row.line) { try checkLength(of: row) } }
    }

    func checkLength(of row: Row) throws(FieldError) {
        guard !row.cells.dropFirst(names.count).allSatisfy(\.isEmpty) else { return }
        throw FieldError(
            "it has \(row.cells.count) cells, and the header has \(names.count). Put quotes round a cell that holds the separator"
        )
    }

    func position(of column: Column) -> Int? {
        column.names.lazy.compactMap(names.firstIndex).first
    }
}

/// RFC 4180, lenient about stray quotes and about spaces round a cell.
private struct RowReader {
    private static let quote = UInt8(ascii: "\"")

    let bytes: [UInt8]
    let separator: UInt8
    let file: TextFile
    var position = 0
    var line = 1

    /// The next row that is not blank.
    mutating func next() throws(InputError) -> Table.Row? {
        while position < bytes.count {
            let start = line
            var cells = [try cell()]
            while position < bytes.count, bytes[position] == separator {
                position += 1
                cells.append(try cell())
            }
            (position, line) = (position + 1, line + 1)
            if !cells.allSatisfy(\.isEmpty) { return Table.Row(line: start, cells: cells) }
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
