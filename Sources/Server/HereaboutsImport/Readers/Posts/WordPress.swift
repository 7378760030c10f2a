import Foundation
import HereaboutsText

/// Reads WordPress's posts and their geodata, from an export or from the REST API.
package enum WordPress {
    /// The categories that an export lists before its posts.
    struct CategoryTree {
        /// It ends a walk round categories that are each other's parents.
        private static let deepest = 10

        private var namesBySlug: [String: String] = [:]
        private var parentSlugsByName: [String: String] = [:]

        mutating func add(_ category: XML.Element) {
            guard let name = category["cat_name"]?.text, let slug = category["category_nicename"]?.text else { return }
            namesBySlug[slug] = name
            parentSlugsByName[name] = category["category_parent"]?.text
        }

        func ancestors(of name: String) -> [String] {
            let parent = { (name: String) in parentSlugsByName[name].map { namesBySlug[$0] ?? $0 } }
            return Array(sequence(first: name, next: parent).dropFirst().prefix(Self.deepest))
        }
    }

    /// An export also holds menus, templates and the like.
    static func isArticle(_ type: String) -> Bool {
        ![
            "attachment", "revision", "nav_menu_item", "custom_css", "customize_changeset", "oembed_cache",
            "user_request", "feedback",
        ].contains(type)
            && !type.hasPrefix("wp_") && !type.hasPrefix("acf-")
    }

    /// - Parameter plain: The item as any feed would have it.
    static func post(_ item: XML.Element, from plain: Post) -> Post {
        let meta = Dictionary(item.all("postmeta").map { ($0["meta_key"]?.text ?? "", $0["meta_value"]?.text ?? "") }) {
            first, _ in first
        }
        var post = plain
        (post.id, post.slug, post.imageID) = (
            item["post_id"]?.text ?? post.id, item["post_name"]?.text, meta["_thumbnail_id"]
        )
        if let time = item["post_date_gmt"]?.text, !time.hasPrefix("0000") { post.published = time + "Z" }
        post.locate(by: { meta[$0] })
        // Fields that start with "_" are the plug-ins' own affairs.
        let own = meta.filter {
            !$0.key.hasPrefix("geo_") && (!$0.key.hasPrefix("_") || ColumnNames.isAboutPosition($0.key))
        }
        post.customFields = own.sorted { $0.key < $1.key }.map { ($0.key, cell(fromField: $0.value)) }
        if item["status"]?.text ?? "publish" != "publish" || item["post_password"]?.text != nil {
            post.restriction = .unpublished
        }
        return post
    }

    static func isPost(_ record: JSONValue) -> Bool {
        record["title"]?["rendered"] != nil || record["site_id"] != nil && record["slug"] != nil
    }

    /// A post of `/wp/v2/posts`, or of WordPress.com's own API.
    static func post(_ record: JSONValue, line: Int) -> Post {
        let html = { (name: String) in
            (record[name]?["rendered"] ?? record[name])?.text.map {
                name == "title" ? HTML.text(of: $0) : Shortcodes.blurb(fromHTML: $0)
            }.flatMap {
                $0.isEmpty ? nil : $0
            }
        }
        var post = Post(line: line)
        (post.id, post.slug, post.link) = (
            record["id"]?.text, record["slug"]?.text, (record["link"] ?? record["url"])?.text
        )
        (post.title, post.blurb) = (html("title"), html("excerpt") ?? html("content"))
        post.published = record["date_gmt"]?.text.map { $0 + "Z" } ?? record["date"]?.text
        let embedded = record["_embedded"]
        post.image =
            embedded?["wp:featuredmedia"]?.elements?.first?["source_url"]?.text
            ?? (record["jetpack_featured_media_url"] ?? record["featured_image"])?.text
        // There is a list for each taxonomy, or an error in its place.
        let termLists = embedded?["wp:term"]?.elements ?? []
        post.categories = termLists.flatMap { $0.elements ?? [] }.compactMap { $0["name"]?.text }
        let hasUnreadTerms = termLists.contains { $0["code"] != nil }
        for member in ["categories", "tags"] {
            if case .object(let named) = record[member] { post.categories += named.keys.sorted() }
        }
        post.locate { (record["meta"]?[$0] ?? record[$0] ?? record["geo"]?[$0.replacing("geo_", with: "")])?.text }
        post.customFields = ["meta", "acf"].flatMap { record[$0]?.cells ?? [] }.filter { !$0.name.hasPrefix("geo_") }
        if record["status"]?.text ?? "publish" != "publish" || record["excerpt"]?["protected"] == .bool(true) {
            post.restriction = .unpublished
        }
        post.hasUnreadCategories = hasUnreadTerms
        return post
    }

    /// Gathers the pages of a site's posts. A post's row is its number among them.
    package static func records(of posts: [JSONValue], site: String, isWhole: Bool) -> Records {
        var records = Records(file: site, format: "WordPress site", arePosts: true)
        records.add(posts.enumerated().map { post($1, line: $0 + 1) })
        records.isWholeSite = isWhole
        return records
    }

    /// Plug-ins export posts as spreadsheets, with the same two switches as columns.
    static func restrictRows(of records: inout Records) {
        let column = { [names = records.columns.map(\.fieldName)] in names.firstIndex(of: $0) }
        let (isPublic, status) = (
            column("geopublic"),
            column("poststatus") ?? (column("geolatitude") ?? column("permalink")).flatMap { _ in column("status") }
        )
        guard isPublic != nil || status != nil else { return }
        for index in records.rows.indices {
            let cells = records.rows[index].cells
            if ["draft", "private", "pending", "future", "trash"].contains(cells[status]?.lowercased()) {
                records.rows[index].restriction = .unpublished
            } else if hides(cells[isPublic]) {
                records.rows[index].restriction = .privateLocation
            }
        }
    }

    /// 2 is the Simple Location plug-in's "show only the name".
    fileprivate static func hides(_ geoPublic: String?) -> Bool {
        ["0", "false", "2"].contains(geoPublic?.lowercased())
    }

    /// A field as a cell. Plug-ins store a position as PHP's serialised array, or with a zoom after it.
    fileprivate static func cell(fromField value: String) -> String? {
        let number = { (names: String) in
            value.range(of: #"(?<="(\#(names))";)(d:|s:\d+:")-?[\d.]+"#, options: .regularExpression)
                .map { value[$0].split { ":\"".contains($0) }.last ?? "" }
        }
        if value.hasPrefix("a:") {
            guard let latitude = number("lat|latitude"), let longitude = number("lng|lon|longitude") else { return nil }
            return "\(latitude), \(longitude)"
        }
        if let match = value.wholeMatch(of: /(-?\d+\.\d+),(-?\d+\.\d+),\d{1,2}/) { return "\(match.1), \(match.2)" }
        return value.utf8.count <= longestCustomField ? value : nil
    }

    private static let longestCustomField = 2000
}

extension Post {
    /// A location is public unless `geo_public` says otherwise.
    fileprivate mutating func locate(by field: (String) -> String?) {
        let pairs = [("geo_latitude", "geo_longitude"), ("latitude", "longitude"), ("lat", "lng")]
        if let names = pairs.first(where: { field($0.0)?.isEmpty == false || field($0.1)?.isEmpty == false }) {
            latitude = field(names.0)
            longitude = field(names.1) ?? field("lon")
        }
        address = field("geo_address")
        let hasLocation = [latitude, longitude, address].contains { $0?.isEmpty == false } || geometry != nil
        if hasLocation, WordPress.hides(field("geo_public")) { restriction = .privateLocation }
    }
}
