import Foundation

/// A user's file as text, whatever its encoding and line endings.
///
/// The parsers of CSV, JSON and other plain formats all start from this type, so none of them deals with bytes.
package struct TextFile: Sendable {
    /// The file as the user named it, for messages.
    package let name: String
    /// The contents, with no byte order mark. Every line ends in a line feed alone.
    package let text: String
    /// The encoding in which the bytes were read, such as "windows-1252".
    package let encoding: String

    /// Wraps text that is already decoded.
    package init(name: String, text: String, encoding: String = "UTF-8") {
        self.name = name
        self.encoding = encoding
        self.text = Self.normalizingLineEndings(of: Self.removingByteOrderMark(from: text))
    }

    /// The first byte after any white space, from which a caller can tell the format: `{` or `[` starts JSON, and `<`
    /// starts XML. Only one byte is read, so the result means nothing unless it is ASCII. Nil if the file is blank.
    package var firstNonWhitespace: UnicodeScalar? {
        // Tabs, line feeds and the other control characters below the space are skipped along with it.
        guard let byte = text.utf8.first(where: { $0 > UInt8(ascii: " ") }) else { return nil }
        return UnicodeScalar(byte)
    }

    /// An error that names this file.
    package func error(row: Int? = nil, _ message: String) -> InputError {
        InputError(file: name, row: row, message)
    }

    private static func removingByteOrderMark(from text: String) -> String {
        let byteOrderMark: UnicodeScalar = "\u{FEFF}"
        guard text.unicodeScalars.first == byteOrderMark else { return text }
        return String(text.unicodeScalars.dropFirst())
    }

    /// Drops the carriage returns that come before a line feed or at the very end, and turns the rest into line feeds.
    /// So `\r\n`, `\r\r\n` and a lone `\r` each end one line.
    private static func normalizingLineEndings(of text: String) -> String {
        let carriageReturn = UInt8(ascii: "\r")
        let lineFeed = UInt8(ascii: "\n")
        guard text.utf8.contains(carriageReturn) else { return text }

        var bytes: [UInt8] = []
        bytes.reserveCapacity(text.utf8.count)
        // Carriage returns are counted and not yet written, until the next byte shows what to do with them.
        var pendingReturns = 0
        for byte in text.utf8 {
            if byte == carriageReturn {
                pendingReturns += 1
                continue
            }
            if byte != lineFeed {
                bytes.append(contentsOf: repeatElement(lineFeed, count: pendingReturns))
            }
            pendingReturns = 0
            bytes.append(byte)
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}
