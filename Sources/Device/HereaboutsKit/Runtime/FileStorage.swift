import Foundation
import HereaboutsStorage

/// Keeps the engine's state in one file, which each save replaces atomically. The SDK and `hereabouts replay` use it.
package final class FileStorage: StoragePort {
    private let file: StoredFile

    package init(file: URL) {
        self.file = StoredFile(url: file)
    }

    package func load() throws(StorageError) -> SavedState? {
        try file.read(SavedState.self, upToVersion: SavedState.currentVersion)
    }

    package func save(_ state: SavedState) throws(StorageError) {
        try file.write(state)
    }

    package func setAsideDamagedState() throws(StorageError) {
        try file.setAside()
    }
}
