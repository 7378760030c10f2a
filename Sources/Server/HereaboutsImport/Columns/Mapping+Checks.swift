import HereaboutsFormats
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

// Second looks at a mapping, for columns whose names are right and whose contents say something else.
extension Mapping {
    /// Two positions that differ by less than this are one, rounded two ways.
    private static let sameSpotMeters = 100.0
    private static let comparedRows = 200
    /// GIS programs and databases write the longitude first in columns whose names have these.
    private static let geometryWords = ["geom", "shape", "centroid"]
    /// Hardly any story is further south, and the Americas come out there when they are read the wrong way round.
    private static let antarcticLatitude = -60.0
    /// With a smaller share, a repeated id is a slip in that row, which is rejected by itself.
    private static let leastShareOfRepeats = 0.2
    private static let otherIDNames = ["objectid", "globalid", "fid", "uuid", "guid", "recordid", "cartodbid"]

    /// Programs that write a pair in brackets, as JSON and R do, mostly put the longitude first. A name can say otherwise.
    mutating func findOrderOfPairs(in records: Records, _ samples: [[String]]) {
        let names = records.columns
        guard let column = self[.position] else { return }
        if let axis = ColumnNames.firstAxis(in: names[column]) {
            isLongitudeFirst = axis == .longitude
            return
        }
        // People and Socrata write the latitude first in round brackets, and GIS programs do not.
        let name = names[column].fieldName
        let isFromGIS = Self.geometryWords.contains(where: name.contains) || name == "point"
        let pairs = samples[column].filter { Position.isProgramsList($0) || isFromGIS }.compactMap(
            Position.numbers(inPair:))
        guard !pairs.isEmpty else {
            let bracketed = samples[column].filter { $0.hasPrefix("(") }.compactMap(Position.numbers(inPair:))
            if !bracketed.isEmpty, bracketed.allSatisfy({ (Self.antarcticLatitude...90).contains($0.second) }) {
                guesses.append("\(names[column].quoted) was read as latitude, then longitude. Check that on the map")
            }
            return
        }
        let canBeLatitude = { (number: Double) in (Self.antarcticLatitude...90).contains(number) }
        isLongitudeFirst = 2 * pairs.count { canBeLatitude($0.second) } >= pairs.count
        // In JSON, GeoJSON's word leaves no doubt.
        let isGeoJSON = records.format == "JSON" && names[column].fieldName.hasSuffix("coordinates")
        if isLongitudeFirst, pairs.allSatisfy({ canBeLatitude($0.first) }), !isGeoJSON {
            guesses.append("\(names[column].quoted) was read as longitude, then latitude. Check that on the map")
        }
    }

    /// Names a second position that rows have, if it says something else than the one that is used.
    mutating func noteUnusedPositions(
        in records: Records, named: [(column: Int, field: PlaceField)], _ samples: [[String]]
    ) {
        let unused = { [self] (axis: PlaceField) in
            named.first {
                $0.field == axis && field(of: $0.column) == nil
                    && samples[$0.column].compactMap(Numeral.parse).contains { abs($0) <= 180 }
            }?.column
        }
        let pairs = [[self[.latitude], self[.longitude]], [unused(.latitude), unused(.longitude)]]
            .map { $0.compactMap { $0 } }.filter { $0.count == 2 }
        let otherCells = records.columns.indices.filter { column in
            let isFree = field(of: column) == nil && ColumnNames.field(named: records.columns[column]) != nil
            return isFree && samples[column].first.map(ColumnContent.isPosition) == true
        }
        // Each is one column or two, in the order in which an import prefers them.
        let sources =
            pairs.prefix(self[.latitude] == nil ? 0 : 1) + (self[.position].map { [[$0]] } ?? [])
            + pairs.dropFirst(self[.latitude] == nil ? 0 : 1) + otherCells.map { [$0] }
        let name = { (columns: [Int]) in columns.map { records.columns[$0].quoted }.joined(separator: " and ") }
        for row in records.rows.prefix(Self.comparedRows) {
            var positions = sources.compactMap { columns in
                Self.circle(in: columns.map { row.cells[$0] }).map { (name: name(columns), circle: $0) }
            }
            if case .shapes(let shapes) = row.geometry, shapes.count == 1 {
                positions.insert(("its geometry", shapes[0].bounds), at: 0)
            }
            guard let used = positions.first,
                let other = positions.dropFirst().first(where: { !Self.agree(used.circle, $0.circle) })
            else { continue }
            return guesses.append(
                "the position in \(other.name) was left out, and differs from that in \(used.name), which was used")
        }
    }

    /// The position in a latitude's cell and a longitude's, or in one cell. Nil unless it is plainly in degrees.
    private static func circle(in cells: [String?]) -> GeoCircle? {
        let shape =
            cells.count == 2
            ? (try? Position.point(latitude: cells[0], longitude: cells[1])).map(Shape.point)
            : cells[0].flatMap { try? Position.shapes(in: $0).first }
        return shape.flatMap {
            $0.center.isValid && $0.center != Coordinate(latitude: 0, longitude: 0) ? $0.bounds : nil
        }
    }

    /// A pair in one cell may be either way round.
    private static func agree(_ first: GeoCircle, _ second: GeoCircle) -> Bool {
        let reach = first.radiusMeters + second.radiusMeters + sameSpotMeters
        return [second.center, second.center.swapped].contains { $0.isValid && first.center.distance(to: $0) <= reach }
    }

    /// Points out posts' own fields that may be positions, unless one has been chosen or no post needs it.
    func notesOnOwnFields(of records: Records) -> [String] {
        let names = records.customColumns.filter(ColumnNames.isAboutPosition).sorted()
        let isChosen = names.contains { records.columns.firstIndex(of: $0).flatMap(field(of:)) != nil }
        guard !names.isEmpty, !isChosen,
            records.rows.contains(where: {
                $0.restriction == nil && $0.geometry == nil && $0.cells[self[.latitude]] == nil
            })
        else { return [] }
        let list = names.map(\.quoted).joined(separator: ", ")
        return ["its posts have fields that may be positions: \(list). To use them, choose them as columns (--map)"]
    }

    /// A column called "Id" may number a kind of thing, or be 0 throughout. Then another identity is used.
    mutating func replaceRepeatingIDs(in records: Records) {
        guard let column = self[.id], self[.story] == nil, self[.post] == nil else { return }
        var titles: [String: String?] = [:]
        let clashes = records.rows.count { row in
            guard let id = row.cells[column] else { return false }
            let title = row.cells[self[.title]]
            return titles.updateValue(title, forKey: id).map { $0 != title } ?? false
        }
        // ArcGIS gives every new Shapefile a column of this name, and fills it with zeros.
        let isAllZero = records.rows.count > 1 && Array(titles.keys) == ["0"]
        let isOftenRepeated = clashes >= 2 && Double(clashes) >= Self.leastShareOfRepeats * Double(records.rows.count)
        guard isAllZero || isOftenRepeated else { return }
        self[.id] = records.columns.indices.first { other in
            Self.otherIDNames.contains(records.columns[other].fieldName)
                && Set(records.rows.compactMap { $0.cells[other] }).count == records.rows.count
        }
        let identity = self[.id].map { records.columns[$0].quoted } ?? "their titles and positions"
        guesses.append("its column \(records.columns[column].quoted) repeats, so rows are told apart by \(identity)")
    }
}
