import Foundation
import HereaboutsKit
import HereaboutsStorage

/// The file in which the SDK saves its state between launches, on a ``SimulatedPhone``. It is kept in memory, but every
/// load encodes and decodes it as a real file would be, so that a fault in the format shows in tests.
package final class SimulatedStorage: StoragePort {
    private enum File {
        case missing
        /// A save that has not been encoded. Most saves are replaced by the next without ever being read, so encoding
        /// is put off until a read, to save time.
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

    /// Keeps a copy for inspection. As on a real phone, the file itself stays until the next save replaces it.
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
