import Foundation
import HereaboutsText

/// A folder that may hold someone else's files beside ours. A list in it names ours, and only those are ever replaced or
/// removed.
struct OwnedFolder {
    private static let listName = ".hereabouts-files"

    private let root: URL
    private let earlierPaths: Set<String>
    /// The files that the site has now.
    private var paths: Set<String> = []
    /// The files that could not be written, since someone else's are there.
    private(set) var clashingPaths: [String] = []
    /// Each new path is added to the list before its file is written, so a run that is cut off disowns nothing.
    private var list: FileHandle?

    init(path: String) {
        root = URL(fileURLWithPath: path)
        let text = (try? String(contentsOf: root.appendingPathComponent(Self.listName), encoding: .utf8)) ?? ""
        let lines = text.split(separator: "\n").map(String.init)
        earlierPaths = Set(lines.filter { !$0.split(separator: "/").contains("..") })
    }

    /// Whether it has been given the site before, or has nothing but the files for phones.
    var isOurs: Bool {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: root.path)) ?? []
        return names.contains(Self.listName) || names.allSatisfy { $0 == "v1" || $0.hasPrefix(".") }
    }

    /// Whether there is a file at a path that is not ours.
    private func isTaken(_ path: String) -> Bool {
        !earlierPaths.contains(path) && !paths.contains(path) && exists(path)
    }

    /// Keeps a file of an earlier run. Returns false if there is none.
    mutating func keep(_ path: String) -> Bool {
        guard earlierPaths.contains(path) || paths.contains(path), exists(path) else { return false }
        paths.insert(path)
        return true
    }

    /// Leaves alone a file that is not ours, or that has these bytes already.
    mutating func write(_ bytes: [UInt8], to path: String) throws {
        guard !isTaken(path) else {
            clashingPaths.append(path)
            return
        }
        let url = root.appendingPathComponent(path)
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        if paths.insert(path).inserted, !earlierPaths.contains(path) { try addToList(path) }

        let data = Data(bytes)
        if (try? Data(contentsOf: url)) != data { try data.write(to: url, options: .atomic) }
    }

    /// Removes the files of earlier runs that the site no longer has, with any folder that is then empty.
    mutating func finish() throws {
        for path in earlierPaths.subtracting(paths) where exists(path) {
            let url = root.appendingPathComponent(path)
            // Someone may have put a folder of their own in the file's place.
            if (try? url.resourceValues(forKeys: [.isDirectoryKey]))?.isDirectory == true { continue }
            try FileManager.default.removeItem(at: url)
            // This fails, as it should, unless the folder is empty. Its name would show a withdrawn story's id.
            rmdir(url.deletingLastPathComponent().path)
        }
        try list?.close()
        let text = paths.sorted().map { $0 + "\n" }.joined()
        try text.write(to: root.appendingPathComponent(Self.listName), atomically: true, encoding: .utf8)
    }

    private func exists(_ path: String) -> Bool {
        FileManager.default.fileExists(atPath: root.appendingPathComponent(path).path)
    }

    private mutating func addToList(_ path: String) throws {
        if list == nil {
            let url = root.appendingPathComponent(Self.listName)
            if !exists(Self.listName) { try Data().write(to: url) }
            list = try FileHandle(forWritingTo: url)
            try list?.seekToEnd()
        }
        try list?.write(contentsOf: Data((path + "\n").utf8))
    }
}
