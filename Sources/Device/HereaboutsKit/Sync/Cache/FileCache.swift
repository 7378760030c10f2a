import Foundation
import HereaboutsStorage

/// Named files that the system may delete at any time, and that can be downloaded again. ``DownloadCache`` keeps
/// downloaded stories here. It is a protocol so that a simulated phone can supply its own.
package protocol CachePort: AnyObject {
    /// The names of all the files.
    var names: [String] { get }

    /// Returns nil if the file is missing or unreadable.
    func read(_ name: String) -> Data?
    /// Writes a file atomically, and returns whether that succeeded.
    func write(_ data: Data, to name: String) -> Bool
    func remove(_ name: String)
}

/// The cache of a real phone, which is a folder of its own.
package final class FileCache: CachePort {
    private let folder: URL

    package init(folder: URL) {
        self.folder = folder
    }

    package var names: [String] {
        (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
    }

    package func read(_ name: String) -> Data? {
        try? Data(contentsOf: folder.appendingPathComponent(name))
    }

    package func write(_ data: Data, to name: String) -> Bool {
        do {
            // This writes atomically, creates the folder if need be, and leaves the file readable while the phone is
            // locked.
            try data.writeForBackground(to: folder.appendingPathComponent(name))
            return true
        } catch {
            return false
        }
    }

    package func remove(_ name: String) {
        try? FileManager.default.removeItem(at: folder.appendingPathComponent(name))
    }
}
