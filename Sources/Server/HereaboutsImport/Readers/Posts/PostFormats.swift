import Foundation
import HereaboutsText

/// The JSON in which one publishing system gives its posts.
protocol PostFormat {
    /// For people, such as "Ghost export".
    static var name: String { get }

    /// The posts in a document, which may be a single one. Nil if it is not this system's.
    static func items(in root: JSONValue) -> [JSONValue]?
    /// Makes a reader for the posts of one document.
    init(root: JSONValue)
    func post(_ item: JSONValue, line: Int) -> Post
}

enum PostFormats {
    private static var all: [any PostFormat.Type] {
        [WordPressJSON.self, Ghost.self, JSONFeed.self, ArcXP.self, OmekaClassic.self, OmekaS.self, Curatescape.self]
    }

    /// Nil unless the document is one system's posts.
    static func records(in root: JSONValue, file: String, lines: [String: [Int]]) -> Records? {
        for format in all {
            guard let items = format.items(in: root) else { continue }
            let reader = format.init(root: root)
            let rows = JSONRecords.rows(of: items, lines: lines.values.first { $0.count == items.count })
            var records = Records(file: file, format: format.name, arePosts: true)
            let posts = zip(items, rows).map { item, row in
                var post = reader.post(item, line: row)
                // A site may have added a position to its system's own fields.
                if post.latitude == nil, post.geometry == nil {
                    post.latitude = (item["latitude"] ?? item["lat"])?.text
                    post.longitude = (item["longitude"] ?? item["lon"] ?? item["lng"])?.text
                }
                return post
            }
            records.add(posts)
            return records
        }
        return nil
    }
}

extension JSONValue {
    /// The document as a list: itself if it is one, or its first member of these names, or else a list of itself alone.
    /// Nil unless the first item passes the test.
    func list(under names: [String] = [], whereFirst isItem: (JSONValue) -> Bool) -> [JSONValue]? {
        if isItem(self) { return [self] }
        let items = elements ?? names.lazy.compactMap { self[$0]?.elements }.first
        return items?.first.map(isItem) == true ? items : nil
    }

    /// Its text, unless that is blank.
    var filledText: String? { text.flatMap { $0.isEmpty ? nil : $0 } }

    /// Its HTML as an alert's text, unless that is blank.
    var plainText: String? { filledText.flatMap { HTML.text(of: $0).json.filledText } }
}

/// `/wp/v2/posts`, and WordPress.com's own API.
struct WordPressJSON: PostFormat {
    static let name = "WordPress posts"
    let root: JSONValue

    static func items(in root: JSONValue) -> [JSONValue]? {
        root.list(under: ["posts", "data"], whereFirst: WordPress.isPost)
    }

    func post(_ item: JSONValue, line: Int) -> Post { WordPress.post(item, line: line) }
}

/// JSON Feed 1 and 1.1. It has no standard for a position, but some feeds add GeoJSON under a name such as `_geo`.
struct JSONFeed: PostFormat {
    static let name = "JSON Feed"
    let root: JSONValue

    static func items(in root: JSONValue) -> [JSONValue]? {
        if root["version"]?.text?.contains("jsonfeed.org") == true { return root["items"]?.elements ?? [] }
        return root.list { $0["content_html"] != nil || $0["content_text"] != nil }
    }

    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.filledText
        // These are meant to be plain text, but feeds that a blog writes have its HTML in them.
        let plain = { (text: String) in HTML.isMarkup(text) ? HTML.text(of: text) : HTML.shortened(text, to: 300) }
        post.title = item["title"]?.filledText.map(plain)
        let text = (item["summary"]?.filledText ?? item["content_text"]?.filledText).map(plain)
        post.blurb = text ?? item["content_html"]?.plainText
        let site = (root["home_page_url"] ?? root["feed_url"])?.text.flatMap(URL.init(webAddress:))
        let absolute = { (address: String) in
            address.hasPrefix("/") ? URL(string: address, relativeTo: site)?.absoluteString : address
        }
        post.link = (item["url"] ?? item["external_url"])?.text.flatMap(absolute)
        post.image = (item["image"] ?? item["banner_image"])?.text.flatMap(absolute)
        post.publisher = root["items"] == nil ? nil : root["title"]?.text
        post.published = item["date_published"]?.text
        post.categories = item["tags"]?.elements?.compactMap(\.text) ?? []
        post.geometry = (item.firstGeometry ?? item["_geo"]?.firstGeometry).map { Records.Geometry($0, system: nil) }
        let place = item["_geo"] ?? item["_location"]
        post.latitude = (place?["latitude"] ?? place?["lat"])?.text
        post.longitude = (place?["longitude"] ?? place?["lon"] ?? place?["lng"])?.text
        return post
    }
}

/// Stories in Arc XP's ANS, alone or as the Content API lists them.
struct ArcXP: PostFormat {
    static let name = "Arc XP stories"
    let root: JSONValue

    static func items(in root: JSONValue) -> [JSONValue]? {
        root.list(under: ["content_elements", "stories"]) { $0["headlines"]?["basic"] != nil && $0["_id"] != nil }
    }

    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["_id"]?.text
        post.slug = item["slug"]?.text
        post.title = item["headlines"]?["basic"]?.plainText
        let firstParagraph = item["content_elements"]?.elements?.first { $0["type"]?.text == "text" }?["content"]
        post.blurb =
            [item["description"]?["basic"], item["subheadlines"]?["basic"], firstParagraph].lazy.compactMap {
                $0?.plainText
            }.first
        post.link = (item["canonical_url"] ?? item["website_url"])?.text
        post.image = (item["promo_items"]?["basic"] ?? item["promo_items"]?["lead_art"])?["url"]?.text
        post.published = (item["first_publish_date"] ?? item["display_date"] ?? item["publish_date"])?.text
        var terms = ["sections", "tags"].flatMap { item["taxonomy"]?[$0]?.elements ?? [] }
        if let section = item["taxonomy"]?["primary_section"] { terms.append(section) }
        if case .object(let sites)? = item["websites"] {
            terms += sites.sorted { $0.key < $1.key }.compactMap { $0.value["website_section"] }
        }
        post.categories = terms.compactMap { ($0["name"] ?? $0["text"])?.text }
        // A section's path, such as /news/crime/courts, names those above it.
        post.parentCategories = terms.compactMap { $0["path"]?.text }.flatMap {
            $0.split(separator: "/").dropLast().map(String.init)
        }
        post.latitude = item["geo"]?["latitude"]?.text
        post.longitude = item["geo"]?["longitude"]?.text
        // A town alone is a dateline, and no place.
        if let address = item["address"], address["street_address"]?.filledText != nil {
            post.address = ["street_address", "locality", "region"].compactMap { address[$0]?.filledText }.joined(
                separator: ", ")
        }
        if item["revision"]?["published"] == .bool(false) { post.restriction = .unpublished }
        return post
    }
}
