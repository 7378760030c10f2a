import HereaboutsHTTP
import HereaboutsStore
import Synchronization

/// A public file that a cache may keep: a page of a tile, the config, or a script.
final class Document: Sendable {
    /// Under this, gzip saves less than a packet.
    private static let leastBytesToCompress = 1000

    let bytes: [UInt8]
    /// The tag depends on the content alone, so every node and every restart gives the same.
    private let tag: String
    /// Made at the first request, since most tiles never get one.
    private let compressed = Mutex<[UInt8]?>(nil)

    init(_ bytes: [UInt8], tag: String? = nil) {
        (self.bytes, self.tag) = (bytes, tag ?? Sodium.hash(bytes))
    }

    func response(to request: Request, cacheControl: String, type: String = "application/json") -> Response {
        let isCompressed =
            bytes.count >= Self.leastBytesToCompress && request.header("accept-encoding").map(Self.acceptsGzip) == true
        var response = Response(status: 304, type: nil)
        if request.header("if-none-match").map(matches) != true {
            let body = isCompressed ? gzipped : nil
            response = Response(type: type, body: body ?? bytes)
            if body != nil { response.headers.append(("Content-Encoding", "gzip")) }
        }
        // A weak tag may stand for both encodings.
        response.headers += [("ETag", "W/\"\(tag)\""), ("Cache-Control", cacheControl), ("Vary", "Accept-Encoding")]
        response.headers.append(("Access-Control-Expose-Headers", "ETag"))
        return response
    }

    /// Its size as a phone downloads it.
    var gzippedSize: Int { gzipped?.count ?? bytes.count }

    private var gzipped: [UInt8]? {
        compressed.withLock { compressed in
            compressed = compressed ?? bytes.gzipped
            return compressed
        }
    }

    private func matches(_ tags: String) -> Bool {
        tags == "*" || tags.utf8.split(separator: UInt8(ascii: "\"")).contains { $0.elementsEqual(tag.utf8) }
    }

    private static func acceptsGzip(_ header: String) -> Bool {
        header.lowercased().utf8.split(separator: UInt8(ascii: ",")).contains { item in
            let parts = item.filter { $0 != 32 }.split(separator: UInt8(ascii: ";"))
            let weight = parts.dropFirst().first.flatMap { Double(String(decoding: $0.dropFirst(2), as: UTF8.self)) }
            return parts.first?.elementsEqual("gzip".utf8) == true && weight != 0
        }
    }
}
