import Foundation
import HereaboutsGeo
import HereaboutsModel

extension PlaceList {
    /// Reads places from CSV or GeoJSON, telling them apart by content.
    ///
    /// - Parameter isImport: Makes each bad row a warning of its own, where otherwise the first is thrown.
    package init(_ file: TextFile, isImport: Bool = false, check: @escaping (Story) throws -> Void = { _ in })
        throws(InputError)
    {
        switch file.firstMark {
        case "{", "[": self = try GeoJSON.places(in: file.text, file: file.name, isImport: isImport, check: check)
        case "<": throw file.error("this is XML. Places are read from CSV or GeoJSON")
        default:
            self = try Self.read(
                Table(file, requiring: [.latitude, .longitude], keepingLongRows: true), file, isImport: isImport,
                check: check)
        }
        if stories.isEmpty, !isImport { warnings.append(file.error("it has no places, so nothing will alert")) }
    }

    private static func read(_ table: Table, _ file: TextFile, isImport: Bool, check: @escaping (Story) throws -> Void)
        throws(InputError) -> PlaceList
    {
        let (latitude, longitude) = (table.position(of: .latitude), table.position(of: .longitude))
        let columns = PlaceField.allCases.compactMap { field in
            table.position(of: Table.Column(names: field.names)).map { (field: field, position: $0) }
        }
        let dateColumns = columns.filter { PlaceField.dates.contains($0.field) }.map(\.position)
        let dates = table.rows.lazy.flatMap { row in dateColumns.compactMap { row[$0] } }
        var (collector, unlocated) = (
            StoryCollector(timestamps: TimestampParser(samples: dates), isImport: isImport, check: check), [Int]()
        )
        let blank = "it has no coordinates, and was left out"
        for row in table.rows {
            var fields = StoryCollector.Fields()
            for (field, position) in columns { fields[field] = row[position] }
            guard row[latitude] != nil || row[longitude] != nil else {
                if isImport {
                    try collector.reject(file.error(row: row.line, blank), fields)
                } else {
                    unlocated.append(row.line)
                }
                continue
            }
            do {
                try table.checkLength(of: row)
                guard let center = try Coordinate(latitudeText: row[latitude], longitudeText: row[longitude]) else {
                    throw FieldError(
                        "latitude \((row[latitude] ?? "").quoted) and longitude \((row[longitude] ?? "").quoted) "
                            + "must both be numbers")
                }
                let area = try StoryCollector.circle(at: center, fields)
                try collector.add(area, fields, defaultID: "row-\(row.line)", row: row.line)
            } catch {
                try collector.reject(file.error(row: row.line, String(describing: error)), fields)
            }
        }
        collector.warn(file.warning(rows: unlocated, blank))
        return collector.list
    }
}
