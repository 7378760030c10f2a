import Foundation
import HereaboutsText
import HereaboutsWire

/// The rows of a CSV file under its header, whatever the separator, and past any title above the header.
package struct Table {
    package typealias Row = TableRow

    /// A column that a kind of file has, under any of several names.
    package struct Column {
        let names: [String]

        package init(names: [String]) {
            self.names = names
        }

        static let latitude = Column(names: PlaceField.latitude.names)
        static let longitude = Column(names: PlaceField.longitude.names)
        static let time = Column(
            names: [
                "time", "timestamp", "datetime", "timeutc", "fixtime", "isotst", "tst", "gpstime", "timestampms",
                "recordedat", "utctime", "utcdatetime", "loggingtimetxt", "localtime", "date", "start",
            ] + elapsedSeconds.names)
        /// As in "Time (s)".
        static let elapsedSeconds = Column(names: ["times", "secondselapsed", "elapsedseconds"])
    }

    private static let mostRowsAboveHeader = 30

    package let rows: [Row]
    private let names: [String]

    /// Takes the first row that has all the required columns as the header.
    package init(_ file: TextFile, requiring required: [Column]) throws(InputError) {
        let bytes = Array(file.text.utf8)
        var best: (reader: RowReader, header: Row, missing: [Column])?
        search: for separator in RowReader.separators {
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
            guard row.isData(under: header) else { continue }
            try file.reading(row: row.line) { [names] in try row.checkLength(upTo: names.count) }
            rows.append(row)
        }
        self.rows = rows
    }

    /// The first column whose name, as `fieldName` gives it, passes a test.
    func position(where isWanted: (String) -> Bool) -> Int? { names.firstIndex(where: isWanted) }

    package func position(of column: Column) -> Int? {
        column.names.lazy.compactMap(names.firstIndex).first
    }
}
