import Foundation

/// A user's file as text, whatever its encoding and line ends.
package struct TextFile: Sendable {
    package static let largestBytes = 256 << 20

    /// The file as the user named it.
    package let name: String
    /// Every line ends in a line feed alone.
    package let text: String

    package init(path: String) throws(InputError) {
        try self.init(name: path, data: Self.data(at: path))
    }

    /// Any file's bytes, under the same limit.
    package static func data(at path: String) throws(InputError) -> Data {
        var isFolder: ObjCBool = false
        guard FileManager.default.fileExists(atPath: path, isDirectory: &isFolder) else {
            throw InputError(file: path, "there is no such file")
        }
        guard !isFolder.boolValue else { throw InputError(file: path, "this is a folder. Name the files in it") }
        let size = (try? FileManager.default.attributesOfItem(atPath: path)[.size] as? Int) ?? 0
        guard size <= Self.largestBytes else { throw Self.tooLarge(path) }
        var data = Data()
        do {
            // A pipe or device has no size, so the limit is also kept while reading.
            let handle = try FileHandle(forReadingFrom: URL(fileURLWithPath: path))
            defer { try? handle.close() }
            while data.count <= Self.largestBytes, let chunk = try handle.read(upToCount: 1 << 22), !chunk.isEmpty {
                data.append(chunk)
            }
        } catch {
            throw InputError(file: path, "it cannot be read: \(error.localizedDescription)")
        }
        return data
    }

    package init(name: String, data: Data) throws(InputError) {
        guard data.count <= Self.largestBytes else { throw Self.tooLarge(name) }
        if data.starts(with: [0x50, 0x4B, 3, 4]) || data.starts(with: [0x1F, 0x8B]) {
            throw InputError(file: name, "this is a workbook or an archive. Save it as CSV, or unpack it")
        }
        guard let decoded = Self.decode(data), !decoded.utf8.prefix(4096).contains(0) else {
            throw InputError(file: name, "this is not a text file")
        }
        self.name = name
        text = Self.withLineFeeds(
            decoded.unicodeScalars.first == "\u{FEFF}" ? String(decoded.unicodeScalars.dropFirst()) : decoded)
    }

    /// The first byte that is not white space, which tells JSON and XML from a table.
    package var firstMark: UnicodeScalar? { text.utf8.first { $0 > 32 }.map(UnicodeScalar.init) }

    package func error(row: Int? = nil, _ message: String) -> InputError { InputError(file: name, row: row, message) }

    private static func tooLarge(_ name: String) -> InputError {
        InputError(file: name, "it is larger than the limit of \(largestBytes >> 20) MB")
    }

    private static func decode(_ data: Data) -> String? {
        let head = Array(data.prefix(4))
        if head.starts(with: [0xFF, 0xFE]) || head.count == 4 && head[0] != 0 && head[1] == 0 && head[3] == 0 {
            return String(data: data, encoding: .utf16LittleEndian)
        }
        if head.starts(with: [0xFE, 0xFF]) || head.count == 4 && head[0] == 0 && head[1] != 0 && head[2] == 0 {
            return String(data: data, encoding: .utf16BigEndian)
        }
        // What is not UTF-8 is nearly always what Excel saves in the West.
        return String(data: data, encoding: .utf8) ?? String(data: data, encoding: .windowsCP1252)
            ?? String(data: data, encoding: .isoLatin1)
    }

    private static func withLineFeeds(_ text: String) -> String {
        guard text.utf8.contains(13) else { return text }
        var (bytes, returns) = ([UInt8](), 0)
        bytes.reserveCapacity(text.utf8.count)
        for byte in text.utf8 {
            if byte == 13 {
                returns += 1
                continue
            }
            if byte != 10 { bytes.append(contentsOf: repeatElement(10, count: returns)) }
            returns = 0
            bytes.append(byte)
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}
