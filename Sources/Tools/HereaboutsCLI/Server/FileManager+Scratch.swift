import Foundation

extension FileManager {
    /// Gives `body` the path of a temporary folder whose name starts with `prefix`, and deletes whatever is there
    /// afterwards.
    ///
    /// This function does not create the folder. Its callers open a throwaway database there, which creates it.
    func withScratchFolder<Value>(prefix: String, _ body: (_ path: String) throws -> Value) rethrows -> Value {
        let folder = temporaryDirectory.appendingPathComponent("\(prefix)-\(UUID())")
        defer { try? removeItem(at: folder) }
        return try body(folder.path)
    }
}
