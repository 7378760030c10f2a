import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsModel

/// What an import reads: uploaded files, or something on the web.
package enum ImportInput: Sendable, JSONConvertible {
    case files([(name: String, size: Int)])
    /// Any file that could be uploaded, such as a feed.
    case address(URL)
    /// A site, through its REST API.
    case wordPress(URL)

    private static let mostFiles = 10
    private static let mostPages = 500

    init(_ fields: JSONFields) throws {
        guard !fields.has("url") else {
            let url = try fields.required(
                "url", .webAddress)
            guard url.user == nil else { throw FieldError("the address must not hold a password", field: "url") }
            self = try fields.optional("wordpress", .bool) == true ? .wordPress(url) : .address(url)
            return
        }
        let files = try fields.each("files") { _, file throws(FieldError) in
            (
                name: String(try file.required("name", .string).printable.prefix(200)),
                size: try file.required("size", .integer(in: 0...Int(1e15)))
            )
        }
        guard (1...Self.mostFiles).contains(files.count) else {
            throw FieldError("choose 1 to \(Self.mostFiles) files", field: "files")
        }
        guard files.reduce(0, { $0 + $1.size }) <= Records.largestBytes else {
            throw HTTPError(
                413, "too_large", "the files are larger than the limit of \(Records.largestBytes >> 20) MB",
                field: "files")
        }
        self = .files(files)
    }

    package var json: JSONValue {
        switch self {
        case .files(let files): ["files": files.map { ["name": $0.name, "size": $0.size] as JSONValue }]
        case .address(let url): ["url": url.absoluteString]
        case .wordPress(let url): ["url": url.absoluteString, "wordpress": true]
        }
    }

    /// Nil for files.
    package func fetch(allowingPrivateAddresses: Bool, sheet: String?) throws(InputError) -> Records? {
        var fetcher = Fetcher()
        fetcher.allowsPrivateAddresses = allowingPrivateAddresses
        switch self {
        case .files: return nil
        case .address(let url):
            return try Records(name: url.absoluteString, data: Self.get(url, named: url, fetcher).body, sheet: sheet)
        case .wordPress(let site): return try Self.posts(of: site, fetcher)
        }
    }

    /// `rest_route` works whether or not the site has pretty permalinks. An address that is already in the API is kept.
    private static func posts(of site: URL, _ fetcher: Fetcher) throws(InputError) -> Records {
        let text = String(site.absoluteString.prefix { $0 != "#" })
        let base =
            text.contains("/wp/v2/")
            ? text
            : text.prefix { $0 != "?" }.replacing(/(\/wp-json)?\/*$/, with: "", maxReplacements: 1)
                + "/?rest_route=/wp/v2/posts"
        let fields =
            "id,slug,link,status,date_gmt,title,excerpt,meta,geo,geo_latitude,geo_longitude,geo_address,geo_public,_links,_embedded"
        var (posts, pages, total, bytes, page) = ([JSONValue](), 1, Int?.none, 0, 0)
        let deadline = ContinuousClock.now + .seconds(900)
        while page < pages {
            page += 1
            let query =
                "per_page=100&page=\(page)&orderby=id&order=asc&_embed=wp:term,wp:featuredmedia&_fields=\(fields)"
            guard let url = URL(string: base + (base.contains("?") ? "&" : "?") + query) else {
                throw InputError(file: text, "the address is not valid")
            }
            let answer = try get(url, named: site, fetcher)
            guard let found = answer.body.json?.elements, found.allSatisfy({ $0["id"] != nil }) else {
                throw InputError(
                    file: site.absoluteString, "it did not answer as WordPress does. Is its REST API switched off?")
            }
            (posts, bytes) = (posts + found, bytes + answer.body.count)
            (pages, total) = (
                answer.headers["x-wp-totalpages"].flatMap { Int($0) } ?? 1,
                answer.headers["x-wp-total"].flatMap { Int($0) }
            )
            guard pages <= mostPages, bytes <= Records.largestBytes, .now < deadline else {
                throw InputError(
                    file: site.absoluteString,
                    "it passes the limit of \(mostPages * 100) posts, \(Records.largestBytes >> 20) MB or 15 minutes. Import its export file"
                )
            }
        }
        // A post that came or went meanwhile shifts the pages, and an empty list is likelier a fault than a purge.
        let isWhole = !posts.isEmpty && Set(posts.map { $0["id"]?.text }).count == total
        return WordPress.records(of: posts, site: site.absoluteString, isWhole: isWhole)
    }

    private static func get(_ url: URL, named name: URL, _ fetcher: Fetcher) throws(InputError) -> Fetcher.Answer {
        let answer: Fetcher.Answer
        do {
            answer = try fetcher.fetch(url, keeping: ["x-wp-total", "x-wp-totalpages"])
        } catch {
            throw InputError(file: name.absoluteString, "it could not be fetched: \(error)")
        }
        guard answer.status == 200 else {
            throw InputError(file: name.absoluteString, "it answered with the status \(answer.status)")
        }
        return answer
    }
}
