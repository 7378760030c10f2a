/// Reads the tokens of a JSON text for ``JSONParser``: punctuation, strings, numbers, `true`, `false` and `null`.
struct JSONScanner {
    /// A `Double` holds every whole number of up to this many digits exactly.
    private static let maxExactDigits = 15
    /// The hexadecimal digits after `\u`.
    private static let unicodeEscapeDigits = 4
    /// How much of the text at a fault an error quotes.
    private static let maxBytesInError = 24

    /// The line that has been reached, counted from 1.
    private(set) var line = 1

    private let bytes: [UInt8]
    /// The index of the next byte to read.
    private var position = 0

    /// Creates a scanner for text in UTF-8.
    init(_ bytes: [UInt8]) {
        self.bytes = bytes
    }

    /// The bytes that have not been read yet.
    private var rest: ArraySlice<UInt8> { bytes[position...] }

    // MARK: - Punctuation

    /// Passes any white space, and returns the next byte without passing it. Nil at the end of the text.
    mutating func peek() -> UInt8? {
        while position < bytes.count {
            let byte = bytes[position]
            guard byte.isWhitespace else { return byte }
            if byte == UInt8(ascii: "\n") { line += 1 }
            position += 1
        }
        return nil
    }

    /// Passes any white space, and then `mark` if it comes next. Returns whether it did come next.
    mutating func skip(_ mark: UnicodeScalar) -> Bool {
        guard peek() == UInt8(ascii: mark) else { return false }
        position += 1
        return true
    }

    /// An error that says what should have come next, and quotes what came instead.
    func errorExpecting(_ expected: String) -> FieldError {
        let found = rest.prefix(Self.maxBytesInError).prefix { $0 != UInt8(ascii: "\n") }
        guard !found.isEmpty else { return FieldError("expected \(expected), but the text ends") }
        return FieldError("expected \(expected), but found \(String(decoding: found, as: UTF8.self).quoted)")
    }

    // MARK: - Numbers and keywords

    /// Reads a number, `true`, `false` or `null`. The caller has passed any white space.
    mutating func readNumberOrKeyword() throws(FieldError) -> JSONValue {
        let word = rest.prefix(while: Self.isPartOfWord)
        let text = String(decoding: word, as: UTF8.self)
        guard let value = Self.number(text, bytes: word) ?? Self.keyword(text) else {
            throw errorExpecting("a value")
        }
        position += word.count
        return value
    }

    private static func isPartOfWord(_ byte: UInt8) -> Bool {
        switch byte {
        case UInt8(ascii: "+"), UInt8(ascii: "-"), UInt8(ascii: "."): true
        default: byte.isDigit || byte.isLetter
        }
    }

    private static func keyword(_ text: String) -> JSONValue? {
        switch text {
        case "true": JSONValue.bool(true)
        case "false": JSONValue.bool(false)
        case "null": JSONValue.null
        default: nil
        }
    }

    /// Reads a word as a finite number. Nil if it is not one. `text` and `bytes` are the same word: its digits are
    /// checked as bytes, and it is parsed as text.
    ///
    /// A whole number that a `Double` would round is probably an id, so it is returned as a string, which keeps all its
    /// digits.
    private static func number(_ text: String, bytes: ArraySlice<UInt8>) -> JSONValue? {
        let unsigned = bytes.first == UInt8(ascii: "-") ? bytes.dropFirst() : bytes
        guard let firstDigit = unsigned.first, firstDigit.isDigit else { return nil }
        // JSON forbids a number such as 007.
        let hasLeadingZero = firstDigit == UInt8(ascii: "0") && unsigned.dropFirst().first?.isDigit == true
        guard !hasLeadingZero, let number = Numeral.parse(text), number.isFinite else { return nil }

        let isLongInteger = unsigned.count > maxExactDigits && unsigned.allSatisfy(\.isDigit)
        // If writing the number out again gives other digits, the `Double` has rounded it.
        if isLongInteger, JSONValue.text(of: number) != text { return .string(text) }
        return .number(number)
    }

    // MARK: - Strings

    /// Reads a string whose opening quote has been passed.
    mutating func readRestOfString() throws(FieldError) -> String {
        var text = ""
        while true {
            // Plain text runs up to a quote, a backslash or a control character, which JSON forbids in a string.
            let plain = rest.prefix { !$0.isBelowSpace && $0 != UInt8(ascii: "\"") && $0 != UInt8(ascii: "\\") }
            text += String(decoding: plain, as: UTF8.self)
            position += plain.count

            guard position < bytes.count, !bytes[position].isBelowSpace else {
                throw FieldError("a string is not closed, or holds a tab or line break")
            }
            let isClosingQuote = bytes[position] == UInt8(ascii: "\"")
            position += 1
            if isClosingQuote { return text }
            text += try readRestOfEscape()
        }
    }

    /// Reads an escape whose backslash has been passed.
    private mutating func readRestOfEscape() throws(FieldError) -> String {
        if let letter = rest.first, let character = Self.character(escapedAs: letter) {
            position += 1
            return character
        }
        // One character can take two `\u` escapes (a surrogate pair), so a whole run of them is decoded together.
        // Half a pair becomes the replacement character.
        var codeUnits = [try readCodeUnit()]
        while rest.starts(with: #"\u"#.utf8) {
            position += 1  // Passes the backslash.
            codeUnits.append(try readCodeUnit())
        }
        return String(decoding: codeUnits, as: UTF16.self)
    }

    /// What a backslash and one more byte stand for, or nil if they are not an escape of that short kind.
    private static func character(escapedAs letter: UInt8) -> String? {
        switch UnicodeScalar(letter) {
        case "\"": "\""
        case "\\": "\\"
        case "/": "/"
        case "b": "\u{8}"
        case "f": "\u{C}"
        case "n": "\n"
        case "r": "\r"
        case "t": "\t"
        default: nil
        }
    }

    /// Reads the `u00e9` of `\u00e9` as a code unit of UTF-16.
    private mutating func readCodeUnit() throws(FieldError) -> UInt16 {
        let digits = rest.dropFirst().prefix(Self.unicodeEscapeDigits)
        // `UInt16` alone would also accept a leading sign.
        let areDigitsOrLetters = digits.allSatisfy { $0.isDigit || $0.isLetter }
        guard rest.first == UInt8(ascii: "u"), digits.count == Self.unicodeEscapeDigits, areDigitsOrLetters,
            let codeUnit = UInt16(String(decoding: digits, as: UTF8.self), radix: 16)
        else {
            // This is reached for every unknown escape, such as the `\U` of a Windows path like "C:\Users".
            throw FieldError("a backslash in a string must be doubled")
        }
        position += 1 + digits.count
        return codeUnit
    }
}
