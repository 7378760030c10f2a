import Foundation

/// The contents of the cache's `index` file: which of the publisher's files of stories have been downloaded, and when
/// to ask the host for each again. ``DownloadCache`` reads and writes it. The *host* is the web server that has
/// the files.
struct CacheIndex: Codable {
    /// What is known about one *resource*: one thing that is downloaded whole, such as the publisher's config or the
    /// stories of one *tile* (a map square).
    struct Entry: Codable {
        /// The keys in the file. Phones hold files with these, so they must not change.
        private enum CodingKeys: String, CodingKey {
            case etag = "etag"
            case byteCount = "bytes"
            case checkedAt = "checked"
            case dueAt = "due"
            case failureCount = "failures"
        }

        /// The HTTP `ETag` of this copy, used to ask the host whether it has changed. Nil if the host gave none.
        var etag: String?
        /// The size of the resource's file. Zero means that there is no file, because the tile has no stories, or
        /// because its file was deleted to make room.
        var byteCount: Int
        /// When the host last gave or confirmed this copy. It is the distant past if the host never has.
        var checkedAt: Date
        /// When the resource should next be revalidated, or retried.
        var dueAt: Date
        /// How many attempts in a row have failed.
        var failureCount = 0

        /// Whether the resource has been downloaded. If not, the entry only records when to retry.
        var isDownloaded: Bool { checkedAt > .distantPast }
    }

    /// The keys in the file. Phones hold files with these, so they must not change.
    private enum CodingKeys: String, CodingKey {
        case formatVersion = "version"
        case sourceURL = "source"
        case entries = "entries"
        case failedRoundCount = "failures"
        case retryAt = "retryAt"
        case lastFailure = "failure"
    }

    /// The only format that this release reads or writes.
    static let currentVersion = 1

    var formatVersion = Self.currentVersion
    /// Where the files came from. The cache is emptied if the app changes its source.
    var sourceURL: URL
    /// The entries, by ``Resource/cacheKey``.
    var entries: [String: Entry] = [:]
    /// How many *rounds* (batches of downloads) in a row did not finish, or could not reach the host.
    var failedRoundCount = 0
    /// When the back-off after a failed round ends, and the next round may start. Nil if there is no back-off. It is
    /// set as a round starts, in case the app is killed during it, and cleared once the round ends having reached the
    /// host.
    var retryAt: Date?
    /// Why the last round failed, or nil if it did not. It is stored so that the app can still report the failure if it
    /// is relaunched before the next round.
    var lastFailure: String?

    subscript(resource: Resource) -> Entry? {
        get { entries[resource.cacheKey] }
        set { entries[resource.cacheKey] = newValue }
    }
}
