import HereaboutsText

/// Reads the mobile JSON of Curatescape, a system for local history that is built on Omeka Classic. An item in that
/// JSON has no link and no date, so the post has neither.
struct Curatescape: PostFormat {
    static let format = FileFormat.curatescape

    static func items(in root: JSONValue) -> [JSONValue]? {
        // An item is one story, and a tour is a walk past several. A tour passes `isItem` too, so it is recognised
        // first, by its list of items. Otherwise it would be read as a single story.
        if isItem(root), let items = root["items"]?.elements { return items }
        // A bare list from another system may have an item's members too, but seldom a subtitle.
        if let list = root.elements, list.first?["subtitle"] == nil { return nil }
        // This accepts one item, a bare list of items, or an object that has the list under "items".
        return root.posts(under: ["items"], recognizedBy: isItem)
    }

    /// `PostFormat` requires this. Reading an item needs nothing from the rest of the document.
    init(root: JSONValue) {}

    /// `line` is where the item is in the file, for messages about it.
    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.text
        post.title = item["title"]?.textFromHTML
        // A lede is a story's opening sentences.
        post.blurb = item["lede"]?.textFromHTML ?? item["subtitle"]?.textFromHTML ?? item["description"]?.textFromHTML
        post.body = ArticleBody(html: ["lede", "description"].compactMap { item[$0]?.text }.joined(separator: "\n"))
        post.image = item["thumbnail"]?.nonEmptyText ?? item["fullsize"]?.nonEmptyText
        let subjectsAndTags = ["subject", "tags"].flatMap { item[$0]?.elements ?? [] }
        post.categories = subjectsAndTags.compactMap(\.textFromHTML)
        post.latitude = item["latitude"]?.text
        post.longitude = item["longitude"]?.text
        post.address = item["address"]?.textFromHTML
        return post
    }

    private static func isItem(_ value: JSONValue) -> Bool {
        ["id", "title", "featured"].allSatisfy { value[$0] != nil }
    }
}
