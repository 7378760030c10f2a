import HereaboutsText

/// Items from the API of Omeka Classic. It gives a position only as a reference, unless an export has filled that in.
struct OmekaClassic: PostFormat {
    static let name = "Omeka items"
    let root: JSONValue

    static func items(in root: JSONValue) -> [JSONValue]? { root.list(under: ["items"]) { $0["element_texts"] != nil } }

    func post(_ item: JSONValue, line: Int) -> Post {
        let texts = { (name: String) in
            (item["element_texts"]?.elements ?? []).filter { $0["element"]?["name"]?.text == name }.compactMap {
                $0["text"]?.plainText
            }
        }
        var post = Post(line: line)
        post.id = item["id"]?.text
        post.title = texts("Title").first
        post.blurb = ["Lede", "Subtitle", "Description", "Story"].flatMap(texts).first
        post.link = item["url"]?.text?.replacing("/api/items/", with: "/items/show/")
        post.published = item["added"]?.text
        post.categories = texts("Subject") + (item["tags"]?.elements ?? []).compactMap { $0["name"]?.text }
        let location = item["extended_resources"]?["geolocations"] ?? item["geolocation"]
        post.latitude = location?["latitude"]?.text
        post.longitude = location?["longitude"]?.text
        post.address = location?["address"]?.filledText ?? texts("Street Address").first
        if item["public"] == .bool(false) { post.restriction = .unpublished }
        return post
    }
}

/// Items from the API of Omeka S, with the positions of its Mapping module.
struct OmekaS: PostFormat {
    static let name = "Omeka S items"
    private static let mapping = "o-module-mapping:"
    let root: JSONValue

    static func items(in root: JSONValue) -> [JSONValue]? { root.list { $0["o:id"] != nil } }

    func post(_ item: JSONValue, line: Int) -> Post {
        // Each value can be private by itself.
        let values = { (term: String) in
            (item["dcterms:" + term]?.elements ?? []).filter { $0["is_public"] != .bool(false) }.compactMap {
                $0["@value"]?.plainText
            }
        }
        var post = Post(line: line)
        post.id = item["o:id"]?.text
        post.title = item["dcterms:title"] == nil ? item["o:title"]?.filledText : values("title").first
        post.blurb = ["abstract", "description"].flatMap(values).first
        post.image = item["thumbnail_display_urls"]?["large"]?.text
        post.published = item["o:created"]?["@value"]?.text
        post.categories = values("subject")
        let geometries = Self.geometries(of: item)
        if !geometries.isEmpty {
            post.geometry = Records.Geometry(["type": "GeometryCollection", "geometries": geometries], system: nil)
        }
        if item["o:is_public"] == .bool(false) { post.restriction = .unpublished }
        return post
    }

    /// The module's older releases have markers, and its newer ones features.
    private static func geometries(of item: JSONValue) -> [JSONValue] {
        let markers = (item[mapping + "marker"]?.elements ?? []).compactMap { marker -> JSONValue? in
            guard let latitude = marker[mapping + "lat"], let longitude = marker[mapping + "lng"] else { return nil }
            return ["type": "Point", "coordinates": [longitude, latitude]]
        }
        let features = (item[mapping + "feature"]?.elements ?? []).compactMap { feature -> JSONValue? in
            feature[mapping + "geography-coordinates"].map {
                ["type": feature[mapping + "geography-type"], "coordinates": $0]
            }
        }
        return markers + features
    }
}

/// Items from the mobile JSON of Curatescape, which is built on Omeka Classic. It gives no link and no date.
struct Curatescape: PostFormat {
    static let name = "Curatescape items"
    let root: JSONValue

    static func items(in root: JSONValue) -> [JSONValue]? {
        let isItem = { (item: JSONValue) in ["id", "title", "featured"].allSatisfy { item[$0] != nil } }
        // A tour has the same members as an item, and its items besides.
        if isItem(root), let stops = root["items"]?.elements { return stops }
        // Other lists have those three members too, but seldom a subtitle.
        guard root.elements == nil || root.elements?.first?["subtitle"] != nil else { return nil }
        return root.list(under: ["items"], whereFirst: isItem)
    }

    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.text
        post.title = item["title"]?.plainText
        post.blurb = ["lede", "subtitle", "description"].lazy.compactMap { item[$0]?.plainText }.first
        post.image = item["thumbnail"]?.filledText ?? item["fullsize"]?.filledText
        post.latitude = item["latitude"]?.text
        post.longitude = item["longitude"]?.text
        post.categories = ["subject", "tags"].flatMap { item[$0]?.elements ?? [] }.compactMap(\.plainText)
        post.address = item["address"]?.plainText
        return post
    }
}
