import Foundation
import HereaboutsText

/// A file that a command will write, such as a report.
///
/// A command makes one before its work, so that a wrong path is reported at once. The file is replaced only when its
/// new contents have all been written. Only its owner can read it, since a report shows where someone went, and an
/// export of the server's data can hold secrets.
struct OutputFile {
    /// A function that writes the next bytes of a file.
    typealias Append = ([UInt8]) throws -> Void

    /// The permissions that let only the owner read and write.
    private static let ownerOnly: mode_t = 0o600

    /// The path as the user gave it.
    let path: String

    /// If the shell has sent standard output to a file, as with `> out.txt`, makes that file readable by its owner
    /// alone.
    static func makeRedirectedOutputPrivate() {
        var status = stat()
        guard fstat(STDOUT_FILENO, &status) == 0 else { return }
        let isRegularFile = status.st_mode & S_IFMT == S_IFREG
        if isRegularFile {
            fchmod(STDOUT_FILENO, ownerOnly)
        }
    }

    /// Checks a path, and writes nothing. `otherPaths` are the command's other files, which must not be overwritten.
    init(_ path: String, sparing otherPaths: [String] = []) throws(InputError) {
        let file = Self.resolve(path)
        guard !otherPaths.map(Self.resolve).contains(file) else {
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
        try write { append in try append(Array(text.utf8)) }
    }

    /// Writes the file in pieces, for contents that are too large to hold. `body` calls `append` with each piece.
    func write(_ body: (_ append: Append) throws -> Void) throws {
        let target = Self.resolve(path).path
        guard !Self.isSpecialFile(target) else {
            // A pipe or a device such as /dev/null is written directly. The renaming below would replace it with a
            // plain file.
            try writeStream(to: target, syncingToDisk: false, body)
            return
        }

        // The contents go to a temporary file, which is then renamed. If anything fails first, `unlink` deletes it.
        let partial = "\(target).\(UUID()).partial"
        defer { unlink(partial) }
        try writeStream(to: partial, syncingToDisk: true, body)
        guard rename(partial, target) == 0 else { throw lastSystemError() }
    }

    private func writeStream(to destination: String, syncingToDisk: Bool, _ body: (Append) throws -> Void) throws {
        // There is nothing to truncate, since the destination is a new temporary file, a pipe or a device.
        let descriptor = open(destination, O_WRONLY | O_CREAT, Self.ownerOnly)
        guard descriptor >= 0, let stream = fdopen(descriptor, "w") else { throw lastSystemError() }
        defer { fclose(stream) }

        try body { bytes in
            guard fwrite(bytes, 1, bytes.count, stream) == bytes.count else { throw lastSystemError() }
        }
        guard fflush(stream) == 0 else { throw lastSystemError() }
        if syncingToDisk {
            guard fsync(descriptor) == 0 else { throw lastSystemError() }
        }
    }

    /// The failure of the system call that has just been made, from `errno`.
    private func lastSystemError() -> InputError {
        InputError(file: path, "it cannot be written: \(String(cString: strerror(errno)))")
    }

    private static func resolve(_ path: String) -> URL {
        URL(fileURLWithPath: path).resolvingSymlinksInPath()
    }

    /// Whether something other than a plain file is at a path, such as a pipe or a device.
    private static func isSpecialFile(_ path: String) -> Bool {
        let attributes = try? FileManager.default.attributesOfItem(atPath: path)
        guard let type = attributes?[.type] as? FileAttributeType else { return false }
        return type != .typeRegular
    }
}
