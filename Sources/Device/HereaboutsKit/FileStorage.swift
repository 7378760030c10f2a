import Foundation

/// Keeps the state in one file, which each save replaces atomically.
package final class FileStorage: StoragePort {
    /// A full ledger of long ids is about a tenth of this.
    private static let largestBytes = 32 << 20

    private let file: URL

    package init(file: URL) {
        self.file = file
    }

    package func load() throws(StorageError) -> SavedState? {
        let data: Data
        do {
            let handle = try FileHandle(forReadingFrom: file)
            defer { try? handle.close() }
            data = try handle.read(upToCount: Self.largestBytes + 1) ?? Data()
        } catch let error as CocoaError where error.code == .fileNoSuchFile || error.code == .fileReadNoSuchFile {
            return nil
        } catch {
            throw .unavailable(error.localizedDescription)
        }
        guard data.count <= Self.largestBytes else { throw .damaged("it is larger than 32 MB") }
        return try SavedState(decoding: data)
    }

    package func save(_ state: SavedState) throws(StorageError) {
        let data = try state.encoded()
        try attempt { try data.writeForBackground(to: file) }
    }

    /// Copies the file, since moving it would leave a moment in which a kill made the next launch a first run.
    package func setAsideDamagedState() throws(StorageError) {
        let copy = file.appendingPathExtension("damaged")
        try? FileManager.default.removeItem(at: copy)
        try attempt { try FileManager.default.copyItem(at: file, to: copy) }
    }

    private func attempt(_ body: () throws -> Void) throws(StorageError) {
        do {
            try body()
        } catch {
            throw .unavailable(error.localizedDescription)
        }
    }
}

extension Data {
    /// Replaces a file atomically, in a way that can be read while the phone is locked.
    func writeForBackground(to file: URL) throws {
        try FileManager.default.createDirectory(at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
        #if os(iOS)
            // The app's default class could be `.complete`, which is unreadable whenever the phone is locked.
            try write(to: file, options: [.atomic, .completeFileProtectionUntilFirstUserAuthentication])
        #else
            try write(to: file, options: .atomic)
        #endif
    }
}
