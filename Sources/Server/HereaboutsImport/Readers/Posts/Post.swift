import Foundation
import HereaboutsText

/// An article from a feed or a publishing system. Each reader of posts fills these in, and `Records.addPosts` turns
/// them into rows.
///
/// The reader has removed any HTML from the title and the blurb. The other texts are as the source gave them.
struct Post {
    /// The names for time zones that RFC 822 allows in a feed's dates. Foundation's `TimeZone(abbreviation:)` is not
    /// used, because it takes "EST" to mean New York, whose offset changes in summer.
    private static let offsetsByZoneName = [
        "UT": "-0000", "EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500",
        "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
    ]

    /// The number by which messages about the import refer to this post: its line in the file, or its position among
    /// the posts that were fetched from a site.
    let line: Int
    var id: String?
    /// The last part of the post's web address, such as "pier-reopens".
    var slug: String?
    var title: String?
    var blurb: String?
    /// The whole article, in which places can be looked for. It is never published.
    var body: ArticleBody?
    var link: String?
    var image: String?
    /// The id of the attachment that is the post's image, which a WordPress export lists apart.
    var imageID: String?
    var publisher: String?
    /// The date of publication, as it was written.
    var publicationDateText: String?

    var categories: [String] = []
    /// The categories within which the post's own categories are nested. The story is given one of these only if that
    /// category is sensitive (its stories need a person's approval), or if the import was told to exclude it.
    var parentCategories: [String] = []
    /// Whether the site failed to give some of the categories, so that a sensitive one may be missing. The story is
    /// then kept a draft.
    var hasUnreadCategories = false

    var latitude: String?
    var longitude: String?
    /// A latitude and a longitude in one text.
    var position: String?
    var address: String?
    /// A point or an area that the source gave as a shape, and not as text.
    var geometry: Records.Geometry?

    /// Why the source keeps the post, or its location, from the public. Nil if it does not.
    var restriction: Records.Restriction?
    /// The fields that the site has added to the standard ones of its publishing system. An editor may choose them as
    /// columns.
    var customFields: [NamedCell] = []

    /// Whether the post says where it is. Plug-ins write a latitude of 0 for a post that has no place.
    var hasPosition: Bool {
        let degrees = latitude.flatMap { Double($0.trimmed) } ?? 0
        return geometry != nil || position != nil || degrees != 0
    }

    /// The post without its article, if it has a position and the options do not ask for everything.
    func droppingUnneededBody(options: ImportOptions) -> Post {
        guard hasPosition, !options.keepsEverything else { return self }
        var post = self
        post.body = nil
        return post
    }

    /// When the post was published. Nil if it does not say, or that cannot be read. A time with no zone is in UTC.
    var publicationDate: Date? {
        guard var text = publicationDateText else { return nil }
        let zoneName = String(text.reversed().prefix(while: \.isLetter).reversed())
        if let offset = Self.offsetsByZoneName[zoneName] {
            text = text.dropLast(zoneName.count) + offset
        }
        return try? TimestampParser().parse(text).date(in: .gmt)
    }
}
