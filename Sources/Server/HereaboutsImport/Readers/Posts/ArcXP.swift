import HereaboutsText

/// Reads stories from the publishing system Arc XP, in its JSON format, ANS. A document may be one story, or a list as
/// Arc's Content API gives it.
///
/// ANS allows several versions of a headline, a description or a picture, and calls the default one "basic".
struct ArcXP: PostFormat {
    static let format = FileFormat.arcXP

    /// The document's stories, or nil if it is not ANS. A list of them may be under either of the two names.
    static func items(in root: JSONValue) -> [JSONValue]? {
        root.posts(under: ["content_elements", "stories"], recognizedBy: isStory)
    }

    private static func isStory(_ item: JSONValue) -> Bool {
        item["headlines"]?["basic"] != nil && item["_id"] != nil
    }

    /// ``PostFormat`` requires this. Each story is complete in itself, so nothing is kept from the document.
    init(root: JSONValue) {}

    /// - Parameter line: Where the item is in the file, for messages about it.
    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["_id"]?.text
        post.slug = item["slug"]?.text
        post.title = item["headlines"]?["basic"]?.textFromHTML
        post.blurb = Self.blurb(of: item)
        post.body = Self.body(of: item)
        post.link = (item["canonical_url"] ?? item["website_url"])?.text
        let picture = item["promo_items"]?["basic"] ?? item["promo_items"]?["lead_art"]
        post.image = picture?["url"]?.text
        post.publicationDateText = (item["first_publish_date"] ?? item["display_date"] ?? item["publish_date"])?.text

        let terms = Self.sectionsAndTags(of: item)
        // A section has a "name", whereas a tag has a "text".
        post.categories = terms.compactMap { ($0["name"] ?? $0["text"])?.text }
        post.parentCategories = terms.flatMap(Self.parentNames)

        post.latitude = item["geo"]?["latitude"]?.text
        post.longitude = item["geo"]?["longitude"]?.text
        post.address = Self.streetAddress(of: item)
        if item["revision"]?["published"] == .bool(false) { post.restriction = .unpublished }
        return post
    }

    private static func blurb(of item: JSONValue) -> String? {
        if let description = item["description"]?["basic"]?.textFromHTML { return description }
        if let subheadline = item["subheadlines"]?["basic"]?.textFromHTML { return subheadline }
        let firstParagraph = item["content_elements"]?.elements?.first { $0["type"]?.text == "text" }
        return firstParagraph?["content"]?.textFromHTML
    }

    /// A paragraph or a heading has its HTML under "content", and a picture has a "caption".
    private static func body(of item: JSONValue) -> ArticleBody? {
        let elements = item["content_elements"]?.elements ?? []
        let paragraphs = elements.compactMap { ($0["content"] ?? $0["caption"])?.text }
        return ArticleBody(html: paragraphs.joined(separator: "\n"))
    }

    private static func sectionsAndTags(of item: JSONValue) -> [JSONValue] {
        let taxonomy = item["taxonomy"]
        var terms = taxonomy?["sections"]?.elements ?? []
        terms += taxonomy?["tags"]?.elements ?? []
        if let section = taxonomy?["primary_section"] { terms.append(section) }
        // A story has a section on each of the sites that carry it. They are sorted so that the order is the same in
        // every import.
        if case .object(let sites)? = item["websites"] {
            terms += sites.sorted { $0.key < $1.key }.compactMap { $0.value["website_section"] }
        }
        return terms
    }

    /// A section's path, such as "/news/crime/courts", names the sections above it.
    private static func parentNames(of section: JSONValue) -> [String] {
        guard let path = section["path"]?.text else { return [] }
        return path.split(separator: "/").dropLast().map(String.init)
    }

    /// Nil if the story has only a town, since that says where it was written, and is too vague to put on a map.
    private static func streetAddress(of item: JSONValue) -> String? {
        guard let address = item["address"], address["street_address"]?.nonEmptyText != nil else { return nil }
        let parts = ["street_address", "locality", "region"].compactMap { address[$0]?.nonEmptyText }
        return parts.joined(separator: ", ")
    }
}
