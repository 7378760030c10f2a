import HereaboutsText

// Finds and adjusts GeoJSON geometries, before `GeoJSON.shapes(of:)` or the conversion program GDAL reads them.
//
// A position is an x, which is the longitude or easting, and a y, which is the latitude or northing.
extension JSONValue {
    /// Every type of geometry ends with one of these, as "MultiPoint" does.
    private static let geometryTypeSuffixes = ["point", "polygon", "linestring", "geometrycollection"]

    /// Whether the value is a GeoJSON geometry.
    var isGeometry: Bool {
        guard let type = self["type"]?.text?.lowercased() else { return false }
        guard self["coordinates"] != nil || self["geometries"] != nil else { return false }
        return Self.geometryTypeSuffixes.contains(where: type.hasSuffix)
    }

    /// An object's geometry: its member "geometry", or the object itself, or else a member of any other name.
    var firstGeometry: JSONValue? {
        guard case .object(let members) = self else { return nil }
        if let geometry = self["geometry"], geometry.isGeometry { return geometry }
        if isGeometry { return self }
        // A dictionary has no fixed order, so sorting makes the same member win on every run.
        let sortedMembers = members.sorted { $0.key < $1.key }
        return sortedMembers.first(where: \.value.isGeometry)?.value
    }

    /// A geometry's first position, however deep in lists it is. Nil for a GeometryCollection, which has no coordinates
    /// of its own.
    var firstPosition: SIMD2<Double>? {
        var list = self["coordinates"]
        while let inner = list?.elements?.first, inner.elements != nil {
            list = inner
        }
        return list?.position
    }

    /// The geometry with its longitudes brought back into range, if it is a polygon that starts beyond 180°. A web map
    /// gives such polygons after a pan round the world. Any other geometry is returned as it is. ``Location`` unwraps a
    /// lone point itself, and marks it as unwrapped. That lets the point be checked against the other places.
    var unwrappingPolygons: JSONValue {
        guard self["type"]?.text?.lowercased().hasSuffix("polygon") == true else { return self }
        guard let longitude = firstPosition?.x, Degrees.isWrapped(longitude: longitude) else { return self }
        return replacingPositions { SIMD2(Degrees.unwrapped(longitude: $0.x), $0.y) }
    }

    /// The geometry with the x and the y of each position exchanged.
    var swappingAxes: JSONValue {
        replacingPositions { SIMD2($0.y, $0.x) }
    }

    /// Nil unless the value is a list that starts with two numbers.
    private var position: SIMD2<Double>? {
        guard let elements, elements.count >= 2 else { return nil }
        guard case .number(let x) = elements[0], case .number(let y) = elements[1] else { return nil }
        return SIMD2(x, y)
    }

    /// Transforms the coordinates of a geometry, and keeps its other members.
    private func replacingPositions(_ transform: (SIMD2<Double>) -> SIMD2<Double>) -> JSONValue {
        // `+` merges two objects, and a member on the right replaces one on the left.
        self + ["coordinates": self["coordinates"]?.mappingPositions(transform)]
    }

    /// Transforms one position, or all of those in nested lists. Any height after the x and the y is dropped.
    private func mappingPositions(_ transform: (SIMD2<Double>) -> SIMD2<Double>) -> JSONValue {
        if let position {
            let moved = transform(position)
            return [moved.x, moved.y].json
        }
        guard let elements else { return self }
        return .array(elements.map { $0.mappingPositions(transform) })
    }
}
