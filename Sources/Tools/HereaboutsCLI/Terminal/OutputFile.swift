import Foundation
import HereaboutsText

/// A file that a command will write. It is checked before the work, and replaced only once the work is done.
///
/// Only its owner can read it. Reports, recordings and journals show where someone went, and exports hold secrets.
struct OutputFile {
    private static let ownerOnly: mode_t = 0o600

    let path: String

    /// Does the same for a file that the shell has sent standard output to.
    static func makeRedirectedOutputPrivate() {
        var status = stat()
        if fstat(STDOUT_FILENO, &status) == 0, status.st_mode & S_IFMT == S_IFREG { fchmod(STDOUT_FILENO, ownerOnly) }
    }

    /// - Parameter inputs: Files that must not be written over.
    init(_ path: String, sparing inputs: [String] = []) throws(InputError) {
        let file = URL(fileURLWithPath: path).resolvingSymlinksInPath()
        guard !inputs.contains(where: { URL(fileURLWithPath: $0).resolvingSymlinksInPath() == file }) else {
            throw InputError(file: path, "it is also used for something else in this command. Choose another name")
        }
        guard !FileManager.default.isFolder(file.path) else {
            throw InputError(file: path, "this is a folder. Name a file")
        }
        guard FileManager.default.isFolder(file.deletingLastPathComponent().path) else {
            throw InputError(file: path, "its folder does not exist")
        }
        self.path = path
    }

    func write(_ text: String) throws {
        try write { try $0(Array(text.utf8)) }
    }

    /// Writes in pieces, for what is too large to hold.
    func write(_ body: (_ append: ([UInt8]) throws -> Void) throws -> Void) throws {
        let target = URL(fileURLWithPath: path).resolvingSymlinksInPath().path
        let type = try? FileManager.default.attributesOfItem(atPath: target)[.type] as? FileAttributeType
        // Renaming would put a plain file in the place of a pipe or of /dev/null.
        let partial = type ?? .typeRegular == .typeRegular ? "\(target).\(UUID()).partial" : target
        func check(_ isDone: Bool) throws(InputError) {
            guard isDone else {
                throw InputError(file: path, "it cannot be written: \(String(cString: strerror(errno)))")
            }
        }
        guard let file = fdopen(open(partial, O_WRONLY | O_CREAT, Self.ownerOnly), "w") else {
            return try check(false)
        }
        defer {
            fclose(file)
            if partial != target { unlink(partial) }
        }
        try body { try check(fwrite($0, 1, $0.count, file) == $0.count) }
        try check(fflush(file) == 0 && (partial == target || fsync(fileno(file)) == 0 && rename(partial, target) == 0))
    }
}

extension FileManager {
    func isFolder(_ path: String) -> Bool {
        var isFolder: ObjCBool = false
        return fileExists(atPath: path, isDirectory: &isFolder) && isFolder.boolValue
    }
}
