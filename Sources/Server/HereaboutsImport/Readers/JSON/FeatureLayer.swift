import HereaboutsText

/// A list of GeoJSON's or ArcGIS's features. A document may have several, as a map that was saved whole does.
struct FeatureLayer {
    /// A saved map has its layers in groups, inside a list or two.
    private static let deepestSearch = 6
    /// A longer list is one of records, and not of layers.
    private static let mostLayersInList = 200

    let name: String?
    let features: [JSONValue]
    /// The object that has the features.
    private let holder: JSONValue

    var isArcGIS: Bool { ArcGIS.recognizes(holder) }

    /// uMap can keep a layer's address in place of its features.
    var isFetchedFromElsewhere: Bool { Self.settings(of: holder)?["remotedata"]?["url"]?.filledText != nil }

    /// Nil if it is degrees, or not stated.
    var system: String? {
        get throws(FieldError) {
            if isArcGIS { return try ArcGIS.system(of: holder) }
            let properties = holder["crs"]?["properties"]
            guard let name = (properties?["name"] ?? properties?["code"])?.text else { return nil }
            return try Reprojection.system(named: name)
        }
    }

    static func all(in root: JSONValue) -> [FeatureLayer] {
        let layers = search(root, key: nil, depth: 0)
        guard layers.isEmpty, ["geometry", "coordinates", "geometries"].contains(where: { root[$0] != nil }) else {
            return layers
        }
        // Beside a list of places, a geometry is only the map's centre.
        let isMap = root["type"]?.text != "Feature" && RecordList.all(in: root).contains(where: \.hasPositions)
        return isMap ? [] : [FeatureLayer(name: nil, features: [root], holder: root)]
    }

    private static func search(_ value: JSONValue, key: String?, depth: Int) -> [FeatureLayer] {
        guard depth <= deepestSearch else { return [] }
        if let elements = value.elements {
            return elements.count > mostLayersInList ? [] : elements.flatMap { search($0, key: nil, depth: depth + 1) }
        }
        guard case .object(let members) = value else { return [] }
        let others = members.filter { $0.key.lowercased() != "features" }.sorted { $0.key < $1.key }
        let inner = others.flatMap { search($0.value, key: $0.key, depth: depth + 1) }
        guard let features = value["features"]?.elements else { return inner }
        // A record may have a list of this name too, such as a café's amenities.
        let isCollection = depth == 0 || value["type"]?.text == "FeatureCollection" || ArcGIS.recognizes(value)
        guard isCollection else { return inner }
        let name = depth == 0 ? nil : (settings(of: value)?["name"] ?? value["name"])?.text ?? key
        return [FeatureLayer(name: name, features: features, holder: value)] + inner
    }

    /// Each release of uMap has had its own name for these.
    private static func settings(of layer: JSONValue) -> JSONValue? {
        layer["_umap_options"] ?? layer["_storage"] ?? layer["properties"]
    }
}
