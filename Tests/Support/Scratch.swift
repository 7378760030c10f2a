import Foundation

/// A temporary folder for one test's files. It is deleted when the last reference to it goes.
final class Scratch {
    let url = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-\(UUID())")

    init() throws {
        try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
    }

    deinit {
        try? FileManager.default.removeItem(at: url)
    }

    /// The location of a file in the folder, whether or not the file exists.
    subscript(name: String) -> URL {
        url.appendingPathComponent(name)
    }

    /// Writes a text file, and creates any folders that its name has in it.
    func write(_ name: String, _ text: String) throws {
        let file = self[name]
        try FileManager.default.createDirectory(at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(text.utf8).write(to: file)
    }

    func read(_ name: String) throws -> String {
        try String(contentsOf: self[name], encoding: .utf8)
    }

    /// A file's POSIX permissions, such as `0o600`.
    func permissions(of name: String) throws -> Int? {
        let attributes = try FileManager.default.attributesOfItem(atPath: self[name].path)
        return (attributes[.posixPermissions] as? NSNumber)?.intValue
    }
}
