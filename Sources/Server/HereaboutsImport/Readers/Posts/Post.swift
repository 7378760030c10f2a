import Foundation
import HereaboutsText

/// An article from a feed or from WordPress.
struct Post {
    let line: Int
    var id: String?
    var slug: String?
    var title: String?
    var blurb: String?
    var link: String?
    var image: String?
    /// The attachment that holds its image, which an export lists apart.
    var imageID: String?
    var publisher: String?
    var published: String?
    var categories: [String] = []
    /// Those above its own. They count only if they are sensitive or excluded.
    var parentCategories: [String] = []
    /// Whether the site kept some of them back, so that a sensitive one may be missing.
    var hasUnreadCategories = false
    var latitude: String?
    var longitude: String?
    var position: String?
    var address: String?
    var geometry: Records.Geometry?
    var restriction: Records.Restriction?
    /// Fields of the site's own, which an editor may choose as columns.
    var customFields: [(name: String, text: String?)] = []
}

extension Records {
    private static let postColumns: Set = [
        "id", "title", "blurb", "link", "slug", "image", "publisher", "published", "categories", "lat", "lon",
        "position", "address",
    ]
    /// Plug-ins can add hundreds.
    private static let mostCustomColumns = 60

    /// Posts that share an id, as items with no id and one link do, are told apart by their titles, or else their positions.
    mutating func add(_ posts: [Post]) {
        let postsByID = Dictionary(grouping: posts, by: \.id)
        let titleCounts = postsByID.mapValues { Set($0.map(\.title)).count }
        let positionCounts = postsByID.mapValues { $0.count == 1 ? 1 : Set($0.map(\.positionKey)).count }
        for var post in posts {
            if let id = post.id, titleCounts[id] != 1 {
                post.id = "\(id)|\(post.title ?? "")".derivedID
            } else if let id = post.id, positionCounts[id] != 1 {
                post.id = "\(id)|\(post.positionKey)".derivedID
            }
            add(post)
        }
        if let first = posts.first(where: { $0.link?.hasPrefix("/") == true }) {
            note(row: first.line, "its link does not name its site, and was left out, as any other such link was")
        }
    }

    private mutating func customCells(of post: Post) -> [(name: String, text: String?)] {
        post.customFields.compactMap { field in
            let name = Self.postColumns.contains(field.name) ? "custom \(field.name)" : String(field.name.prefix(100))
            guard field.text?.isEmpty == false,
                customColumns.contains(name) || customColumns.count < Self.mostCustomColumns
            else { return nil }
            customColumns.insert(name)
            return (name, field.text)
        }
    }

    /// An editor cannot correct a feed, so trimmings that a story could not hold are dropped instead of costing the post.
    private mutating func add(_ post: Post) {
        let isShown = post.restriction == nil
        let web = { (text: String?) in
            text.flatMap { $0.count <= 2000 && URL(webAddress: $0.trimmed) != nil ? $0 : nil }
        }
        var seen: Set<String> = ["uncategorized"]
        let categories = post.categories.map {
            HTML.shortened(String(HTML.decodingEntities($0).map { ";,|".contains($0) ? " " : $0 }), to: 100)
        }
        let custom = isShown ? customCells(of: post) : []
        add(
            line: post.line,
            [
                ("id", post.id.map { $0.count > 200 ? $0.derivedID : $0 }),
                ("title", post.title.map { HTML.shortened($0, to: 300) }),
                ("blurb", post.blurb), ("link", web(post.link)), ("slug", post.slug), ("image", web(post.image)),
                ("publisher", post.publisher.map { HTML.shortened($0, to: 200) }),
                ("published", post.date?.iso8601),
                (
                    "categories",
                    categories.filter { seen.insert($0.lowercased()).inserted }.joined(separator: ";")
                ),
                ("parent categories", post.parentCategories.joined(separator: ";")),
                ("lat", isShown ? post.latitude : nil), ("lon", isShown ? post.longitude : nil),
                ("position", isShown ? post.position : nil), ("address", isShown ? post.address : nil),
            ] + custom, geometry: isShown ? post.geometry : nil, restriction: post.restriction)
        rows[rows.count - 1].hasUnreadCategories = post.hasUnreadCategories
    }
}

extension Post {
    fileprivate var positionKey: String {
        guard case .shapes(let shapes) = geometry else { return "\(latitude ?? ""),\(longitude ?? "")" }
        return shapes.first?.center.key ?? ""
    }

    /// When it was published. RSS allows the zone names of RFC 822.
    var date: Date? {
        guard let text = published else { return nil }
        let zones = ["UT": 0, "EST": 5, "EDT": 4, "CST": 6, "CDT": 5, "MST": 7, "MDT": 6, "PST": 8, "PDT": 7]
        let name = String(text.reversed().prefix(while: \.isLetter).reversed())
        let plain = zones[name].map { text.dropLast(name.count) + "-0\($0)00" } ?? text
        return (try? TimestampParser().parse(plain))?.date(in: .gmt)
    }
}
