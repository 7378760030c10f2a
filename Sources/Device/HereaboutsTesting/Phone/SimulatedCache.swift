import Foundation
import HereaboutsKit

/// The folder in which the SDK caches the stories that it downloads, on a ``SimulatedPhone``. It is kept in memory.
package final class SimulatedCache: CachePort {
    /// The files by name, for a test to read or damage.
    package var files: [String: Data] = [:]
    /// Makes writes fail.
    package var isFull = false

    package var names: [String] { Array(files.keys) }

    package func read(_ name: String) -> Data? {
        files[name]
    }

    /// Returns whether the file was written.
    package func write(_ data: Data, to name: String) -> Bool {
        guard !isFull else { return false }
        files[name] = data
        return true
    }

    package func remove(_ name: String) {
        files[name] = nil
    }
}
