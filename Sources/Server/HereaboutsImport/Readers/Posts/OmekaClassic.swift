import HereaboutsText

/// Reads items from the API of Omeka Classic, a publishing system for museums and archives.
///
/// The API gives a position only as a link to another resource, which is not fetched. So an item has a position only if
/// the program that saved the file put the coordinates in.
struct OmekaClassic: PostFormat {
    static let format = FileFormat.omekaClassic
    /// The elements (Omeka's word for fields) that can be the blurb, starting with the best.
    private static let blurbElements = ["Lede", "Subtitle", "Description", "Story"]
    /// The elements that make up the whole article, in order.
    private static let bodyElements = ["Lede", "Description", "Story"]

    /// The document may be one item, a list of them, or an object with a list under "items". An Omeka item is
    /// recognised by its "element_texts". Nil for any other document.
    static func items(in root: JSONValue) -> [JSONValue]? {
        root.posts(under: ["items"]) { $0["element_texts"] != nil }
    }

    /// `PostFormat` offers the whole document, but each Omeka item is read by itself.
    init(root: JSONValue) {}

    /// `line` is the number by which messages name the item.
    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.text
        post.title = Self.texts(ofElement: "Title", in: item).first
        post.blurb = Self.blurbElements.flatMap { Self.texts(ofElement: $0, in: item) }.first
        let parts = Self.bodyElements.flatMap { Self.markup(ofElement: $0, in: item) }
        post.body = ArticleBody(html: parts.compactMap(\.text).joined(separator: "\n"))
        // The item's "url" leads to the API. Readers need its public page, whose address differs only in this part.
        post.link = item["url"]?.text?.replacing("/api/items/", with: "/items/show/")
        post.publicationDateText = item["added"]?.text
        let tags = (item["tags"]?.elements ?? []).compactMap { $0["name"]?.text }
        post.categories = Self.texts(ofElement: "Subject", in: item) + tags

        // The coordinates, if they were put in, are looked for under either of two names.
        let location = item["extended_resources"]?["geolocations"] ?? item["geolocation"]
        post.latitude = location?["latitude"]?.text
        post.longitude = location?["longitude"]?.text
        post.address = location?["address"]?.nonEmptyText ?? Self.texts(ofElement: "Street Address", in: item).first
        if item["public"] == .bool(false) { post.restriction = .unpublished }
        return post
    }

    private static func texts(ofElement name: String, in item: JSONValue) -> [String] {
        markup(ofElement: name, in: item).compactMap(\.textFromHTML)
    }

    /// An item may have several texts for one element.
    private static func markup(ofElement name: String, in item: JSONValue) -> [JSONValue] {
        let entries = (item["element_texts"]?.elements ?? []).filter { $0["element"]?["name"]?.text == name }
        return entries.compactMap { $0["text"] }
    }
}
