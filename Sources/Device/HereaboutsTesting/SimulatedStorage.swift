import Foundation
import HereaboutsKit
import HereaboutsStorage

/// A phone's disk. Every load goes through the real file format.
package final class SimulatedStorage: StoragePort {
    /// As it is between a restart and the first unlock.
    package var isLocked = false
    package var isFull = false
    package private(set) var setAside: Data?

    /// A save is encoded only when something reads it, since most are replaced within a second.
    private var unencoded: SavedState?
    private var bytes: Data?

    package init() {}

    /// The state file.
    package var contents: Data? {
        get { unencoded.flatMap { try? $0.encoded() } ?? bytes }
        set { (unencoded, bytes) = (nil, newValue) }
    }

    package func load() throws(StorageError) -> SavedState? {
        guard !isLocked else { throw .unavailable("the phone is locked") }
        guard let data = try unencoded?.encoded() ?? bytes else { return nil }
        return try SavedState(decoding: data)
    }

    package func save(_ state: SavedState) throws(StorageError) {
        guard !isLocked, !isFull else { throw .unavailable(isLocked ? "the phone is locked" : "the disk is full") }
        unencoded = state
    }

    package func setAsideDamagedState() {
        setAside = contents
    }
}
