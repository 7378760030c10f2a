import HereaboutsText

/// Reads items from the API of Omeka S, a publishing system for museums and archives, with the positions that its
/// Mapping module adds.
struct OmekaS: PostFormat {
    static let format = FileFormat.omekaS

    static func items(in root: JSONValue) -> [JSONValue]? {
        // The document may be one item or a list of them. An item is recognised by its id. Omeka S starts the names of
        // its own members with "o:".
        root.posts { $0["o:id"] != nil }
    }

    /// Each item is complete by itself, so nothing is kept from the rest of the document.
    init(root: JSONValue) {}

    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["o:id"]?.text
        post.title = Self.title(of: item)
        // A post has one blurb: the first public abstract, or else the first public description.
        post.blurb = ["dcterms:abstract", "dcterms:description"].flatMap { Self.publicValues(of: $0, in: item) }.first
        let descriptions = Self.publicMarkup(of: "dcterms:description", in: item)
        post.body = ArticleBody(html: descriptions.compactMap(\.text).joined(separator: "\n"))
        post.image = item["thumbnail_display_urls"]?["large"]?.text
        post.publicationDateText = item["o:created"]?["@value"]?.text
        post.categories = Self.publicValues(of: "dcterms:subject", in: item)

        // The Mapping module's older releases have markers, and its newer ones have features.
        let markers = item["o-module-mapping:marker"]?.elements ?? []
        let features = item["o-module-mapping:feature"]?.elements ?? []
        let geometries = markers.compactMap(Self.geoJSON(ofMarker:)) + features.compactMap(Self.geoJSON(ofFeature:))
        if !geometries.isEmpty {
            post.geometry = Records.Geometry(geoJSON: ["type": "GeometryCollection", "geometries": geometries])
        }
        if item["o:is_public"] == .bool(false) { post.restriction = .unpublished }
        return post
    }

    /// The values of "dcterms:title" each say whether they are private. "o:title" does not, and could reveal a private
    /// title, so it is used only if the item has no "dcterms:title".
    private static func title(of item: JSONValue) -> String? {
        guard item["dcterms:title"] != nil else { return item["o:title"]?.nonEmptyText }
        return publicValues(of: "dcterms:title", in: item).first
    }

    private static func publicValues(of property: String, in item: JSONValue) -> [String] {
        publicMarkup(of: property, in: item).compactMap(\.textFromHTML)
    }

    /// A property may have several values, each of which can be private by itself. A value's text is under "@value".
    private static func publicMarkup(of property: String, in item: JSONValue) -> [JSONValue] {
        let values = (item[property]?.elements ?? []).filter { $0["is_public"] != .bool(false) }
        return values.compactMap { $0["@value"] }
    }

    private static func geoJSON(ofMarker marker: JSONValue) -> JSONValue? {
        guard let latitude = marker["o-module-mapping:lat"], let longitude = marker["o-module-mapping:lng"] else {
            return nil
        }
        return ["type": "Point", "coordinates": [longitude, latitude]]
    }

    private static func geoJSON(ofFeature feature: JSONValue) -> JSONValue? {
        guard let coordinates = feature["o-module-mapping:geography-coordinates"] else { return nil }
        return ["type": feature["o-module-mapping:geography-type"], "coordinates": coordinates]
    }
}
