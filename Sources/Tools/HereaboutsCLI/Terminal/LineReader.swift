import Foundation
import HereaboutsText

/// Reads UTF-8 text from a file or a pipe, a line at a time, for commands such as `hereabouts replay`.
///
/// Each line is handed over as soon as it is complete, so another program can send one and wait for the answer.
struct LineReader {
    /// The most that is read at once: 64 KB.
    private static let chunkBytes = 64 << 10
    private static let newline = UInt8(ascii: "\n")
    private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

    /// The file's path, or "standard input", for messages.
    let name: String
    /// The number of the line that was last returned, counting from 1. ``InputError`` calls a line a row.
    private(set) var row = 0
    private let longestLineBytes: Int
    private let handle: FileHandle
    /// What has been read from the file and not yet returned.
    private var buffer: ArraySlice<UInt8> = []

    /// Opens a file. A path of nil or "-" means standard input.
    ///
    /// - Parameter longestLineBytes: 1 MB by default. The error for a longer line gives the limit in whole megabytes.
    init(path: String?, longestLineBytes: Int = 1 << 20) throws(InputError) {
        self.longestLineBytes = longestLineBytes
        guard let path, path != "-" else {
            name = "standard input"
            handle = .standardInput
            return
        }
        guard !FileManager.default.isFolder(path), let handle = FileHandle(forReadingAtPath: path) else {
            throw InputError(file: path, "there is no such file, or it cannot be read")
        }
        name = path
        self.handle = handle
    }

    /// Waits for the next line, and returns it without its newline. Nil at the end of the file.
    mutating func next() throws(InputError) -> String? {
        var line: [UInt8] = []
        while true {
            if buffer.isEmpty {
                buffer = try readChunk()
            }
            let isAtEndOfFile = buffer.isEmpty
            if isAtEndOfFile {
                // The last line need not end in a newline.
                return line.isEmpty ? nil : try countAndDecode(line)
            }

            let piece = buffer.prefix { $0 != Self.newline }
            let hasNewline = piece.count < buffer.count
            // The extra byte is the newline. If there is none, this just empties the buffer.
            buffer = buffer.dropFirst(piece.count + 1)
            line += piece
            guard line.count <= longestLineBytes else {
                let megabytes = longestLineBytes >> 20
                throw InputError(file: name, row: row + 1, "the line is longer than the limit of \(megabytes) MB")
            }
            if hasNewline {
                return try countAndDecode(line)
            }
        }
    }

    /// Advances `row`, and decodes a whole line.
    private mutating func countAndDecode(_ line: [UInt8]) throws(InputError) -> String {
        row += 1
        // Some editors start a file with a byte order mark. It is dropped from whichever line starts with one.
        let bytes = line.trimmingPrefix(Self.byteOrderMark)
        // A zero byte is valid UTF-8, but is a sign of UTF-16 or of a file that is not text.
        guard !bytes.contains(0), let text = String(bytes: bytes, encoding: .utf8) else {
            throw InputError(file: name, row: row, "the line is not UTF-8. Save the file as UTF-8")
        }
        return text
    }

    /// Returns whatever has arrived, and waits only if nothing has. Empty at the end of the file.
    ///
    /// `FileHandle`'s own method waits for a full chunk, which would stall a program that waits for each answer.
    private func readChunk() throws(InputError) -> ArraySlice<UInt8> {
        var bytes = [UInt8](repeating: 0, count: Self.chunkBytes)
        while true {
            let count = read(handle.fileDescriptor, &bytes, Self.chunkBytes)
            if count >= 0 {
                return bytes[..<count]
            }
            let wasInterruptedBySignal = errno == EINTR
            guard wasInterruptedBySignal else {
                throw InputError(file: name, "it cannot be read: \(String(cString: strerror(errno)))")
            }
        }
    }
}
