import Foundation

/// A user's file as text, whatever its encoding and line ends.
package struct TextFile: Sendable {
    package static let largestBytes = 256 << 20

    /// The file as the user named it.
    package let name: String
    /// Every line ends in a line feed alone.
    package let text: String
    /// What its bytes were read as, such as "windows-1252".
    package let encoding: String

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

    package init(name: String, text: String, encoding: String = "UTF-8") {
        self.name = name
        self.encoding = encoding
        let hasByteOrderMark = text.unicodeScalars.first == "\u{FEFF}"
        self.text = Self.withLineFeeds(hasByteOrderMark ? String(text.unicodeScalars.dropFirst()) : text)
    }

    /// The first byte that is not white space, which tells JSON and XML from a table.
    package var firstMark: UnicodeScalar? { text.utf8.first { $0 > 32 }.map(UnicodeScalar.init) }

    package func error(row: Int? = nil, _ message: String) -> InputError { InputError(file: name, row: row, message) }

    package static func tooLarge(_ name: String) -> InputError {
        InputError(file: name, "it is larger than the limit of \(largestBytes >> 20) MB")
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
