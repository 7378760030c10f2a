import HereaboutsText

/// Reads the JSON of ArcGIS's REST API, by turning each geometry into GeoJSON.
enum ArcGIS {
    private typealias Ring = [SIMD2<Double>]

    /// More would make matching holes to outlines slow, and are more than a place may have.
    private static let mostPoints = 20_000

    static func recognizes(_ root: JSONValue) -> Bool {
        root["features"]?.elements?.first?["attributes"] != nil
    }

    /// Nil if it is degrees, or not stated.
    static func system(of root: JSONValue) throws(FieldError) -> String? {
        let reference = root["spatialreference"] ?? root["features"]?.elements?.first?["geometry"]?["spatialreference"]
        if let code = (reference?["latestwkid"] ?? reference?["wkid"])?.text {
            return try Reprojection.system(named: code)
        }
        guard let definition = reference?["wkt"]?.text else { return nil }
        guard definition.hasPrefix("PROJCS[") || definition.hasPrefix("GEOGCS["), !GDAL.namesOtherFiles(definition)
        else {
            throw FieldError("its spatial reference cannot be read. Export it as WGS 84 (outSR=4326)")
        }
        return definition.printable
    }

    static func add(_ feature: JSONValue, line: Int, layer: String?, system: String?, to records: inout Records) {
        let cells = (feature["attributes"]?.cells ?? []) + [("layer", layer)]
        let geometry = feature["geometry"] ?? .null
        // A point with no position has null or "NaN".
        if geometry["x"] != nil, system == nil || geometry["x"]?.text?.lowercased() == "nan" {
            return records.add(
                line: line, [("latitude", geometry["y"]?.text), ("longitude", geometry["x"]?.text)] + cells)
        }
        do {
            records.add(
                line: line, cells, geometry: try geoJSON(of: geometry).map { Records.Geometry($0, system: system) })
        } catch {
            records.add(line: line, cells, geometry: .broken(error.description))
        }
    }

    private static func geoJSON(of geometry: JSONValue) throws(FieldError) -> JSONValue? {
        if let x = geometry["x"], let y = geometry["y"] { return ["type": "Point", "coordinates": [x, y]] }
        if let points = geometry["points"] { return ["type": "MultiPoint", "coordinates": points] }
        if let paths = geometry["paths"] { return ["type": "MultiLineString", "coordinates": paths] }
        if ["curverings", "curvepaths", "xmin"].contains(where: { geometry[$0] != nil }) {
            throw FieldError("it is a curve or an envelope, which is not read. Export the layer as GeoJSON")
        }
        guard let rings = geometry["rings"]?.elements else { return nil }
        let polygons = try polygons(of: rings.map(ring))
        return ["type": "MultiPolygon", "coordinates": polygons.map { $0.map { $0.map { [$0.x, $0.y] } } }]
    }

    private static func ring(_ json: JSONValue) throws(FieldError) -> Ring {
        try (json.elements ?? []).map { point throws(FieldError) in
            let numbers = point.elements?.prefix(2).compactMap { $0.text.flatMap(Numeral.parse) } ?? []
            guard numbers.count == 2 else { throw FieldError("a position must be two numbers: [x, y]") }
            return SIMD2(numbers[0], numbers[1])
        }
    }

    /// A clockwise ring is an outline, and an anticlockwise one is a hole in the smallest outline round it.
    private static func polygons(of rings: [Ring]) throws(FieldError) -> [[Ring]] {
        guard rings.joined().count <= mostPoints else {
            throw FieldError("its rings have more than \(mostPoints) points")
        }
        var polygons = rings.filter { signedArea(of: $0) < 0 }.sorted { signedArea(of: $0) > signedArea(of: $1) }.map {
            [$0]
        }
        // A file that was not written by ArcGIS may wind its outlines the other way. Then the largest come first.
        for ring in rings.filter({ signedArea(of: $0) >= 0 }).sorted(by: { signedArea(of: $0) > signedArea(of: $1) }) {
            if let holder = polygons.firstIndex(where: { polygon in ring.contains { contains($0, in: polygon[0]) } }) {
                polygons[holder].append(ring)
            } else {
                polygons.append([ring])
            }
        }
        return polygons
    }

    /// Negative if the ring is clockwise.
    private static func signedArea(of ring: Ring) -> Double {
        guard let origin = ring.first else { return 0 }
        let points = ring.map { $0 - origin }
        return zip(points, points.dropFirst()).reduce(0) { $0 + $1.0.x * $1.1.y - $1.1.x * $1.0.y } / 2
    }

    /// By counting the edges that a ray to the east crosses.
    private static func contains(_ point: SIMD2<Double>, in ring: Ring) -> Bool {
        let crossings = zip(ring, ring.dropFirst() + ring.prefix(1)).count { start, end in
            guard (start.y > point.y) != (end.y > point.y) else { return false }
            return point.x < start.x + (point.y - start.y) / (end.y - start.y) * (end.x - start.x)
        }
        return !crossings.isMultiple(of: 2)
    }
}
