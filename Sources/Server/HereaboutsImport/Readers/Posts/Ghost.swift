import HereaboutsText

/// Reads an export from the blogging system Ghost, or posts from its Content API. Ghost has no field for a position.
struct Ghost: PostFormat {
    static let format = FileFormat.ghost
    /// A post of Ghost's has a slug (the last part of its web address) and at least one of these members, even if it is
    /// null.
    private static let telltaleMembers = [
        "feature_image", "custom_excerpt", "mobiledoc", "lexical", "markdown", "html", "plaintext",
    ]

    /// An export lists the tags apart from the posts.
    private var tagsByPostID: [String: [JSONValue]] = [:]
    private let publisher: String?

    /// The document's posts, or nil if it is not Ghost's. It may be one post, a list of them, or an object that has the
    /// list under "posts".
    static func items(in root: JSONValue) -> [JSONValue]? {
        tables(in: root).posts(under: ["posts"]) { item in
            guard case .object(let members) = item, members["slug"] != nil else { return false }
            return telltaleMembers.contains { members[$0] != nil }
        }
    }

    init(root: JSONValue) {
        let tables = Self.tables(in: root)
        let titleSetting = tables["settings"]?.elements?.first { $0["key"]?.text == "title" }
        publisher = titleSetting?["value"]?.text

        // `posts_tags` has a row for each tag of each post. Grouping the tags tolerates a repeated id, and the first
        // tag with that id is used.
        let tagsByID = Dictionary(grouping: tables["tags"]?.elements ?? []) { $0["id"]?.text }
        for link in tables["posts_tags"]?.elements ?? [] {
            guard let postID = link["post_id"]?.text, let tag = tagsByID[link["tag_id"]?.text]?.first else { continue }
            tagsByPostID[postID, default: []].append(tag)
        }
    }

    /// - Parameter line: The item's line in the file, or else its number in the list, for messages about it.
    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.text
        post.slug = item["slug"]?.text
        post.title = item["title"]?.nonEmptyText
        post.blurb = Self.blurb(of: item)
        post.body = ArticleBody(html: item["html"]?.text) ?? ArticleBody(text: item["plaintext"]?.text)
        post.link = (item["url"] ?? item["canonical_url"])?.text
        post.image = (item["feature_image"] ?? item["image"])?.text
        post.publisher = publisher
        post.publicationDateText = item["published_at"]?.text

        let tags = item["tags"]?.elements ?? tagsByPostID[post.id ?? ""] ?? []
        // Tags that start with "#" are for the newsroom's own use, and Ghost shows them to no reader.
        post.categories = tags.compactMap { $0["name"]?.text }.filter { !$0.hasPrefix("#") }
        // A post with no status is taken to be published.
        if let status = item["status"]?.text, status != "published" { post.restriction = .unpublished }
        return post
    }

    private static func blurb(of item: JSONValue) -> String? {
        if let excerpt = item["custom_excerpt"]?.textFromHTML { return excerpt }
        // The body of a post for members is not for the public, and Ghost makes its "excerpt" from the body. So such a
        // post gets a blurb only from an excerpt that was written by hand.
        if let visibility = item["visibility"]?.text, visibility != "public" { return nil }
        return item["excerpt"]?.textFromHTML ?? item["html"]?.textFromHTML ?? item["plaintext"]?.textFromHTML
    }

    /// The object that has the lists of posts, tags and settings. An export has it at `db[0].data`, or at `data`.
    private static func tables(in root: JSONValue) -> JSONValue {
        let database = root["db"]?.elements?.first ?? root
        return database["data"] ?? root
    }
}
