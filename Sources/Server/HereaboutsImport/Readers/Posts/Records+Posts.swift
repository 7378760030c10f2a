import Foundation
import HereaboutsText

// Turns posts (articles from a feed or a publishing system) into rows, with columns whose names `ColumnRecognizer`
// knows.
//
// A spreadsheet's row is rejected for a text that is too long or a link that is not valid, so that the editor can
// correct it. An editor cannot correct a feed, so here such a text is cut, and such a link is dropped.
extension Records {
    /// A custom field is one that a site has added to its posts. If it has one of these names, its column is called
    /// "custom NAME", so that it does not clash with the standard one.
    private static let standardPostColumns: Set = [
        "id", "title", "blurb", "link", "slug", "image", "publisher", "published", "categories", "lat", "lon",
        "position", "address",
    ]
    /// Plug-ins can add hundreds of custom fields.
    private static let mostCustomColumns = 60
    /// A longer id is replaced by a hash of it.
    private static let longestPostID = 200
    private static let longestPostLink = 2000

    /// Adds a row for each post.
    mutating func addPosts(_ posts: [Post]) {
        for post in Self.separatingSharedIDs(of: posts) {
            addPost(post)
        }
        // `usableLink` has dropped any relative link, such as "/news/pier". The editor gets one message for all of
        // them, at the first post that had one.
        if let post = posts.first(where: { $0.link?.hasPrefix("/") == true }) {
            addNote(row: post.line, "its link does not name its site, and was left out, as any other such link was")
        }
    }

    /// Gives posts that share an id new ones, from their titles or else their positions. If neither differs among
    /// them, they keep the id. A feed's items share an id when they have no guid and all link to one page.
    private static func separatingSharedIDs(of posts: [Post]) -> [Post] {
        var separated = posts
        let indicesByID = Dictionary(grouping: posts.indices) { posts[$0].id }
        for (id, indices) in indicesByID where indices.count > 1 {
            guard let id else { continue }
            let titlesDiffer = Set(indices.map { posts[$0].title }).count > 1
            let positionsDiffer = Set(indices.map { positionKey(of: posts[$0]) }).count > 1
            guard titlesDiffer || positionsDiffer else { continue }
            for index in indices {
                let distinction = titlesDiffer ? posts[index].title : positionKey(of: posts[index])
                // `derivedID` is a hash of the text, which is the same at every import.
                separated[index].id = "\(id)|\(distinction ?? "")".derivedID
            }
        }
        return separated
    }

    /// A text that is the same for posts at the same position. A post with shapes is taken to be at the rounded centre
    /// of the first.
    private static func positionKey(of post: Post) -> String {
        guard case .shapes(let shapes) = post.geometry else { return "\(post.latitude ?? ""),\(post.longitude ?? "")" }
        return shapes.first?.center.roundedText ?? ""
    }

    private mutating func addPost(_ post: Post) {
        var cells = Self.textCells(of: post)
        // A post is restricted if it is unpublished, or its location is private. Its location is then left out
        // altogether, and so are its custom fields, which may hold one.
        let isPublic = post.restriction == nil
        if isPublic {
            cells += Self.locationCells(of: post)
            cells += addCustomColumns(for: post.customFields)
        }
        addRow(line: post.line, cells, geometry: isPublic ? post.geometry : nil, restriction: post.restriction)
        // If the site failed to give some categories, a sensitive one may be missing, so the story is kept a draft.
        rows[rows.count - 1].hasUnreadCategories = post.hasUnreadCategories
        rows[rows.count - 1].body = isPublic ? post.body : nil
    }

    private static func textCells(of post: Post) -> [NamedCell] {
        [
            NamedCell("id", post.id.map { $0.count > longestPostID ? $0.derivedID : $0 }),
            NamedCell("title", post.title?.oneLine(limit: TextLimit.titleOrBlurb)),
            // The reader of the post's format has already cut the blurb to length.
            NamedCell("blurb", post.blurb),
            NamedCell("link", usableLink(post.link)),
            NamedCell("slug", post.slug),
            NamedCell("image", usableLink(post.image)),
            NamedCell("publisher", post.publisher?.oneLine(limit: TextLimit.publisher)),
            NamedCell("published", post.publicationDate?.iso8601),
            NamedCell("categories", categoriesCell(post.categories)),
            // ``CautionColumns`` finds this column by the word "categories". The story gets a parent category only if
            // that is sensitive (it needs a person's approval) or is excluded from the import.
            NamedCell("parent categories", post.parentCategories.joined(separator: ";")),
        ]
    }

    private static func locationCells(of post: Post) -> [NamedCell] {
        [
            NamedCell("lat", post.latitude),
            NamedCell("lon", post.longitude),
            // A latitude and a longitude in one text.
            NamedCell("position", post.position),
            NamedCell("address", post.address),
        ]
    }

    /// Nil unless the text is a whole web address that a story can hold.
    private static func usableLink(_ text: String?) -> String? {
        guard let text, text.count <= longestPostLink, URL(webAddress: text.trimmed) != nil else { return nil }
        return text
    }

    /// The categories with semicolons between them, without repeats or WordPress's default, "Uncategorized".
    private static func categoriesCell(_ categories: [String]) -> String {
        var seen: Set = ["uncategorized"]
        var names: [String] = []
        for category in categories {
            // These marks would split the name when the cell is read.
            let characters = HTML.decodingEntities(category).map { ";,|".contains($0) ? " " : $0 }
            let name = String(characters).oneLine(limit: TextLimit.category)
            if seen.insert(name.lowercased()).inserted { names.append(name) }
        }
        return names.joined(separator: ";")
    }

    /// Adds the fields' names to ``customColumns`` while there is room, and returns the cells of those that fit.
    private mutating func addCustomColumns(for fields: [NamedCell]) -> [NamedCell] {
        var cells: [NamedCell] = []
        for field in fields where field.text?.isEmpty == false {
            let isTaken = Self.standardPostColumns.contains(field.name)
            let name = isTaken ? "custom \(field.name)" : String(field.name.prefix(Self.longestColumnName))
            guard customColumns.contains(name) || customColumns.count < Self.mostCustomColumns else { continue }
            customColumns.insert(name)
            cells.append(NamedCell(name, field.text))
        }
        return cells
    }
}
