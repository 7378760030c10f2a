import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// Turns the positions that are not in degrees, and those in WKB, into shapes, through GDAL and PROJ.
enum Reprojection {
    /// WGS 84, NAD 83 and ETRS 89, which differ by a metre or two.
    private static let systemsInDegrees: Set = ["EPSG:4326", "EPSG:4269", "EPSG:4258"]
    private static let plainSystem = "EPSG:4326"
    /// Put before a system's code if the coordinates are in the order of its own definition, and not easting first.
    static let officialOrderMark = "official:"
    /// Each takes a run of GDAL.
    private static let mostSystems = 10

    /// The system that a file names, as GDAL is to be given it. Nil if it is degrees of longitude and latitude.
    ///
    /// - Parameter name: Such as "urn:ogc:def:crs:EPSG::2272", "SRID=2272" or "2272".
    static func system(named name: String) throws(FieldError) -> String? {
        guard !isLongitudeAndLatitude(name) else { return nil }
        let digits = String(name.reversed().prefix(while: \.isNumber).reversed())
        guard let number = Int(digits), let code = ImportOptions.coordinateSystem(named: digits) else {
            throw FieldError("its coordinates are in \(name.quoted), which has no code that can be looked up")
        }
        // Esri numbers its own from 100,000.
        return systemsInDegrees.contains(code) ? nil : number >= 100_000 && number < 200_000 ? "ESRI:\(number)" : code
    }

    /// Whether a name is one of OGC's for WGS 84 with the longitude first: "CRS84", "CRS:84" or "CRS84h".
    static func isLongitudeAndLatitude(_ name: String) -> Bool { name.fieldName.contains("crs84") }

    static func unreadSystem(in file: String) -> InputError {
        InputError(
            file: file, "its coordinate system refers to other files. Give its code instead, such as EPSG:2272 (--crs)")
    }

    static func apply(to records: inout Records, _ options: ImportOptions) throws(InputError) {
        // A GIS file's own geometry has been through GDAL with the chosen system already.
        let isConverted = ["Shapefile", "GeoPackage"].contains(records.format)
        var chosen: ChosenSystem?
        if let code = options.coordinateSystem, !isConverted {
            let definition = try GDAL(reading: records.file, with: "CSV").coordinateSystem(code)
            chosen = ChosenSystem(code: code, definition: definition)
        }
        markForeignCells(in: &records, columns: options.columns, chosen: chosen)
        var rowsBySystem: [String: [(index: Int, text: String)]] = [:]
        for (index, row) in records.rows.enumerated() {
            if case .foreign(let text, let system) = row.geometry {
                rowsBySystem[system, default: []].append((index, text))
            }
        }
        guard !rowsBySystem.isEmpty else { return }
        guard rowsBySystem.count <= mostSystems else {
            throw InputError(file: records.file, "its rows are in more than \(mostSystems) coordinate systems")
        }
        let gdal = try GDAL(reading: records.file, with: "CSV")
        for (system, rows) in rowsBySystem {
            try convert(rows, from: system, in: &records, with: gdal)
            if let chosen, chosen.code == system { rejectStrays(rows.map(\.index), in: &records, outside: chosen) }
        }
    }

    private static func convert(
        _ rows: [(index: Int, text: String)], from system: String, in records: inout Records, with gdal: GDAL
    ) throws(InputError) {
        let code = String(system.trimmingPrefix(officialOrderMark))
        let isInOfficialOrder = code != system
        let needsSwapping = isInOfficialOrder ? try gdal.coordinateSystem(code).isNorthingFirst : false
        var table = "row,shape\n"
        for row in rows {
            var shape = row.text
            if needsSwapping { shape = try JSONValue(parsing: shape, file: records.file).swappingAxes.line }
            table += "\(row.index),\"\(shape.printable.replacing("\"", with: "\"\""))\"\n"
            records.rows[row.index].geometry = .broken("GDAL could not read its position")
        }
        try gdal.write(Data(table.utf8), as: "shapes.csv")
        let arguments = ["-oo", "GEOM_POSSIBLE_NAMES=shape", "-oo", "KEEP_GEOM_COLUMNS=NO", "-skipfailures"]
        for line in try gdal.features(in: "shapes.csv", from: code, arguments) {
            let feature = try JSONValue(parsing: String(line), file: records.file)
            guard let index = feature["properties"]?["row"]?.text.flatMap({ Int($0) }),
                records.rows.indices.contains(index),
                let geometry = feature["geometry"]
            else { continue }
            records.rows[index].geometry = Records.Geometry { try GeoJSON.shapes(of: geometry) }
        }
    }

    private static func rejectStrays(_ indices: [Int], in records: inout Records, outside system: ChosenSystem) {
        for index in indices {
            guard case .shapes(let shapes) = records.rows[index].geometry, let point = shapes.first?.center,
                !system.definition.covers(point)
            else { continue }
            let position = String(format: "%.1f, %.1f", point.latitude, point.longitude)
            records.rows[index].geometry = .broken(
                "in \(system.code) it would be at \(position), far from where that system is used. Check the code (--crs)"
            )
        }
    }

    private static func markForeignCells(
        in records: inout Records, columns: [PlaceField: String], chosen: ChosenSystem?
    ) {
        let mapping = Mapping(recognizing: records, choices: columns)
        guard mapping[.position] != nil || chosen != nil else { return }
        for (index, row) in records.rows.enumerated() {
            switch row.geometry {
            case .shapes(let shapes):
                guard shapes.count == 1, case .point(let point) = shapes[0], let marked = chosen?.marking(point) else {
                    continue
                }
                records.rows[index].geometry = marked
            case nil:
                let fields = MappedRow(cells: row.cells, mapping: mapping, decodesEntities: false)
                do {
                    records.rows[index].geometry = try foreignGeometry(in: fields, chosen: chosen)
                } catch {
                    records.rows[index].geometry = .broken(error.description)
                }
            case .broken, .foreign: continue
            }
        }
    }

    private static func foreignGeometry(in fields: MappedRow, chosen: ChosenSystem?) throws(FieldError) -> Records
        .Geometry?
    {
        let plain = try? Position.point(latitude: fields[.latitude], longitude: fields[.longitude])
        if let plain, plain.isValid { return chosen?.marking(plain) }
        if let chosen, let point = Position.projectedPoint(northing: fields[.latitude], easting: fields[.longitude]) {
            return chosen.marking(point)
        }
        guard let cell = fields[.position] else { return nil }
        if let header = WKBHeader(cell) {
            let stated = try header.systemNumber.map { number throws(FieldError) in
                try system(named: "\(number)") ?? plainSystem
            }
            return .foreign(String(header.digits), system: stated ?? chosen?.code ?? plainSystem)
        }
        if cell.uppercased().hasPrefix("SRID="), let semicolon = cell.firstIndex(of: ";") {
            return try system(named: String(cell[..<semicolon])).map {
                .foreign(String(cell[semicolon...].dropFirst()), system: $0)
            }
        }
        let isGeometry = cell.hasPrefix("{") || cell.first?.isLetter == true && cell.hasSuffix(")")
        guard isGeometry, let chosen else { return nil }
        let isInDegrees = (try? Position.shapes(in: cell))?.allSatisfy(\.center.isValid) == true
        return isInDegrees && !chosen.definition.isGeographic ? nil : .foreign(cell, system: chosen.code)
    }
}

/// The system that an editor gave for the positions that state none.
private struct ChosenSystem {
    let code: String
    let definition: CoordinateSystem

    /// Nil for degrees, or 0, 0, among metres or feet. Those are left as they are.
    func marking(_ point: Coordinate) -> Records.Geometry? {
        guard definition.isGeographic || !point.isValid else { return nil }
        return .foreign("POINT(\(point.longitude) \(point.latitude))", system: code)
    }
}

/// The start of a geometry in hexadecimal WKB, as PostGIS and CARTO write it. GDAL reads the rest, but not the system.
struct WKBHeader {
    /// A point with no system: a byte for the order, four for the type, and two doubles.
    private static let leastDigits = 2 * 21
    private static let hasSystemFlag: UInt32 = 0x2000_0000
    /// From a point to a collection.
    private static let types: ClosedRange<UInt32> = 1...7

    let digits: Substring
    let systemNumber: UInt32?

    init?(_ text: String) {
        // PostgreSQL starts a column of bytes with this.
        let cell = text.trimmingPrefix("\\x")
        digits = cell
        let isLittleEndian = cell.hasPrefix("01")
        guard cell.utf8.count >= Self.leastDigits, isLittleEndian || cell.hasPrefix("00"), cell.allSatisfy(\.isHexDigit)
        else { return nil }
        let word = { (position: Int) -> UInt32 in
            let value = UInt32(cell.dropFirst(2 + 8 * position).prefix(8), radix: 16) ?? 0
            return isLittleEndian ? value.byteSwapped : value
        }
        // ISO's WKB adds thousands for a height and a measure.
        guard Self.types.contains((word(0) & 0xFFFF) % 1000) else { return nil }
        systemNumber = word(0) & Self.hasSystemFlag == 0 ? nil : word(1)
    }
}
