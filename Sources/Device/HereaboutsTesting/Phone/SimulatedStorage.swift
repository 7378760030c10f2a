import Foundation
import HereaboutsKit
import HereaboutsStorage

/// The engine's state file on a ``SimulatedPhone``. It is kept in memory, but every load goes through the real format.
package final class SimulatedStorage: StoragePort {
    private enum File {
        case missing
        /// A save that has not been encoded. Most are replaced within a second, so encoding waits until one is read.
        case state(SavedState)
        /// Bytes that a test put there.
        case bytes(Data)
    }

    /// Makes loads and saves fail, as they do between a restart and the first unlock.
    package var isLocked = false
    /// Makes saves fail.
    package var isFull = false
    /// The copy that was kept of a damaged file, if any.
    package private(set) var damagedCopy: Data?

    private var file = File.missing

    package init() {}

    /// The file's bytes, for a test to read or replace. Nil if there is no file.
    package var contents: Data? {
        get { try? encodedFile() }
        set { file = newValue.map(File.bytes) ?? .missing }
    }

    package func load() throws(StorageError) -> SavedState? {
        try requireUnlocked()
        guard let data = try encodedFile() else { return nil }
        return try SavedState(decoding: data)
    }

    package func save(_ state: SavedState) throws(StorageError) {
        try requireUnlocked()
        guard !isFull else { throw .unavailable("the disk is full") }
        file = .state(state)
    }

    package func setAsideDamagedState() {
        damagedCopy = contents
    }

    private func requireUnlocked() throws(StorageError) {
        guard !isLocked else { throw .unavailable("the phone is locked") }
    }

    private func encodedFile() throws(StorageError) -> Data? {
        switch file {
        case .missing: nil
        case .state(let state): try state.encoded()
        case .bytes(let data): data
        }
    }
}
