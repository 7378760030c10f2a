import HereaboutsText
import HereaboutsWire

// One record of JSON, or one feature of GeoJSON, as a row.
extension Records {
    /// - Parameter system: What its coordinates are in, unless that is degrees.
    mutating func add(feature: JSONValue, line: Int, layer: String?, system: String?) {
        guard case .object = feature else {
            return add(line: line, [], geometry: .broken("record \(rows.count + 1) is not an object"))
        }
        let id = [(name: "id", text: feature["id"]?.text)]
        let cells =
            feature["properties"].map { $0.cells + id } ?? (feature["type"]?.text == "Feature" ? id : feature.cells)
        add(
            line: line, cells + [("layer", layer)], geometry: feature.firstGeometry.map { Geometry($0, system: system) }
        )
    }
}

extension Records.Geometry {
    init(_ geometry: JSONValue, system: String?) {
        self =
            system.map { .foreign(geometry.line, system: $0) }
            ?? Self { try GeoJSON.shapes(of: geometry.unwrappingPolygons) }
    }
}

extension JSONValue {
    /// Under these names, web maps mostly have the latitude first.
    static let latitudeFirstNames: Set = ["location", "position", "coords", "gps"]

    /// An object's members as cells. Nested ones get names such as `location.lat`.
    var cells: [(name: String, text: String?)] { cells(prefix: "", depth: 0) }

    /// A record's geometry may be under any name.
    var firstGeometry: JSONValue? {
        guard case .object(let members) = self else { return nil }
        if let geometry = self["geometry"], geometry.isGeometry { return geometry }
        return ([self] + members.sorted { $0.key < $1.key }.map(\.value)).first(where: \.isGeometry)
    }

    private var isGeometry: Bool {
        guard let type = self["type"]?.text?.lowercased(), self["coordinates"] != nil || self["geometries"] != nil
        else { return false }
        return ["point", "polygon", "linestring", "geometrycollection"].contains(where: type.hasSuffix)
    }

    /// A polygon that was drawn after a pan round the world, moved back by whole turns.
    var unwrappingPolygons: JSONValue {
        guard self["type"]?.text?.lowercased().hasSuffix("polygon") == true, let coordinates = self["coordinates"]
        else { return self }
        guard let longitude = firstPosition?.x, Position.isWrapped(longitude) else { return self }
        return self + ["coordinates": coordinates.mappingPositions { SIMD2(Position.unwrapped($0.x), $0.y) }]
    }

    /// Of a geometry.
    var swappingAxes: JSONValue { self + ["coordinates": self["coordinates"]?.mappingPositions { SIMD2($0.y, $0.x) }] }

    /// Of a geometry.
    var firstPosition: SIMD2<Double>? {
        var list = self["coordinates"]
        while let inner = list?.elements?.first, inner.elements != nil { list = inner }
        return list?.position
    }

    private var position: SIMD2<Double>? {
        guard let elements, elements.count >= 2, case .number(let x) = elements[0], case .number(let y) = elements[1]
        else { return nil }
        return SIMD2(x, y)
    }

    private func mappingPositions(_ transform: (SIMD2<Double>) -> SIMD2<Double>) -> JSONValue {
        if let moved = position.map(transform) { return [moved.x, moved.y].json }
        return elements.map { .array($0.map { $0.mappingPositions(transform) }) } ?? self
    }

    private func cells(prefix: String, depth: Int) -> [(name: String, text: String?)] {
        guard case .object(let members) = self else { return [] }
        return members.sorted { $0.key < $1.key }.flatMap { key, member -> [(name: String, text: String?)] in
            guard case .object = member else { return [(prefix + key, member.cellText(named: key))] }
            // An object in the place of a date must be an error, and not a blank.
            if PlaceField.dates.contains(where: { $0.names.contains(key.fieldName) }) {
                return [(prefix + key, member.line)]
            }
            return depth < 2 && !member.isGeometry ? member.cells(prefix: "\(prefix)\(key).", depth: depth + 1) : []
        }
    }

    private func cellText(named key: String) -> String? {
        guard let elements else { return text }
        // Systems list a story's categories as objects.
        let names = elements.compactMap { ($0["name"] ?? $0["title"] ?? $0["text"])?.text }
        if !names.isEmpty { return names.joined(separator: ";") }
        guard elements.count == 2, case .number(let first) = elements[0], case .number(let second) = elements[1] else {
            return text
        }
        // The brackets say that the longitude is first.
        return Self.latitudeFirstNames.contains(key.fieldName) ? "\(first), \(second)" : "[\(first), \(second)]"
    }
}
