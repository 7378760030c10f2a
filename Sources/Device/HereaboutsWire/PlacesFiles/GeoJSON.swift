import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Where a file says that a place is. A point has no radius yet, and has not been checked.
package enum Shape: Equatable, Sendable {
    case point(Coordinate)
    case area(Area)
}

/// Reads places from GeoJSON (RFC 7946): points become circles, and polygons keep their shape.
package enum GeoJSON {
    /// - Parameter zone: For dates that give none.
    package static func places(in text: String, file: String, zone: TimeZone = .gmt, isLenient: Bool = false)
        throws(InputError) -> PlaceList
    {
        var parser = JSONParser(text.utf8)
        let root = try parser.document(file: file)
        let (features, lines) = (
            try features(in: root, file: file), parser.recordLines[root.elements == nil ? "features" : ""] ?? []
        )
        var names: [String: String] = [:]
        let rows = features.map { fields(of: $0, names: &names) }
        let dates = rows.lazy.flatMap { row in PlaceField.dates.compactMap { row[$0] } }
        var collector = StoryCollector(timestamps: TimestampParser(samples: dates), zone: zone, isLenient: isLenient)
        for (position, (feature, fields)) in zip(features, rows).enumerated() {
            let line = lines.indices.contains(position) ? lines[position] : 1
            let name = "feature \(position + 1)"
            do {
                guard case .object = feature else { throw FieldError("it is not an object") }
                let geometry = feature["geometry"] ?? feature
                let areas = try shapes(of: geometry).map { shape in
                    switch shape {
                    case .point(let center): try StoryReader.circle(at: center, fields)
                    case .area(let area): area
                    }
                }
                guard let first = areas.first else {
                    collector.warn([
                        InputError(file: file, row: line, "\(name) was left out: it has no point or polygon")
                    ])
                    continue
                }
                let id = collector.id(of: first, fields, or: "feature-\(position + 1)")
                for (part, area) in areas.enumerated() {
                    var fields = fields
                    if part > 0 {
                        fields[.story] = fields[.story] ?? id
                        fields[.id] = "\(id)#\(part + 1)"
                    }
                    try collector.add(area, fields, defaultID: id, row: line)
                }
            } catch {
                try collector.reject(InputError(file: file, row: line, "\(name): \(error)"), fields)
            }
        }
        return collector.list
    }

    /// A feature that ``places(in:file:isLenient:)`` reads back as this place.
    package static func feature(_ place: Place, of story: Story) -> JSONValue {
        let (bounds, isCircle) = (place.area.bounds, place.area.polygons.isEmpty)
        let geometry: JSONValue = [
            "type": isCircle ? "Point" : "MultiPolygon",
            "coordinates": isCircle ? position(of: bounds.center) : coordinates(of: place.area),
        ]
        let own: JSONValue = [
            "id": place.id, "story": story.id, "radius": isCircle ? bounds.radiusMeters : nil, "title": place.title,
            "blurb": place.blurb,
            "image": place.image?.absoluteString, "dwell": place.dwell?.seconds,
        ]
        return ["type": "Feature", "id": place.id, "geometry": geometry, "properties": story.head + own]
    }

    static func coordinates(of area: Area) -> JSONValue {
        area.polygons.map { ([$0.outline] + $0.holes).map { ($0 + $0.prefix(1)).map(position(of:)) } }.json
    }

    static func multipolygon(_ coordinates: JSONValue?) throws -> Area { try Area(list(coordinates).map(polygon)) }

    private static func position(of point: Coordinate) -> JSONValue { [point.longitude, point.latitude].json }

    package static func features(in root: JSONValue, file: String) throws(InputError) -> [JSONValue] {
        if let system = root["crs"]?["properties"]?["name"]?.text,
            !["CRS84", "4326", "4269", "4258"].contains(where: system.uppercased().hasSuffix)
        {
            throw InputError(file: file, "its coordinates are in \(system.quoted). Export it as WGS 84 (EPSG:4326)")
        }
        if let features = root["features"]?.elements ?? root.elements { return features }
        guard root["geometry"] != nil || root["coordinates"] != nil || root["geometries"] != nil else {
            throw InputError(file: file, "this is JSON but not GeoJSON: it has no \"features\" array")
        }
        return [root]
    }

    /// `names` remembers the normalised form of each key, since every feature repeats them.
    private static func fields(of feature: JSONValue, names: inout [String: String]) -> StoryCollector.Fields {
        var properties: [String: String] = [:]
        if case .object(let members) = feature["properties"] {
            for (key, value) in members.sorted(by: { $0.key < $1.key }) {
                let name = names[key] ?? key.fieldName
                names[key] = name
                // An object is kept as JSON, so that one in the place of a date is an error and not a blank.
                if value != .null, case let text = value.text ?? value.line, !text.isEmpty { properties[name] = text }
            }
        }
        if let id = feature["id"]?.text, !id.isEmpty { properties["id"] = properties["id"] ?? id }
        var fields = StoryCollector.Fields()
        for field in PlaceField.ofStory { fields[field] = field.names.lazy.compactMap { properties[$0] }.first }
        return fields
    }

    /// None for lines.
    package static func shapes(of geometry: JSONValue) throws -> [Shape] {
        let coordinates = geometry["coordinates"]
        switch geometry["type"]?.text?.lowercased() {
        case "point": return [.point(try position(coordinates))]
        case "multipoint": return try list(coordinates).map { .point(try position($0)) }
        case "polygon": return [.area(Area(try polygon(coordinates)))]
        case "multipolygon": return [.area(try multipolygon(coordinates))]
        case "geometrycollection": return try list(geometry["geometries"]).flatMap(shapes)
        case "linestring", "multilinestring", "feature": return []
        case let type?: throw FieldError("\(type.quoted) is not a type of geometry")
        case nil: throw FieldError("it has no geometry with a \"type\"")
        }
    }

    private static func polygon(_ value: JSONValue?) throws -> GeoPolygon {
        let rings = try list(value).map { try list($0).map(position) }
        return try GeoPolygon(outline: rings.first ?? [], holes: Array(rings.dropFirst()))
    }

    private static func list(_ value: JSONValue?) throws -> [JSONValue] {
        guard let elements = value?.elements else {
            throw FieldError("\"coordinates\" is missing, or not nested as its type requires")
        }
        return elements
    }

    private static func position(_ value: JSONValue?) throws -> Coordinate {
        let numbers = try list(value).prefix(2).compactMap { element -> Double? in
            switch element {
            case .number(let number): number
            case .string(let text): Numeral.parse(text.trimmed)
            default: nil
            }
        }
        guard numbers.count == 2 else { throw FieldError("a position must be two numbers: [longitude, latitude]") }
        return Coordinate(latitude: numbers[1], longitude: numbers[0])
    }
}
