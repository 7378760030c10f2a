import Foundation

extension FileHandle {
    /// Enough of a file's start to tell an export or a backup by.
    private static let identifyingByteCount = 64

    /// Reads the start of a file as text, so that `import` and `restore` can tell what kind of file they were given.
    func readIdentifyingText() throws -> String {
        let bytes = try read(upToCount: Self.identifyingByteCount) ?? Data()
        return String(decoding: bytes, as: UTF8.self)
    }
}
