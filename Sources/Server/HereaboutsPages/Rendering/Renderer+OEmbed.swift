import Foundation
import HereaboutsStories
import HereaboutsText

/// A publishing system's question of how to embed a link that was pasted into it.
package struct OEmbedRequest: Sendable {
    let link: String
    let maxWidth: Int?
    let maxHeight: Int?

    package init(link: String, maxWidth: Int?, maxHeight: Int?) {
        self.link = link
        self.maxWidth = maxWidth
        self.maxHeight = maxHeight
    }
}

// oEmbed (https://oembed.com), by which pasting a link into WordPress is enough to embed it.
extension Renderer {
    private static let embedWidth = 640
    private static let embedHeight = 480

    /// The element by which WordPress finds out how to embed a page. A file host cannot answer that.
    func oEmbedLink(to resource: SiteResource) -> Markup? {
        guard fileHost == nil, let home = audience.siteAddress else { return nil }
        let query = "format=json&url=\((home + resource.path).percentEncoded)"
        return "<link rel=\"alternate\" type=\"application/json+oembed\" href=\"\(home)oembed?\(query)\">"
    }

    /// Nil if the link is not to this site's map, a topic or a public story.
    func oEmbed(_ request: OEmbedRequest) throws -> JSONValue? {
        guard let home = audience.siteAddress, let (title, query) = try embeddable(at: request.link, home: home) else {
            return nil
        }
        let width = min(Self.embedWidth, request.maxWidth ?? .max)
        let height = min(Self.embedHeight, request.maxHeight ?? .max)
        // WordPress keeps only a few attributes of a frame from a site that it does not know, and these are among them.
        let html: Markup = """
            <iframe src="\(home)\(SiteResource.reader.path)\(query)" title="\(title)" width="\(width)" \
            height="\(height)" frameborder="0" scrolling="no"></iframe>
            """
        return [
            "version": "1.0", "type": "rich", "title": title, "provider_name": settings.name, "provider_url": home,
            "width": width, "height": height, "html": html.text,
        ]
    }

    /// The title of what a link is to, and the query with which `/reader` shows that.
    private func embeddable(at link: String, home: String) throws -> (title: String, query: String)? {
        guard let target = URLComponents(string: link), let site = URLComponents(string: home),
            target.host?.lowercased() == site.host?.lowercased()
        else { return nil }
        let sitePath = Self.segments(of: site)
        guard Self.segments(of: target).starts(with: sitePath) else { return nil }

        let path = Array(Self.segments(of: target).dropFirst(sitePath.count))
        let isMap = path.isEmpty || path == [SiteResource.reader.path]
        let isStoryPage = path.count == 2 && path[0] == "stories"
        guard isMap || isStoryPage else { return nil }

        if let segment = isStoryPage ? path[1] : Self.parameter("story", of: target).map(StoryPath.segment) {
            return try publicStory(atSegment: segment).map { ($0.title, "?story=\($0.id.percentEncoded)") }
        }
        let topic = Self.parameter("topic", of: target)
        return (topic ?? settings.name, SiteResource.home(topic: topic).path)
    }

    private static func segments(of address: URLComponents) -> [String] {
        address.percentEncodedPath.split(separator: "/").compactMap(\.removingPercentEncoding)
    }

    /// A browser writes a space in a query as "+", which `URLComponents` does not undo.
    private static func parameter(_ name: String, of address: URLComponents) -> String? {
        let encoded = address.percentEncodedQueryItems?.first { $0.name == name }?.value
        return encoded?.replacing("+", with: " ").removingPercentEncoding
    }
}
