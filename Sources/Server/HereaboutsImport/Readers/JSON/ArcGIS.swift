import HereaboutsText

/// Reads the features of ArcGIS's REST API for ``FeatureCollections``, by turning each geometry into GeoJSON.
enum ArcGIS {
    /// A geometry with one of these members is a curve or an envelope.
    private static let unsupportedMemberNames = ["curverings", "curvepaths", "xmin"]

    /// Whether an object is a collection of ArcGIS's features, which have "attributes" where GeoJSON's have
    /// "properties".
    static func recognizes(_ collection: JSONValue) -> Bool {
        collection["features"]?.elements?.first?["attributes"] != nil
    }

    /// The coordinate system that a collection states, as GDAL takes it. Nil if it states none, or plain degrees.
    static func systemToConvert(of collection: JSONValue) throws(FieldError) -> String? {
        let firstGeometry = collection["features"]?.elements?.first?["geometry"]
        guard let reference = collection["spatialreference"] ?? firstGeometry?["spatialreference"] else { return nil }
        if let code = (reference["latestwkid"] ?? reference["wkid"])?.text {
            return try CoordinateSystem.codeToConvert(from: code)
        }

        // A system with no code is defined in well-known text. GDAL would take any other text for a file's name.
        guard let definition = reference["wkt"]?.text else { return nil }
        let isDefinition = definition.hasPrefix("PROJCS[") || definition.hasPrefix("GEOGCS[")
        guard isDefinition, !GDAL.refersToOtherFiles(definition) else {
            throw FieldError("its spatial reference cannot be read. Export it as WGS 84 (outSR=4326)")
        }
        return definition.printable
    }

    /// - Parameter system: The coordinate system of the feature's geometry, or nil for degrees.
    static func addFeature(_ feature: JSONValue, line: Int, layer: String?, system: String?, to records: inout Records)
    {
        let cells = (feature["attributes"]?.cells ?? []) + [NamedCell("layer", layer)]
        let geometry = feature["geometry"] ?? .null

        // A point in degrees becomes two cells. So does a missing point, whose "NaN" then reads as a blank.
        if let x = geometry["x"], system == nil || x.text?.lowercased() == "nan" {
            let coordinateCells = [NamedCell("latitude", geometry["y"]?.text), NamedCell("longitude", x.text)]
            records.addRow(line: line, coordinateCells + cells)
            return
        }
        do {
            let converted = try geoJSON(of: geometry).map { Records.Geometry(geoJSON: $0, system: system) }
            records.addRow(line: line, cells, geometry: converted)
        } catch {
            records.addRow(line: line, cells, geometry: .unreadable(error.description))
        }
    }

    /// Nil if the geometry is missing or empty.
    private static func geoJSON(of geometry: JSONValue) throws(FieldError) -> JSONValue? {
        if let x = geometry["x"], let y = geometry["y"] { return ["type": "Point", "coordinates": [x, y]] }
        if let points = geometry["points"] { return ["type": "MultiPoint", "coordinates": points] }
        if let paths = geometry["paths"] { return ["type": "MultiLineString", "coordinates": paths] }
        if unsupportedMemberNames.contains(where: { geometry[$0] != nil }) {
            throw FieldError("it is a curve or an envelope, which is not read. Export the layer as GeoJSON")
        }
        guard let rings = geometry["rings"]?.elements else { return nil }
        let polygons = try ArcGISRing.polygons(of: rings.map(ArcGISRing.init))
        let coordinates = polygons.map { polygon in polygon.map(\.positions) }
        return ["type": "MultiPolygon", "coordinates": coordinates]
    }
}
