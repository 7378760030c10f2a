import Foundation

extension FileManager {
    /// Gives `body` the path of a temporary folder, and deletes whatever is there afterwards.
    ///
    /// The folder is not made. Commands keep throwaway databases in one, and opening a database makes its folder.
    func withScratchFolder<Value>(prefix: String, _ body: (_ path: String) throws -> Value) rethrows -> Value {
        let folder = temporaryDirectory.appendingPathComponent("\(prefix)-\(UUID())")
        defer { try? removeItem(at: folder) }
        return try body(folder.path)
    }
}
