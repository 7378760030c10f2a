import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// Downloads one resource, with all its pages, and checks it whole before anyone may keep it.
package struct Fetch {
    enum Outcome {
        case unchanged
        /// Empty for a tile with nothing in it.
        case fresh(Data, etag: String?)
        /// The cause names no tile, so it is safe to log.
        case failed(String)
    }

    let resource: Resource
    let source: Source
    let network: any NetworkPort
    let limitBytes: Int
    /// Whether a tile that the host does not have is an empty one.
    var mayLackTiles = false

    func start(etag: String?, then finish: @escaping (Outcome) -> Void) {
        network.get(Download(url: source.url(of: resource), etag: etag)) { reply in
            do {
                if reply?.status == 304, etag != nil { return finish(.unchanged) }
                // A file host has no file for an empty tile, and some say 403 for that.
                if case .tile = resource, mayLackTiles, reply?.status == 404 || reply?.status == 403 {
                    return finish(.fresh(Data(), etag: nil))
                }
                let body = try body(of: reply)
                switch resource {
                case .config: _ = try PublisherConfig(JSONValue(body))
                case .places: _ = try PlaceList(geoJSON: body, name: source.fileName, zone: .gmt)
                case .tile, .stories, .deals: return try gatherPages(after: body, etag: reply?.etag, then: finish)
                }
                finish(.fresh(body, etag: reply?.etag))
            } catch {
                // One file holds every place, so quoting it says nothing of where the reader is.
                finish(.failed(resource == .places ? "\(error)" : Self.cause(error)))
            }
        }
    }

    /// Reads what ``Outcome/fresh(_:etag:)`` gave. A tile is kept as an array of its pages.
    package static func stories(in data: Data, of resource: Resource, zone: TimeZone) throws -> [Story] {
        guard resource == .places else {
            guard let pages = try JSONValue(data).elements else { throw FieldError("it is not a list of pages") }
            return try pages.flatMap { try TilePage($0).stories }
        }
        return try PlaceList(geoJSON: data, name: "the reply", zone: zone).stories
    }

    private func gatherPages(after firstBody: Data, etag: String?, then finish: @escaping (Outcome) -> Void) throws {
        let first = try TilePage(JSONValue(firstBody))
        guard first.number == 1 else { throw FieldError("a page came in another's place") }
        guard first.count * firstBody.count <= limitBytes else { throw FieldError("a tile is larger than the cache") }
        var (bodies, hasFailed) = ([1: firstBody], false)
        func finishIfWhole() {
            guard bodies.count == first.count else { return }
            let joined =
                Data("[".utf8) + bodies.sorted { $0.key < $1.key }.map(\.value).joined(separator: ",".utf8)
                + Data("]".utf8)
            finish(.fresh(first.stories.isEmpty && first.count == 1 ? Data() : joined, etag: etag))
        }
        finishIfWhole()
        for number in (1...first.count).dropFirst() {
            network.get(Download(url: source.url(of: resource, page: number))) { reply in
                guard !hasFailed else { return }
                do {
                    let body = try body(of: reply)
                    let page = try TilePage(JSONValue(body))
                    guard (page.number, page.count, page.edition) == (number, first.count, first.edition) else {
                        throw FieldError("a tile changed between two of its pages")
                    }
                    guard bodies.values.reduce(body.count, { $0 + $1.count }) <= limitBytes else {
                        throw FieldError("a tile is larger than the cache")
                    }
                    bodies[number] = body
                    finishIfWhole()
                } catch {
                    hasFailed = true
                    finish(.failed(Self.cause(error)))
                }
            }
        }
    }

    private func body(of reply: Download.Reply?) throws(FieldError) -> Data {
        guard let reply else { throw FieldError("no whole reply came") }
        guard reply.status == 200 else { throw FieldError("the reply had the status \(reply.status)") }
        guard reply.body.count <= limitBytes else { throw FieldError("the reply is larger than the cache") }
        return reply.body
    }

    /// An `InputError` quotes the text, which could be a place near the reader.
    private static func cause(_ error: any Error) -> String {
        (error as? FieldError)?.description ?? "the reply is not the JSON that was expected"
    }
}

extension PlaceList {
    /// One bad feature must not cost the rest, and ids must not shift when one is added.
    ///
    /// - Parameter zone: For dates that give none.
    package init(geoJSON data: Data, name: String, zone: TimeZone) throws(InputError) {
        self = try GeoJSON.places(in: TextFile(name: name, data: data).text, file: name, zone: zone, isLenient: true)
        if stories.isEmpty, let first = warnings.first { throw first }
    }
}
