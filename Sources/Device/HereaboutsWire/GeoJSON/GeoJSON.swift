import HereaboutsGeo
import HereaboutsText

/// Reads and writes GeoJSON (RFC 7946).
///
/// This file finds a document's features and reads their geometries. `GeoJSON+Places.swift` builds on it to read a
/// whole file as stories, and `GeoJSON+Writing.swift` goes the other way.
package enum GeoJSON {
    /// The endings of the names of the coordinate systems that can be read as WGS 84, which GPS uses. A whole name is
    /// like "urn:ogc:def:crs:EPSG::4326". CRS84 and 4326 are WGS 84 itself. The other two are close enough to it: 4269
    /// is North America's NAD 83, and 4258 is Europe's ETRS 89.
    private static let acceptedCoordinateSystems = ["CRS84", "4326", "4269", "4258"]

    // MARK: - Features

    /// The features of a document, which may be a FeatureCollection, a bare array, one feature or one geometry.
    ///
    /// - Throws: If the document is none of those, or says that its coordinates are not longitudes and latitudes.
    package static func features(in root: JSONValue, file: String) throws(InputError) -> [JSONValue] {
        try checkCoordinateSystem(of: root, file: file)
        if let features = root["features"]?.elements ?? root.elements { return features }

        let isOneFeatureOrGeometry = ["geometry", "coordinates", "geometries"].contains { root[$0] != nil }
        guard isOneFeatureOrGeometry else {
            throw InputError(file: file, "this is JSON but not GeoJSON: it has no \"features\" array")
        }
        return [root]
    }

    /// GeoJSON from before the RFC may name a coordinate system in its member `crs`.
    private static func checkCoordinateSystem(of root: JSONValue, file: String) throws(InputError) {
        guard let name = root["crs"]?["properties"]?["name"]?.text else { return }
        guard acceptedCoordinateSystems.contains(where: name.uppercased().hasSuffix) else {
            throw InputError(file: file, "its coordinates are in \(name.quoted). Export it as WGS 84 (EPSG:4326)")
        }
    }

    // MARK: - Geometries

    /// The points and areas of a geometry. There are none for a line, or for a feature whose geometry is null.
    package static func shapes(of geometry: JSONValue) throws -> [Shape] {
        guard let type = geometry["type"]?.text?.lowercased() else {
            throw FieldError("it has no geometry with a \"type\"")
        }
        let coordinates = geometry["coordinates"]
        switch type {
        case "point":
            return [.point(try position(coordinates))]
        case "multipoint":
            return try elements(of: coordinates).map { .point(try position($0)) }
        case "polygon":
            return [.area(Area(try polygon(coordinates)))]
        case "multipolygon":
            return [.area(try multiPolygon(coordinates))]
        case "geometrycollection":
            return try elements(of: geometry["geometries"]).flatMap(shapes)
        // A line covers no ground. "feature" is among these types because, when a feature's geometry is null, callers
        // pass the feature itself in its place.
        case "linestring", "multilinestring", "feature":
            return []
        default:
            throw FieldError("\(type.quoted) is not a type of geometry")
        }
    }

    /// Reads the coordinates of a MultiPolygon, which are a list of polygons.
    static func multiPolygon(_ coordinates: JSONValue?) throws -> Area {
        try Area(elements(of: coordinates).map(polygon))
    }

    /// Reads a list of rings. The first is the outline, and the rest are holes.
    private static func polygon(_ coordinates: JSONValue?) throws -> GeoPolygon {
        let rings = try elements(of: coordinates).map { ring in
            try elements(of: ring).map(position)
        }
        return try GeoPolygon(outline: rings.first ?? [], holes: Array(rings.dropFirst()))
    }

    /// Reads `[longitude, latitude]`, and ignores any altitude after them.
    private static func position(_ coordinates: JSONValue?) throws -> Coordinate {
        let values = try elements(of: coordinates)
        guard values.count >= 2, let longitude = number(values[0]), let latitude = number(values[1]) else {
            throw FieldError("a position must be two numbers: [longitude, latitude]")
        }
        return Coordinate(latitude: latitude, longitude: longitude)
    }

    /// Reads a number, even if it is written in quotes.
    private static func number(_ value: JSONValue) -> Double? {
        switch value {
        case .number(let number): number
        case .string(let text): Numeral.parse(text.trimmed)
        default: nil
        }
    }

    private static func elements(of array: JSONValue?) throws -> [JSONValue] {
        guard let elements = array?.elements else {
            throw FieldError("\"coordinates\" is missing, or not nested as its type requires")
        }
        return elements
    }
}
