import Foundation
import HereaboutsFetch
import HereaboutsImport
import HereaboutsText

/// Reads a site's posts through WordPress's REST API.
struct WordPressSite {
    /// What one pass over the site found.
    struct Listing {
        var records: Records
        /// How many posts the site says that there are, or else how many came.
        var total: Int
        /// When each was published.
        var dates: [Date]
    }

    /// The posts of every page, and what shows whether they are all that the site has.
    private struct Pass {
        var posts: [JSONValue] = []
        /// What each page gave as the number of posts.
        var totals: [Int] = []
        var repeatsPages = false

        /// Why some posts may be missing. Nil if none can be.
        var shortfall: String? {
            if repeatsPages { return "it gives the same posts for every page, so only \(posts.count) were read" }
            // A post that comes or goes shifts the later pages, and one at a page's edge is then missed.
            if Set(totals).count > 1 { return "its posts changed while they were read, so some may be missing" }
            guard let total = totals.last, total != posts.count else { return nil }
            return "it says that it has \(total) posts, and gave \(posts.count)"
        }
    }

    /// The most that WordPress allows.
    private static let pageSize = 100
    private static let mostPages = 500
    private static let longestTime = Duration.seconds(900)
    /// Between pages, since each makes a small site's server work hard.
    private static let pauseSeconds = 0.2
    /// WordPress may compare a date with its own local time, which can be most of a day off.
    private static let zoneMarginSeconds = 86_400.0
    /// PHP prints its notices before or after the posts, so only this much of each end is searched for them.
    private static let searchedBytes = 2000
    private static let fields =
        "id,slug,link,status,date_gmt,title,excerpt,meta,acf,geo,geo_latitude,geo_longitude,geo_address,geo_public,_links,_embedded"

    private let site: URL
    private let source: SourceFetcher

    init(_ site: URL, source: SourceFetcher) {
        self.site = site
        self.source = source
    }

    /// - Parameters:
    ///   - since: Leaves out the posts that were published before this.
    ///   - modifiedSince: Leaves out those that have not changed since this.
    func posts(since: Date?, modifiedSince: Date? = nil) throws(InputError) -> Listing {
        let filters =
            Self.filter("after", since) + Self.filter("modified_after", modifiedSince)
            + "&orderby=id&order=asc&_embed=wp:term,wp:featuredmedia&_fields=\(Self.fields)"
        let pass = try readPages(filters: filters)
        let posts = pass.posts
        // An empty list is likelier a fault than a purge.
        let isComplete = modifiedSince == nil && !posts.isEmpty && pass.shortfall == nil
        var records = WordPress.records(of: posts, site: site.absoluteString, isWhole: isComplete && since == nil)
        if isComplete { records.completeSince = since }
        let isFiltered = since != nil || modifiedSince != nil
        if let shortfall = pass.shortfall ?? (posts.isEmpty && !isFiltered ? "it lists no posts" : nil) {
            records.notes.append(InputError(file: site.absoluteString, shortfall + ". Nothing was withdrawn"))
        }
        let dates = posts.compactMap {
            $0["date_gmt"]?.text.flatMap { try? TimestampParser().parse($0) }?.date(in: .gmt)
        }
        return Listing(records: records, total: pass.totals.last ?? posts.count, dates: dates)
    }

    private func readPages(filters: String) throws(InputError) -> Pass {
        let deadline = ContinuousClock.now + Self.longestTime
        var pass = Pass()
        var ids: Set<String?> = []
        var bytes = 0
        for page in 1... {
            let answer = try source.answer(
                from: address(query: "per_page=\(Self.pageSize)&page=\(page)" + filters), named: site)
            // This is how WordPress answers past its last page.
            if page > 1, answer.body.json?["code"]?.text == "rest_post_invalid_page_number" { break }
            let found = try items(in: answer, page: page)
            let new = found.filter { ids.insert($0["id"]?.text).inserted }
            pass.posts += new
            bytes += answer.body.count
            let total = answer.headers["x-wp-total"].flatMap { Int($0) }
            if let total { pass.totals.append(total) }
            if found.count >= Self.pageSize, new.isEmpty { pass.repeatsPages = true }

            // A proxy may drop either header, and a plug-in may shorten a page. With neither, only an empty page is the end.
            let statedPages = answer.headers["x-wp-totalpages"].flatMap { Int($0) }
            let mayHaveMore = !new.isEmpty && pass.posts.count < total ?? .max
            let pageCount = statedPages ?? (mayHaveMore ? page + 1 : page)
            guard pageCount <= Self.mostPages, bytes <= Records.largestBytes, .now < deadline else { throw tooLarge }
            guard page < pageCount, !pass.repeatsPages else { break }
            Thread.sleep(forTimeInterval: Self.pauseSeconds)
        }
        return pass
    }

    /// How many posts the site has, by one small request. Nil if it does not say.
    func count(since: Date?) throws(InputError) -> Int? {
        let answer = try source.answer(
            from: address(query: "per_page=1&page=1&_fields=id" + Self.filter("after", since)), named: site)
        return answer.headers["x-wp-total"].flatMap { Int($0) }
    }

    /// It lets too much through, and the import then applies the exact date.
    private static func filter(_ name: String, _ date: Date?) -> String {
        date.map { "&\(name)=\(($0 - zoneMarginSeconds).iso8601.prefix(19))Z" } ?? ""
    }

    /// `rest_route` works whether or not the site has pretty permalinks. An address that is already in the API is kept.
    private func address(query: String) throws(InputError) -> URL {
        let text = String(site.absoluteString.prefix { $0 != "#" })
        let home = text.prefix { $0 != "?" }.replacing(/(\/wp-json)?\/*$/, with: "", maxReplacements: 1)
        let base = text.contains("/wp/v2/") ? text : home + "/?rest_route=/wp/v2/posts"
        guard let url = URL(string: base + (base.contains("?") ? "&" : "?") + query) else {
            throw InputError(file: text, "the address is not valid")
        }
        return url
    }

    private func items(in answer: Fetcher.Answer, page: Int) throws(InputError) -> [JSONValue] {
        guard answer.status == 200 else { throw SourceFetcher.refusal(answer, from: site) }
        // A theme's file that was saved with a byte order mark puts one before every answer.
        let body = Data(answer.body.trimmingPrefix("\u{FEFF}".utf8))
        if let items = body.json?.elements, items.allSatisfy({ $0["id"] != nil }) { return items }
        let ends = String(decoding: body.prefix(Self.searchedBytes) + body.suffix(Self.searchedBytes), as: UTF8.self)
        let text = ends.replacing(/<[^<>]*>/, with: "")
        if let notice = text.firstMatch(of: /(?:Notice|Warning|Deprecated|Fatal error): [^\n\[]{1,200}/) {
            throw InputError(
                file: site.absoluteString,
                "PHP printed a notice with its posts: \"\(notice.0.trimmed.printable)\". Turn off its display_errors")
        }
        let cause =
            page == 1
            ? "it did not answer as WordPress does. Is its REST API switched off?"
            : "its page \(page) is not a list of posts. A firewall may have stepped in"
        throw InputError(file: site.absoluteString, cause)
    }

    private var tooLarge: InputError {
        InputError(
            file: site.absoluteString,
            "it passes the limit of \(Self.mostPages * Self.pageSize) posts, \(Records.largestBytes >> 20) MB or 15 minutes. "
                + "Import its export file, or only the posts since a date")
    }
}
