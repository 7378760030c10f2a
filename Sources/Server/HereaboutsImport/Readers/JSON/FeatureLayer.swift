import HereaboutsText

/// One list of GeoJSON's or ArcGIS's features, for ``FeatureCollections`` to read. A saved map may have several.
struct FeatureLayer {
    /// How many levels of nested objects and lists are searched for layers. A saved map may keep its layers in groups,
    /// several levels down.
    private static let deepestSearch = 6
    /// A longer list is taken to hold records and not layers, and is not searched.
    private static let mostLayersInList = 200
    /// An object with one of these members is a single feature or geometry.
    private static let geometryMemberNames = ["geometry", "coordinates", "geometries"]

    /// Nil if the layer is the whole document, or has no name.
    let name: String?
    let features: [JSONValue]
    /// The object that has the features, and says what is common to them.
    private let collection: JSONValue

    var isArcGIS: Bool { ArcGIS.recognizes(collection) }

    /// Whether the layer has a web address in place of its features, as a layer from the online map editor uMap can.
    var isFetchedFromElsewhere: Bool {
        // `JSONValue`'s subscript ignores case when the key is in lower case, so this finds uMap's "remoteData".
        Self.uMapSettings(of: collection)?["remotedata"]?["url"]?.nonEmptyText != nil
    }

    /// The coordinate system that the layer states, as the conversion program GDAL takes it. Nil if it states none, or
    /// plain degrees.
    func systemToConvert() throws(FieldError) -> String? {
        if isArcGIS { return try ArcGIS.systemToConvert(of: collection) }
        let properties = collection["crs"]?["properties"]
        guard let name = (properties?["name"] ?? properties?["code"])?.text else { return nil }
        return try CoordinateSystem.codeToConvert(from: name)
    }

    /// The layers of a document. A document that is one feature or geometry gives a layer of just that.
    static func all(in root: JSONValue) -> [FeatureLayer] {
        let layers = search(root, key: nil, depth: 0)
        guard layers.isEmpty else { return layers }
        guard geometryMemberNames.contains(where: { root[$0] != nil }) else { return [] }

        // If the document does not call itself a Feature, and also has a plain list of places, its own geometry is
        // taken to be only the map's centre. Giving no layers leaves that list to ``PlainJSON``.
        let isFeature = root["type"]?.text == "Feature"
        if !isFeature, RecordList.all(in: root).contains(where: \.hasPositions) { return [] }
        return [FeatureLayer(name: nil, features: [root], collection: root)]
    }

    /// - Parameter key: The name under which the value stands in its object. Nil in a list, and for the root.
    private static func search(_ value: JSONValue, key: String?, depth: Int) -> [FeatureLayer] {
        guard depth <= deepestSearch else { return [] }
        if let elements = value.elements {
            guard elements.count <= mostLayersInList else { return [] }
            return elements.flatMap { search($0, key: nil, depth: depth + 1) }
        }
        guard case .object(let members) = value else { return [] }

        // Layers are sought in every member but the list of features, whose name may be in any case. Members have no
        // order, so they are sorted to give the layers in the same order every time.
        let otherMembers = members.filter { $0.key.lowercased() != "features" }.sorted { $0.key < $1.key }
        let innerLayers = otherMembers.flatMap { search($0.value, key: $0.key, depth: depth + 1) }
        guard let layer = layer(in: value, key: key, isRoot: depth == 0) else { return innerLayers }
        return [layer] + innerLayers
    }

    /// Nil unless the object is itself a collection of features.
    private static func layer(in object: JSONValue, key: String?, isRoot: Bool) -> FeatureLayer? {
        guard let features = object["features"]?.elements else { return nil }
        if isRoot { return FeatureLayer(name: nil, features: features, collection: object) }

        // An ordinary record may have a list called "features" too, such as a café's amenities. So below the root, the
        // object must show that it is a collection.
        guard object["type"]?.text == "FeatureCollection" || ArcGIS.recognizes(object) else { return nil }
        let name = uMapSettings(of: object)?["name"] ?? object["name"]
        return FeatureLayer(name: name?.text ?? key, features: features, collection: object)
    }

    /// Each release of uMap has had its own name for a layer's settings.
    private static func uMapSettings(of layer: JSONValue) -> JSONValue? {
        layer["_umap_options"] ?? layer["_storage"] ?? layer["properties"]
    }
}
