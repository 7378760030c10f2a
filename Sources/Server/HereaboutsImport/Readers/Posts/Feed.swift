import Foundation
import HereaboutsText

/// Reads RSS and Atom with GeoRSS or W3C geo, and WordPress's export file, which is RSS with more in it.
enum Feed {
    /// Fewer could be in order of date by chance.
    private static let leastPostsToShowOrder = 5

    static func records(in xml: XML) throws(InputError) -> Records {
        var posts: [Post] = []
        var attachments: [String: String] = [:]
        var tree = WordPress.CategoryTree()
        var publisher: String?
        // Relative addresses are relative to the site, or else to where the feed was fetched from.
        var site = URL(webAddress: xml.file)
        var isExport = false
        let isWanted = { (name: String, parent: String?) in
            ["item", "entry"].contains(name)
                || ["title", "category", "link"].contains(name) && ["channel", "feed"].contains(parent)
        }
        try xml.read(where: isWanted) { element in
            switch element.name {
            case "title": publisher = publisher ?? element.text.map(HTML.decodingEntities)
            case "category": tree.add(element)
            case "link":
                let address =
                    element.attribute("rel") ?? "alternate" == "alternate"
                    ? element.text ?? element.attribute("href") : nil
                let ownAddress = element.attribute("rel") == "self" ? element.attribute("href") : nil
                site = address.flatMap(URL.init(webAddress:)) ?? site ?? ownAddress.flatMap(URL.init(webAddress:))
            default:
                guard let type = element["post_type"]?.text else { return posts.append(post(element, site: site)) }
                isExport = true
                if type == "attachment", let id = element["post_id"]?.text {
                    attachments[id] = element["attachment_url"]?.text
                }
                if WordPress.isArticle(type) { posts.append(WordPress.post(element, from: post(element, site: site))) }
            }
        }
        for (index, post) in posts.enumerated() {
            posts[index].publisher = publisher
            posts[index].image = post.image ?? post.imageID.flatMap { attachments[$0] }
            posts[index].parentCategories = post.categories.flatMap(tree.ancestors)
        }
        let format = isExport ? "WordPress export" : xml.root == "feed" ? "Atom feed" : "RSS feed"
        var records = Records(file: xml.file, format: format, arePosts: true)
        records.add(posts)
        if !isExport { records.completeSince = oldestDate(ifNewestFirst: posts) }
        return records
    }

    /// Nil if a post is undated, pinned or otherwise out of order, since the feed may then leave out any other.
    private static func oldestDate(ifNewestFirst posts: [Post]) -> Date? {
        let dates = posts.compactMap(\.date)
        guard dates.count == posts.count, dates.count >= leastPostsToShowOrder, dates == dates.sorted(by: >) else {
            return nil
        }
        return dates.last
    }

    private static func post(_ item: XML.Element, site: URL?) -> Post {
        var post = Post(line: item.line)
        let address = { (element: XML.Element) -> String? in
            guard let text = element.attribute("url") ?? element.attribute("href") ?? element.text else { return nil }
            if text.hasPrefix("www.") { return "https://" + text }
            return URL(webAddress: text) != nil
                ? text : URL(string: text, relativeTo: element.base ?? site)?.absoluteString
        }
        let links = item.all("link")
        let link = links.first { $0.text != nil } ?? links.first { $0.attribute("rel") ?? "alternate" == "alternate" }
        // RSS says that a guid is the item's address unless it says otherwise.
        let permalink = item["guid"].flatMap { guid -> XML.Element? in
            let isAddress = guid.text.map { $0.hasPrefix("/") || URL(webAddress: $0) != nil } == true
            return isAddress && guid.attribute("ispermalink")?.lowercased() != "false" ? guid : nil
        }
        post.link = link.flatMap(address) ?? permalink.flatMap(address)
        post.id = item["guid"]?.text ?? item["id"]?.text ?? post.link
        post.title = item["title"].map { title in
            let isHTML =
                ["html", "xhtml"].contains(title.attribute("type")) || HTML.isMarkup(title.rawText)
                || !title.children.isEmpty
            return isHTML ? HTML.text(of: title.allText) : HTML.decodingEntities(title.rawText)
        }
        let bodies = ["excerpt:encoded", "description", "summary", "content:encoded", "content"].compactMap { item[$0] }
        post.blurb = bodies.lazy.map { Shortcodes.blurb(fromHTML: $0.allText) }.first { !$0.isEmpty }
        post.published = ["pubdate", "published", "date", "updated"].lazy.compactMap { item[$0]?.text }.first
        post.categories = (item.all("category") + item.all("subject")).compactMap { $0.attribute("term") ?? $0.text }
        let media = ([item] + item.all("media:group")).flatMap { $0.all("media:content") }
        let enclosures = (item.all("enclosure") + media + links).filter { element in
            let kind = element.attribute("type") ?? element.attribute("medium")
            return kind?.hasPrefix("image") ?? ColumnContent.isImage(element.attribute("url") ?? "")
        }
        // WordPress lists the author's portrait first.
        post.image = (item.all("media:thumbnail") + enclosures).compactMap(address).first {
            !$0.contains("gravatar.com")
        }
        post.geometry = GeoRSS.geometry(of: item)
        post.latitude = (item["lat"] ?? item.descendants("lat").first)?.text
        post.longitude = (item["long"] ?? item["lon"] ?? item.descendants("long").first)?.text
        post.position = item["lat_long"]?.text
        return post
    }
}
