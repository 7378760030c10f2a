import HereaboutsText

/// A Ghost export, or posts from its Content API. Ghost has no field for a position.
struct Ghost: PostFormat {
    static let name = "Ghost posts"

    /// An export lists these apart from its posts.
    private var tagsByPost: [String: [JSONValue]] = [:]
    private let publisher: String?

    static func items(in root: JSONValue) -> [JSONValue]? {
        let ownNames = ["feature_image", "custom_excerpt", "mobiledoc", "lexical", "markdown", "html", "plaintext"]
        return tables(in: root).list(under: ["posts"]) { item in
            guard case .object(let members) = item else { return false }
            return members["slug"] != nil && ownNames.contains { members[$0] != nil }
        }
    }

    init(root: JSONValue) {
        let tables = Self.tables(in: root)
        let tags = Dictionary((tables["tags"]?.elements ?? []).map { ($0["id"]?.text, $0) }) { first, _ in first }
        for pair in tables["posts_tags"]?.elements ?? [] {
            guard let post = pair["post_id"]?.text, let tag = tags[pair["tag_id"]?.text] else { continue }
            tagsByPost[post, default: []].append(tag)
        }
        publisher = tables["settings"]?.elements?.first { $0["key"]?.text == "title" }?["value"]?.text
    }

    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.text
        post.slug = item["slug"]?.text
        post.title = item["title"]?.filledText
        // The body of a post for members is not for the public, and its excerpt is.
        let isForAll = item["visibility"]?.text ?? "public" == "public"
        let bodies = isForAll ? ["excerpt", "html", "plaintext"] : []
        post.blurb = (["custom_excerpt"] + bodies).lazy.compactMap { item[$0]?.plainText }.first
        post.link = (item["url"] ?? item["canonical_url"])?.text
        post.image = (item["feature_image"] ?? item["image"])?.text
        post.publisher = publisher
        post.published = item["published_at"]?.text
        let names = (item["tags"]?.elements ?? tagsByPost[post.id ?? ""] ?? []).compactMap { $0["name"]?.text }
        // Tags that start with "#" are the newsroom's own, and are shown to nobody.
        post.categories = names.filter { !$0.hasPrefix("#") }
        if item["status"]?.text ?? "published" != "published" { post.restriction = .unpublished }
        return post
    }

    private static func tables(in root: JSONValue) -> JSONValue {
        (root["db"]?.elements?.first ?? root)["data"] ?? root
    }
}
