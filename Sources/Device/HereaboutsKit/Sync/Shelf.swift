import Foundation
import HereaboutsText

/// The downloads that are on the disk, under a limit on their size. Anything here that cannot be read is fetched again.
final class Shelf {
    struct Entry: Codable {
        var etag: String?
        /// Zero if there is no file: the tile is empty, or had to make room.
        var bytes: Int
        var checked: Date
        var due: Date
        /// Attempts in a row that failed.
        var failures = 0

        /// False if the entry only records failures.
        var hasArrived: Bool { checked > .distantPast }
    }

    struct Index: Codable {
        var version = 1
        var source: URL
        var entries: [String: Entry] = [:]
        /// Rounds in a row that did not finish, or got no config.
        var failures = 0
        var retryAt: Date?
        /// Why the last round failed, so that a launch during the back-off can still say.
        var failure: String?
    }

    private static let indexName = "index"
    /// Empty tiles take no bytes, so their number is bounded too.
    private static let mostEntries = 2000

    var index: Index
    let limitBytes: Int
    private let cache: any CachePort

    init(cache: any CachePort, source: Source, limitBytes: Int) {
        let saved = cache.read(Self.indexName).flatMap { try? JSONDecoder().decode(Index.self, from: $0) }
        index = saved.flatMap { $0.version == 1 && $0.source == source.url ? $0 : nil } ?? Index(source: source.url)
        (self.cache, self.limitBytes) = (cache, limitBytes)
        // A kill can come between writing a file and writing the index.
        for name in cache.names where name != Self.indexName && index.entries[name] == nil { cache.remove(name) }
    }

    func save() {
        _ = (try? JSONEncoder().encode(index)).map { cache.write($0, to: Self.indexName) }
    }

    /// Nil if there is no file. One that is lost or damaged is forgotten.
    func read<Value>(_ resource: Resource, _ decode: (Data) throws -> Value) -> Value? {
        guard index.entries[resource.name]?.bytes ?? 0 > 0 else { return nil }
        if let value = cache.read(resource.name).flatMap({ try? decode($0) }) { return value }
        index.entries[resource.name] = nil
        cache.remove(resource.name)
        return nil
    }

    /// Deletes the downloads that were last checked too long from now, and returns whether there were any. The config stays.
    func removeStories(olderThan seconds: TimeInterval, at now: Date) -> Bool {
        let old = index.entries.filter { name, entry in
            name != Resource.config.name && entry.hasArrived && abs(now.since(entry.checked)) > seconds
        }
        for (name, entry) in old {
            index.entries[name] = Entry(bytes: 0, checked: .distantPast, due: entry.due, failures: entry.failures)
            cache.remove(name)
        }
        return !old.isEmpty
    }

    /// Returns false, and leaves what was there, if the disk refuses.
    ///
    /// - Parameter wanted: What is in use, most needed first. It goes last when room must be made.
    func put(_ data: Data, as resource: Resource, _ entry: Entry, wanted: [Resource]) -> Bool {
        guard data.isEmpty || cache.write(data, to: resource.name) else { return false }
        if data.isEmpty { cache.remove(resource.name) }
        index.entries[resource.name] = entry
        var excess = index.entries.values.reduce(-limitBytes) { $0 + min(max($1.bytes, 0), limitBytes) }
        guard excess > 0 || index.entries.count > Self.mostEntries else { return true }
        let names = wanted.map(\.name)
        for (name, old) in index.entries.sorted(by: { ($0.value.checked, $0.key) < ($1.value.checked, $1.key) })
        where !names.contains(name) {
            guard excess > 0 || index.entries.count > Self.mostEntries else { break }
            (excess, index.entries[name]) = (excess - max(old.bytes, 0), nil)
            cache.remove(name)
        }
        // These keep their entries, or they would be fetched and dropped again at every wake-up.
        for name in names.reversed() where excess > 0 {
            excess -= max(index.entries[name]?.bytes ?? 0, 0)
            index.entries[name]?.bytes = 0
            index.entries[name]?.etag = nil
            cache.remove(name)
        }
        return true
    }
}
