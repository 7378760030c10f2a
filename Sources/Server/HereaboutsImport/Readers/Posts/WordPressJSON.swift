import Foundation
import HereaboutsText

/// Reads posts from WordPress's REST API (`/wp/v2/posts`), and from WordPress.com's own API, whose names differ a
/// little.
struct WordPressJSON: PostFormat {
    static let format = FileFormat.wordPressPosts

    /// The posts in a document: one post, a list, or a list under "posts" or "data". Nil if it is not WordPress's.
    static func items(in root: JSONValue) -> [JSONValue]? {
        root.posts(under: ["posts", "data"]) { item in
            let isFromRESTAPI = item["title"]?["rendered"] != nil
            // A key in lower case also finds a member in another case, such as "site_ID".
            let isFromWordPressCom = item["site_id"] != nil && item["slug"] != nil
            return isFromRESTAPI || isFromWordPressCom
        }
    }

    /// `PostFormat` requires this. A WordPress post needs nothing from the rest of its document.
    init(root: JSONValue) {}

    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Self.post(from: item, line: line)
        // Only a saved file's posts fall back on their content. A site's own excerpt is left as the site chose it.
        post.blurb = post.blurb ?? Self.blurb(from: "content", of: item)
        return post
    }

    /// Reads one post, from a saved file or fetched from its site. `line` is the number by which messages name it.
    static func post(from item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.text
        post.slug = item["slug"]?.text
        post.link = (item["link"] ?? item["url"])?.text
        post.title = renderedValue("title", of: item)?.textFromHTML
        post.blurb = blurb(from: "excerpt", of: item)
        post.body = ArticleBody(html: renderedValue("content", of: item)?.text)
        post.image = image(of: item)
        // "date_gmt" is in UTC but does not say so, and "Z" adds that.
        post.publicationDateText = item["date_gmt"]?.text.map { $0 + "Z" } ?? item["date"]?.text
        readCategories(of: item, into: &post)

        WordPress.readLocation(into: &post) { name in customField(name, of: item) }
        // "acf" holds the fields of the plug-in Advanced Custom Fields. `cells` lists an object's members by name.
        let customFields = ["meta", "acf"].flatMap { item[$0]?.cells ?? [] }
        // Custom fields become columns that an editor can choose. Those that start with "geo_" were read just above.
        post.customFields = customFields.filter { !$0.name.hasPrefix("geo_") }

        let status = item["status"]?.text ?? "publish"
        let hasPassword = item["excerpt"]?["protected"] == .bool(true)
        if status != "publish" || hasPassword { post.restriction = .unpublished }
        return post
    }

    /// The REST API wraps HTML as `{"rendered": "…"}`, and WordPress.com gives it bare.
    private static func renderedValue(_ name: String, of item: JSONValue) -> JSONValue? {
        item[name]?["rendered"] ?? item[name]
    }

    /// The start of the HTML in the member called `name`, as plain text for a notification. Nil if it has no words.
    private static func blurb(from name: String, of item: JSONValue) -> String? {
        guard let html = renderedValue(name, of: item)?.text else { return nil }
        let blurb = Shortcodes.blurb(fromHTML: html)
        return blurb.isEmpty ? nil : blurb
    }

    /// The address of the post's featured image, from whichever of three members holds it.
    private static func image(of item: JSONValue) -> String? {
        let featuredMedia = item["_embedded"]?["wp:featuredmedia"]?.elements?.first
        if let address = featuredMedia?["source_url"]?.text { return address }
        return (item["jetpack_featured_media_url"] ?? item["featured_image"])?.text
    }

    private static func readCategories(of item: JSONValue, into post: inout Post) {
        // A taxonomy is a kind of label, such as categories or tags, and a term is one label. The REST API embeds a
        // list of terms for each taxonomy, or in its place an error, which has a code. After an error the story is kept
        // a draft, since a missing category may be one that needs a person's approval.
        let termLists = item["_embedded"]?["wp:term"]?.elements ?? []
        let terms = termLists.flatMap { $0.elements ?? [] }
        post.categories = terms.compactMap { $0["name"]?.text }
        post.hasUnreadCategories = termLists.contains { $0["code"] != nil }

        // WordPress.com has an object for each taxonomy, whose keys are the names.
        for taxonomy in ["categories", "tags"] {
            if case .object(let termsByName) = item[taxonomy] { post.categories += termsByName.keys.sorted() }
        }
    }

    /// A field such as "geo_latitude" may be in "meta", in the post itself, or at "geo.latitude".
    private static func customField(_ name: String, of item: JSONValue) -> String? {
        let value = item["meta"]?[name] ?? item[name] ?? item["geo"]?[name.replacing("geo_", with: "")]
        return value?.text
    }
}
