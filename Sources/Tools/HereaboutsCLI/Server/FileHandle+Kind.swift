import Foundation

extension FileHandle {
    /// Enough bytes to hold what identifies a file: `"format":"hereabouts"` in an export, or "SQLite format 3" in a
    /// backup.
    private static let identifyingByteCount = 64

    /// Reads the start of a file as text, so that `import` and `restore` can tell what kind of file they were given.
    func readIdentifyingText() throws -> String {
        let bytes = try read(upToCount: Self.identifyingByteCount) ?? Data()
        return String(decoding: bytes, as: UTF8.self)
    }
}
