import Foundation
import HereaboutsFetch
import HereaboutsImport
import HereaboutsStories
import HereaboutsText

/// Reads a site's posts through WordPress's REST API, page by page.
struct WordPressSite {
    /// What one reading of the site found.
    struct Posts {
        let records: Records
        /// How many posts the site says that there are, or else how many came.
        let total: Int
        /// When each post was published, by which the caller tells new posts from those that have only been edited.
        let publicationDates: [Date]
    }

    /// The posts of every page, and what shows whether they are all that the site has.
    private struct Pages {
        var posts: [JSONValue] = []
        /// What each page gave as the site's number of posts.
        var statedTotals: [Int] = []
        /// Whether the site ignores the page number, and gives the same posts each time.
        var areRepeated = false

        /// Why some posts may be missing. Nil if none can be.
        var incompleteness: String? {
            if areRepeated { return "it gives the same posts for every page, so only \(posts.count) were read" }
            // A post that comes or goes shifts the later pages, and one at a page's edge is then missed.
            if Set(statedTotals).count > 1 { return "its posts changed while they were read, so some may be missing" }
            guard let total = statedTotals.last, total != posts.count else { return nil }
            return "it says that it has \(total) posts, and gave \(posts.count)"
        }
    }

    /// How many posts are asked for in each request, which is the most that WordPress allows.
    private static let pageSize = 100
    private static let mostPages = 500
    /// How long reading all of the pages may take.
    private static let longestMinutes = 15
    /// The pause between pages, since each makes a small site's server work hard.
    private static let pauseSeconds = 0.2
    /// How far back a date in a query is moved. WordPress may compare the date with its own local time, which can be
    /// most of a day off.
    private static let zoneMarginSeconds = Seconds.perDay
    /// A badly set up site prints PHP's warnings ("notices") before or after the posts, which spoils the JSON. This
    /// much of each end of such an answer is searched for one, to quote to the editor.
    private static let bytesSearchedForNotices = 2000
    /// The members of a post to ask for. `meta`, `acf` (the plug-in Advanced Custom Fields) and those that start with
    /// `geo` may hold its position. `_links` and `_embedded` bring its categories and image.
    private static let wantedFields = [
        "id", "slug", "link", "status", "date_gmt", "title", "excerpt", "meta", "acf", "geo", "geo_latitude",
        "geo_longitude", "geo_address", "geo_public", "_links", "_embedded",
    ].joined(separator: ",")

    /// The articles, in which places are looked for, are asked for until this many bytes of them are held. The later
    /// posts come with their excerpts alone.
    private static let mostArticleBytes = 100 * 1024 * 1024

    private let site: URL
    private let fetcher: SourceFetcher

    init(_ site: URL, fetcher: SourceFetcher) {
        self.site = site
        self.fetcher = fetcher
    }

    /// - Parameters:
    ///   - since: Leaves out the posts that were published before this.
    ///   - modifiedSince: Leaves out the posts that have not changed since this.
    func posts(since: Date?, modifiedSince: Date? = nil) throws(InputError) -> Posts {
        let filters = Self.dateFilter("after", since) + Self.dateFilter("modified_after", modifiedSince)
        // The posts come in order of id, each with its categories and tags (`wp:term`) and its main image.
        let orderAndFields = "&orderby=id&order=asc&_embed=wp:term,wp:featuredmedia&_fields=\(Self.wantedFields)"
        let pages = try readPages(query: filters + orderAndFields)
        let posts = pages.posts

        // If the list is marked as complete, the import withdraws the stored stories that it lacks. An empty list is
        // never so marked, since a fault of the site is likelier than the deletion of every post.
        let isComplete = modifiedSince == nil && !posts.isEmpty && pages.incompleteness == nil
        // A complete list is marked in one of two ways: as the whole site, or as every post since a date.
        var records = WordPress.records(of: posts, site: site.absoluteString, isWhole: isComplete && since == nil)
        if isComplete { records.completeSince = since }

        let isSuspiciouslyEmpty = posts.isEmpty && since == nil && modifiedSince == nil
        if let cause = pages.incompleteness ?? (isSuspiciouslyEmpty ? "it lists no posts" : nil) {
            records.notes.append(InputError(file: site.absoluteString, cause + ". Nothing was withdrawn"))
        }
        return Posts(
            records: records, total: pages.statedTotals.last ?? posts.count,
            publicationDates: posts.compactMap(Self.publicationDate))
    }

    /// How many posts the site has, by one small request. Nil if it does not say.
    func postCount(since: Date?) throws(InputError) -> Int? {
        let url = try address(query: "per_page=1&page=1&_fields=id" + Self.dateFilter("after", since))
        // `named` is the address that an error shows.
        return try fetcher.answer(from: url, named: site).number(inHeader: "x-wp-total")
    }

    /// - Parameter query: It must end with the list of fields.
    private func readPages(query: String) throws(InputError) -> Pages {
        let deadline = ContinuousClock.now + .seconds(Double(Self.longestMinutes) * Seconds.perMinute)
        var pages = Pages()
        var seenIDs: Set<String?> = []
        var byteCount = 0
        var heldArticleBytes = 0
        for page in 1... {
            let articleField = heldArticleBytes < Self.mostArticleBytes ? ",content" : ""
            let url = try address(query: "per_page=\(Self.pageSize)&page=\(page)" + query + articleField)
            let answer = try fetcher.answer(from: url, named: site)
            let isPastLastPage = page > 1 && answer.json?["code"]?.text == "rest_post_invalid_page_number"
            if isPastLastPage { break }

            let given = try posts(in: answer, page: page)
            let new = given.filter { seenIDs.insert($0["id"]?.text).inserted }
            let kept = new.map(WordPress.droppingUnneededContent)
            pages.posts += kept
            heldArticleBytes += Self.articleBytes(of: kept)
            byteCount += answer.body.count - Self.articleBytes(of: given)
            let total = answer.number(inHeader: "x-wp-total")
            if let total { pages.statedTotals.append(total) }
            // A full page with nothing new shows that the site ignores the page number.
            if given.count >= Self.pageSize, new.isEmpty { pages.areRepeated = true }

            // A proxy may drop headers, so the end is found by the first of these that is available:
            // - the number of pages, in "x-wp-totalpages";
            // - the number of posts, in "x-wp-total";
            // - a page with nothing new. A short page need not be the last, since a plug-in may shorten it.
            let mayHaveMore = !new.isEmpty && pages.posts.count < (total ?? .max)
            let pageCount = answer.number(inHeader: "x-wp-totalpages") ?? (mayHaveMore ? page + 1 : page)
            guard pageCount <= Self.mostPages, byteCount <= Records.largestBytes, .now < deadline else {
                throw tooLarge
            }
            guard page < pageCount, !pages.areRepeated else { break }
            Thread.sleep(forTimeInterval: Self.pauseSeconds)
        }
        return pages
    }

    private static func articleBytes(of posts: [JSONValue]) -> Int {
        posts.reduce(0) { $0 + ($1["content"]?["rendered"]?.text?.utf8.count ?? 0) }
    }

    /// The part of a query that leaves out posts from before a date, or nothing if the date is nil. It asks for a day
    /// more than is wanted, and the import then applies the exact date.
    private static func dateFilter(_ name: String, _ date: Date?) -> String {
        guard let date else { return "" }
        // The sample date only gives the length to keep, which cuts off any fraction of a second and the "Z".
        let toTheSecond = (date - zoneMarginSeconds).iso8601.prefix("2026-05-16T12:00:00".count)
        return "&\(name)=\(toTheSecond)Z"
    }

    private static func publicationDate(of post: JSONValue) -> Date? {
        guard let text = post["date_gmt"]?.text else { return nil }
        return try? TimestampParser().parse(text).date(in: .gmt)
    }

    /// The address of the API's list of posts, with a query. It uses `?rest_route=`, which works on every site, where
    /// `/wp-json/` works only if the site has "pretty permalinks" switched on. If the editor gave an address that is
    /// already in the API, that is used.
    private func address(query: String) throws(InputError) -> URL {
        let given = String(site.absoluteString.prefix { $0 != "#" })
        // The site's front page is the given address without any query, final "/wp-json" or final slash.
        let home = given.prefix { $0 != "?" }.replacing(/(\/wp-json)?\/*$/, with: "", maxReplacements: 1)
        let endpoint = given.contains("/wp/v2/") ? given : home + "/?rest_route=/wp/v2/posts"
        let separator = endpoint.contains("?") ? "&" : "?"
        guard let url = URL(string: endpoint + separator + query) else {
            throw InputError(file: given, "the address is not valid")
        }
        return url
    }

    /// Throws, with the likeliest cause, unless the answer is a list of posts.
    private func posts(in answer: Fetcher.Answer, page: Int) throws(InputError) -> [JSONValue] {
        guard answer.status == 200 else { throw SourceFetcher.error(for: answer, from: site) }
        // A theme's file that was saved with a byte order mark puts one before every answer.
        let body = Data(answer.body.trimmingPrefix("\u{FEFF}".utf8))
        if let posts = (try? JSONValue(body))?.elements, posts.allSatisfy({ $0["id"] != nil }) { return posts }

        let cause =
            if let notice = Self.phpNotice(in: body) {
                "PHP printed a notice with its posts: \"\(notice)\". Turn off its display_errors"
            } else if page == 1 {
                "it did not answer as WordPress does. Is its REST API switched off?"
            } else {
                "its page \(page) is not a list of posts. A firewall may have stepped in"
            }
        throw InputError(file: site.absoluteString, cause)
    }

    private static func phpNotice(in body: Data) -> String? {
        let ends = body.prefix(bytesSearchedForNotices) + body.suffix(bytesSearchedForNotices)
        let withoutTags = String(decoding: ends, as: UTF8.self).replacing(/<[^<>]*>/, with: "")
        // The notice is cut at the end of its line, or at a "[", which may be the start of the list of posts.
        let notice = withoutTags.firstMatch(of: /(?:Notice|Warning|Deprecated|Fatal error): [^\n\[]{1,200}/)
        return notice?.output.trimmed.withoutControlCharacters
    }

    private var tooLarge: InputError {
        let limits = "\(Self.mostPages * Self.pageSize) posts, \(Records.largestBytes >> 20) MB"
        return InputError(
            file: site.absoluteString,
            "it passes the limit of \(limits) or \(Self.longestMinutes) minutes. "
                + "Import its export file, or only the posts since a date")
    }
}

extension Fetcher.Answer {
    fileprivate func number(inHeader name: String) -> Int? { headers[name].flatMap { Int($0) } }
}
