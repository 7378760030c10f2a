import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsText

/// What an import reads: uploaded files, or something on the web.
package enum ImportInput: Sendable, JSONConvertible {
    case files([(name: String, size: Int)])
    /// Any file that could be uploaded, such as a feed.
    case address(URL)
    /// A site, through its REST API.
    case wordPress(URL)

    private static let mostFiles = 10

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
    package func fetch(with source: SourceFetcher, _ options: ImportOptions) throws(InputError) -> Records? {
        switch self {
        case .files: nil
        case .address(let url): try Records(name: url.absoluteString, data: source.body(of: url), options: options)
        case .wordPress(let url): try WordPressSite(url, source: source).posts(since: options.since).records
        }
    }
}
