import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

extension PlaceList {
    /// Reads places from CSV or GeoJSON, telling them apart by content.
    ///
    /// - Parameter zone: For dates that give none.
    package init(_ file: TextFile, zone: TimeZone = .gmt) throws(InputError) {
        switch file.firstMark {
        case "{", "[": self = try GeoJSON.places(in: file.text, file: file.name, zone: zone)
        case "<": throw file.error("this is XML. Places are read from CSV or GeoJSON")
        default: self = try Self.read(Table(file, requiring: [.latitude, .longitude]), file, zone: zone)
        }
        if stories.isEmpty { warnings.append(file.error("it has no places, so nothing will alert")) }
    }

    private static func read(_ table: Table, _ file: TextFile, zone: TimeZone) throws(InputError) -> PlaceList {
        let (latitude, longitude) = (table.position(of: .latitude), table.position(of: .longitude))
        let columns = PlaceField.ofStory.compactMap { field in
            table.position(of: Table.Column(names: field.names)).map { (field: field, position: $0) }
        }
        let dateColumns = columns.filter { PlaceField.dates.contains($0.field) }.map(\.position)
        let dates = table.rows.lazy.flatMap { row in dateColumns.compactMap { row[$0] } }
        var (collector, unlocated) = (
            StoryCollector(timestamps: TimestampParser(samples: dates), zone: zone), [Int]()
        )
        let blank = "it has no coordinates, and was left out"
        for row in table.rows {
            var fields = StoryCollector.Fields()
            for (field, position) in columns { fields[field] = row[position] }
            guard row[latitude] != nil || row[longitude] != nil else {
                unlocated.append(row.line)
                continue
            }
            do {
                guard let center = try Coordinate(latitudeText: row[latitude], longitudeText: row[longitude]) else {
                    throw FieldError(
                        "latitude \((row[latitude] ?? "").quoted) and longitude \((row[longitude] ?? "").quoted) "
                            + "must both be numbers")
                }
                let area = try StoryReader.circle(at: center, fields)
                try collector.add(area, fields, defaultID: "row-\(row.line)", row: row.line)
            } catch {
                try collector.reject(file.error(row: row.line, String(describing: error)), fields)
            }
        }
        collector.warn(file.warning(rows: unlocated, blank))
        return collector.list
    }
}
