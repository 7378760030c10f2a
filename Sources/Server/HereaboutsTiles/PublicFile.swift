import HereaboutsStore
import Synchronization

/// A public file that a cache may keep: a page of a tile, the config, or one of the editor's scripts.
package final class PublicFile: Sendable {
    package let bytes: [UInt8]
    /// The entity tag. It depends on the content alone, so every node and every restart gives the same.
    package let tag: String
    /// Nil until it is first needed, since most tiles are never asked for.
    private let cachedGzip = Mutex<[UInt8]?>(nil)

    /// - Parameter tag: Nil uses a hash of the bytes.
    package init(_ bytes: [UInt8], tag: String? = nil) {
        self.bytes = bytes
        self.tag = tag ?? Sodium.hash(bytes)
    }

    /// The file compressed with gzip. Nil if there is no memory to compress it.
    package var gzippedBytes: [UInt8]? {
        cachedGzip.withLock { cached in
            if cached == nil { cached = Gzip.compress(bytes) }
            return cached
        }
    }

    /// The file's size as a phone downloads it.
    var downloadBytes: Int { gzippedBytes?.count ?? bytes.count }
}
