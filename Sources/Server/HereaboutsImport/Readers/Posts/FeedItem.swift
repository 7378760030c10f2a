import Foundation
import HereaboutsText

/// One `<item>` of an RSS feed or `<entry>` of an Atom feed, read as a ``Post``. ``Feed`` makes one for each.
///
/// The XML parser puts all names in lower case, so `pubDate` is "pubdate" here. A name with no prefix also finds an
/// element that has one, so "date" finds `<dc:date>`.
struct FeedItem {
    /// The elements that can be the blurb, starting with the best.
    private static let blurbNames = ["excerpt:encoded", "description", "summary", "content:encoded", "content"]
    /// The elements that hold the whole article, starting with the best.
    private static let bodyNames = ["content:encoded", "content"]
    /// The elements that hold either the whole article or a summary of it.
    private static let summaryNames = ["description", "summary"]
    /// The elements that can be the date of publication, starting with the best.
    private static let dateNames = ["pubdate", "published", "date", "updated"]

    let element: XML.Element
    /// The address that relative links start from, unless an `xml:base` gives another. It is the feed's web site, or
    /// else the feed's own address. Nil if neither is known.
    let site: URL?

    var post: Post {
        var post = Post(line: element.line)
        post.link = link ?? permalink
        post.id = element["guid"]?.text ?? element["id"]?.text ?? post.link
        post.title = title
        post.blurb = blurb
        post.body = body
        post.image = image
        post.publicationDateText = Self.dateNames.lazy.compactMap { element[$0]?.text }.first
        // <dc:subject> is Dublin Core's category. Atom puts a category's name in `term`, and RSS puts it in the text.
        let categories = element.children(named: "category") + element.children(named: "subject")
        post.categories = categories.compactMap { $0.attribute("term") ?? $0.text }

        post.geometry = GeoRSS.geometry(of: element)
        // The W3C's geo vocabulary gives a latitude and a longitude, either in the item itself or inside a <geo:Point>.
        // Its <geo:lat_long> has both in one text.
        post.latitude = (element["lat"] ?? element.descendants(named: "lat").first)?.text
        post.longitude = (element["long"] ?? element["lon"] ?? element.descendants(named: "long").first)?.text
        post.position = element["lat_long"]?.text
        return post
    }

    private var title: String? {
        guard let title = element["title"] else { return nil }
        let isDeclaredHTML = ["html", "xhtml"].contains(title.attribute("type"))
        // `rawText` is the element's own text, and `allText` includes that of the elements inside it.
        if isDeclaredHTML || !title.children.isEmpty || HTML.isMarkup(title.rawText) {
            return HTML.shortText(of: title.allText)
        }
        return HTML.decodingEntities(title.rawText)
    }

    private var blurb: String? {
        for name in Self.blurbNames {
            guard let body = element[name] else { continue }
            // This makes plain text, without tags or WordPress's shortcodes, such as `[gallery]`.
            let blurb = Shortcodes.blurb(fromHTML: body.allText)
            if !blurb.isEmpty { return blurb }
        }
        return nil
    }

    private var body: ArticleBody? {
        body(inElementsNamed: Self.bodyNames, isSummary: false)
            ?? body(inElementsNamed: Self.summaryNames, isSummary: true)
    }

    private func body(inElementsNamed names: [String], isSummary: Bool) -> ArticleBody? {
        // `<media:content>` and its like describe a picture or a video.
        let holders = names.flatMap(element.children(named:)).filter { !$0.qualifiedName.hasPrefix("media:") }
        return holders.lazy.compactMap { ArticleBody(html: $0.innerHTML, isSummary: isSummary) }.first
    }

    /// RSS's link, which has text, or else Atom's link to the article itself.
    private var link: String? {
        let links = element.children(named: "link")
        let rssLink = links.first { $0.text != nil }
        // In Atom, "alternate" marks the link to the article, and is what a link with no `rel` means.
        let atomLink = links.first { ($0.attribute("rel") ?? "alternate") == "alternate" }
        return (rssLink ?? atomLink).flatMap(absoluteAddress)
    }

    /// In RSS, a guid is the item's address unless it says that it is not.
    private var permalink: String? {
        guard let guid = element["guid"], let text = guid.text else { return nil }
        guard guid.attribute("ispermalink")?.lowercased() != "false" else { return nil }
        let looksLikeAddress = text.hasPrefix("/") || URL(webAddress: text) != nil
        return looksLikeAddress ? absoluteAddress(in: guid) : nil
    }

    private var image: String? {
        let mediaHolders = [element] + element.children(named: "media:group")
        let media = mediaHolders.flatMap { $0.children(named: "media:content") }
        let attachments = element.children(named: "enclosure") + media + element.children(named: "link")
        let pictures = element.children(named: "media:thumbnail") + attachments.filter(Self.isImage)
        // WordPress lists the author's portrait, from Gravatar, before the post's own pictures, so that is skipped.
        return pictures.compactMap(absoluteAddress).first { !$0.contains("gravatar.com") }
    }

    private static func isImage(_ attachment: XML.Element) -> Bool {
        if let kind = attachment.attribute("type") ?? attachment.attribute("medium") { return kind.hasPrefix("image") }
        return CellContent.isImage(attachment.attribute("url") ?? "")
    }

    /// The address in an element's `url`, `href` or text, made absolute. One that starts with "www." is taken to name a
    /// host, and not a relative path.
    private func absoluteAddress(in holder: XML.Element) -> String? {
        guard let address = holder.attribute("url") ?? holder.attribute("href") ?? holder.text else { return nil }
        if address.hasPrefix("www.") { return "https://" + address }
        if URL(webAddress: address) != nil { return address }
        return URL(string: address, relativeTo: holder.baseURL ?? site)?.absoluteString
    }
}
