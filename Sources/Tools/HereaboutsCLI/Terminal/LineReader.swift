import Foundation
import HereaboutsText

/// Reads a file or pipe a line at a time, handing each over as soon as it is complete.
struct LineReader {
    let name: String
    /// The number of the line last returned.
    private(set) var row = 0
    private let longestLineBytes: Int
    private let handle: FileHandle
    private var buffer: ArraySlice<UInt8> = []

    /// Nil or "-" means standard input.
    init(path: String?, longestLineBytes: Int = 1 << 20) throws(InputError) {
        self.longestLineBytes = longestLineBytes
        guard let path, path != "-" else {
            (name, handle) = ("standard input", .standardInput)
            return
        }
        guard !FileManager.default.isFolder(path), let handle = FileHandle(forReadingAtPath: path) else {
            throw InputError(file: path, "there is no such file, or it cannot be read")
        }
        (name, self.handle) = (path, handle)
    }

    mutating func next() throws(InputError) -> String? {
        var line: [UInt8] = []
        while true {
            if buffer.isEmpty, try !fill() { break }
            let part = buffer.prefix { $0 != 10 }
            let isComplete = part.count < buffer.count
            line += part
            buffer = buffer.dropFirst(part.count + 1)
            guard line.count <= longestLineBytes else {
                throw InputError(
                    file: name, row: row + 1, "the line is longer than the limit of \(longestLineBytes >> 20) MB")
            }
            if isComplete { return try text(of: line) }
        }
        return line.isEmpty ? nil : try text(of: line)
    }

    private mutating func text(of line: [UInt8]) throws(InputError) -> String {
        row += 1
        let bytes = line.dropFirst(line.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
        guard !bytes.contains(0), let text = String(bytes: bytes, encoding: .utf8) else {
            throw InputError(file: name, row: row, "the line is not UTF-8. Save the file as UTF-8")
        }
        return text
    }

    /// FileHandle's own read waits for a full buffer, which would stall a program that waits for each answer.
    private mutating func fill() throws(InputError) -> Bool {
        var bytes = [UInt8](repeating: 0, count: 1 << 16)
        var count = -1
        repeat { count = read(handle.fileDescriptor, &bytes, bytes.count) } while count < 0 && errno == EINTR
        guard count >= 0 else { throw InputError(file: name, "it cannot be read: \(String(cString: strerror(errno)))") }
        buffer = bytes[..<count]
        return count > 0
    }
}
