import Foundation
import HereaboutsText

/// Reads JSON Feed 1 and 1.1. It has no standard for a position, but some feeds add one under a name such as `_geo`.
struct JSONFeed: PostFormat {
    static let format = FileFormat.jsonFeed

    /// The address that relative links start from.
    private let site: URL?
    private let publisher: String?

    /// The items of a whole feed, or of a document that is one item or a bare list of them. Nil if the document is in
    /// some other format.
    static func items(in root: JSONValue) -> [JSONValue]? {
        if root["version"]?.text?.contains("jsonfeed.org") == true { return root["items"]?.elements ?? [] }
        // Without the feed's `version`, an item is recognised by the members that hold its content.
        return root.posts(recognizedBy: { $0["content_html"] != nil || $0["content_text"] != nil })
    }

    init(root: JSONValue) {
        site = (root["home_page_url"] ?? root["feed_url"])?.text.flatMap(URL.init(webAddress:))
        // In a document that is a single item, the title is the item's.
        let isWholeFeed = root["items"] != nil
        publisher = isWholeFeed ? root["title"]?.text : nil
    }

    /// Reads one item. `line` is the number by which messages name it.
    func post(_ item: JSONValue, line: Int) -> Post {
        var post = Post(line: line)
        post.id = item["id"]?.nonEmptyText
        post.title = item["title"]?.nonEmptyText.map(Self.plainText)
        let summary = item["summary"]?.nonEmptyText ?? item["content_text"]?.nonEmptyText
        post.blurb = summary.map(Self.plainText) ?? item["content_html"]?.textFromHTML
        post.body = ArticleBody(html: item["content_html"]?.text) ?? ArticleBody(text: item["content_text"]?.text)
        post.link = absoluteAddress(item["url"] ?? item["external_url"])
        post.image = absoluteAddress(item["image"] ?? item["banner_image"])
        post.publisher = publisher
        post.publicationDateText = item["date_published"]?.text
        post.categories = item["tags"]?.elements?.compactMap(\.text) ?? []

        // A position may be a GeoJSON geometry, or a latitude and a longitude. If an item has both, the import uses the
        // geometry. `firstGeometry` looks for a geometry in the object itself and in its members.
        if let geometry = item.firstGeometry ?? item["_geo"]?.firstGeometry {
            post.geometry = Records.Geometry(geoJSON: geometry)
        }
        if let location = item["_geo"] ?? item["_location"] {
            post.readCoordinates(from: location)
        }
        return post
    }

    /// A title or a summary is meant to be plain text, but a feed that a blog writes has the blog's HTML in it.
    private static func plainText(_ text: String) -> String {
        HTML.isMarkup(text) ? HTML.shortText(of: text) : text.oneLine(limit: TextLimit.titleOrBlurb)
    }

    /// Completes an address that starts with "/" from the site's address. Any other is returned as it is.
    private func absoluteAddress(_ value: JSONValue?) -> String? {
        guard let address = value?.text else { return nil }
        return address.hasPrefix("/") ? URL(string: address, relativeTo: site)?.absoluteString : address
    }
}
