import Foundation
import HereaboutsText

/// Reads RSS and Atom feeds, and WordPress's export file, which is RSS with more in it.
///
/// This type reads what is common to the whole feed. ``FeedItem`` reads each item, and ``WordPressExport`` reads what
/// only an export has, such as attachments and parent categories.
struct Feed: XMLFormatReader {
    /// The names that the outermost element may have. "entry" and "item" are for a file that is a single post.
    static let rootNames: Set = ["rss", "feed", "rdf", "entry", "item"]
    /// A feed needs this many posts to show that it lists them newest first. Fewer could be in that order by chance.
    private static let leastPostsToShowOrder = 5

    private var posts: [Post] = []
    private var publisher: String?
    /// The address that relative links start from: the feed's site, or else where the feed was fetched from.
    private var site: URL?
    /// The attachments and categories of a WordPress export. It stays empty for an ordinary feed.
    private var export = WordPressExport()
    private var isWordPressExport = false
    private let options: ImportOptions

    static func records(in xml: XML, options: ImportOptions) throws(InputError) -> Records {
        // For a feed that was fetched, the file's name is its web address. For any other, `site` starts as nil.
        var feed = Feed(site: URL(webAddress: xml.file), options: options)
        try xml.read(selecting: isNeeded, onElement: { feed.add($0) })

        var records = Records(file: xml.file, format: feed.format(rootName: xml.rootName))
        records.addPosts(feed.completedPosts)
        // If the feed lists every post since some date, then a newer post that is missing from it has been retracted,
        // and the server can withdraw that post's story.
        if !feed.isWordPressExport {
            records.completeSince = oldestDate(ifNewestFirst: feed.posts)
        }
        return records
    }

    private init(site: URL?, options: ImportOptions) {
        self.options = options
        self.site = site
    }

    /// Whether an element is an item, or is the feed's own title, link or category.
    private static func isNeeded(_ name: String, in parent: String?) -> Bool {
        switch name {
        case "item", "entry": true
        case "title", "link", "category": parent == "channel" || parent == "feed"
        default: false
        }
    }

    private mutating func add(_ element: XML.Element) {
        switch element.name {
        case "title": publisher = publisher ?? element.text.map(HTML.decodingEntities)
        case "link": addLink(element)
        // Only a WordPress export's own categories are used. `addCategory` ignores an ordinary feed's.
        case "category": export.addCategory(element)
        default: addItem(element)
        }
    }

    private mutating func addLink(_ link: XML.Element) {
        // RSS has the address as the element's text, and Atom has it as an attribute.
        switch link.attribute("rel") {
        case "alternate", nil:
            let address = link.text ?? link.attribute("href")
            site = address.flatMap(URL.init(webAddress:)) ?? site
        case "self":
            // This is the feed's own address, which is used only if no other is known.
            site = site ?? link.attribute("href").flatMap(URL.init(webAddress:))
        default:
            break
        }
    }

    private mutating func addItem(_ element: XML.Element) {
        let item = FeedItem(element: element, site: site)
        // Only the items of a WordPress export have a post type.
        guard let postType = element["post_type"]?.text else {
            posts.append(item.post.droppingUnneededBody(options: options))
            return
        }
        isWordPressExport = true
        if postType == "attachment" {
            export.addAttachment(element)
        } else if WordPressExport.isArticle(postType: postType) {
            posts.append(WordPressExport.post(from: item).droppingUnneededBody(options: options))
        }
    }

    private func format(rootName: String) -> FileFormat {
        if isWordPressExport { return .wordPressExport }
        return rootName == "feed" ? .atom : .rss
    }

    /// The posts, with what the feed gives outside their own items: the publisher's name and, in a WordPress export,
    /// images and parent categories.
    private var completedPosts: [Post] {
        posts.map { post in
            var post = post
            post.publisher = publisher
            export.addImageAndParentCategories(to: &post)
            return post
        }
    }

    /// A feed that lists its newest posts in order has every post since its oldest. Nil if a post is undated or out
    /// of order (as one pinned to the top is), since the feed may then have left out posts of any date.
    private static func oldestDate(ifNewestFirst posts: [Post]) -> Date? {
        let dates = posts.compactMap(\.publicationDate)
        guard dates.count == posts.count, dates.count >= leastPostsToShowOrder else { return nil }
        return dates == dates.sorted(by: >) ? dates.last : nil
    }
}
