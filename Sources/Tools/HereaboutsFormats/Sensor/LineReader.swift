import Foundation
import HereaboutsText

/// Reads a text file line by line, holding only a chunk of it at a time. ``SensorFile`` uses it.
///
/// A line may end in a line feed, a carriage return, or both.
struct LineReader {
    /// A line, as a range of the buffer that holds it, so that nothing is copied.
    struct Line {
        let buffer: [UInt8]
        let range: Range<Int>
        /// Counted from 1.
        let number: Int

        var text: String { String(decoding: buffer[range], as: UTF8.self) }
    }

    private static let chunkBytes = 1 << 20
    /// A longer line is an error, so that a file with no line ends cannot fill the buffer without limit.
    private static let longestLineKilobytes = 64
    /// How many bytes at the start of the file are searched for a zero. A file that has one there is taken to be
    /// UTF-16, in which half of each ASCII character is a zero byte.
    private static let bytesSearchedForZero = 200

    private let path: String
    /// The lines that have been read so far, blank ones included.
    private(set) var lineCount = 0

    init(path: String) {
        self.path = path
    }

    /// Gives each line that is not empty.
    mutating func forEachLine(_ take: (Line) throws(InputError) -> Void) throws(InputError) {
        guard let handle = FileHandle(forReadingAtPath: path), var chunk = Self.nextChunk(from: handle) else {
            throw InputError.cannotOpen(path)
        }
        if chunk.prefix(Self.bytesSearchedForZero).contains(ASCII.null) {
            // A file in UTF-16 was saved by a spreadsheet program, which cannot hold a long recording. So the file is
            // small enough to decode whole, as one chunk.
            let rest = (try? handle.read(upToCount: TextFile.largestBytes)) ?? Data()
            chunk = Array(try TextFile(name: path, data: Data(chunk) + rest).text.utf8)
        }

        var buffer: [UInt8] = []
        while !chunk.isEmpty {
            buffer += chunk
            let usedCount = try takeWholeLines(from: buffer, take)
            buffer.removeFirst(usedCount)
            // What is left is one line that has not been taken. Its last byte may be a line end that `takeWholeLines`
            // left for the next call, so that byte is not counted.
            try checkLineLength(buffer.count - 1)

            guard let next = Self.nextChunk(from: handle) else {
                throw InputError(file: path, row: lineCount + 1, "it could not be read to its end")
            }
            chunk = next
        }
        // The file's last line may have no line end, so one is added. A second is needed because `takeWholeLines` never
        // looks for a line end in a buffer's last byte.
        _ = try takeWholeLines(from: buffer + [ASCII.lineFeed, ASCII.lineFeed], take)
    }

    /// Returns no bytes at the end of the file, and nil if reading fails.
    private static func nextChunk(from handle: FileHandle) -> [UInt8]? {
        try? Array(handle.read(upToCount: chunkBytes) ?? Data())
    }

    /// Passes each complete line to `take`, and returns how many bytes those lines took. A line that ends at the
    /// buffer's last byte is left for the next call, since a return there may be followed by a line feed in the next
    /// chunk.
    private mutating func takeWholeLines(from buffer: [UInt8], _ take: (Line) throws(InputError) -> Void)
        throws(InputError) -> Int
    {
        let lastIndex = buffer.count - 1
        var lineStart = 0
        var index = 0
        while index < lastIndex {
            let byte = buffer[index]
            if byte == ASCII.lineFeed || byte == ASCII.carriageReturn {
                try checkLineLength(index - lineStart)
                lineCount += 1
                if index > lineStart { try take(Line(buffer: buffer, range: lineStart..<index, number: lineCount)) }

                if byte == ASCII.carriageReturn, buffer[index + 1] == ASCII.lineFeed { index += 1 }
                lineStart = index + 1
            }
            index += 1
        }
        return lineStart
    }

    private func checkLineLength(_ byteCount: Int) throws(InputError) {
        guard byteCount > Self.longestLineKilobytes << 10 else { return }
        throw InputError(file: path, row: lineCount + 1, "the line is longer than \(Self.longestLineKilobytes) KB")
    }
}
