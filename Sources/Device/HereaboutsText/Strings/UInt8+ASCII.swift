// Tests of single bytes, for parsers that work on UTF-8 because `Character` is too slow for large files.

extension UInt8 {
    /// Whether the byte is one of the ASCII digits 0 to 9.
    package var isDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }

    /// Whether the byte is one of the letters A to Z, in either case.
    var isLetter: Bool { lowercasedLetter >= UInt8(ascii: "a") && lowercasedLetter <= UInt8(ascii: "z") }

    /// The small form of an ASCII letter, which differs from the capital by one bit. A byte that is not a letter may be
    /// changed too, but never into a letter, so the result can safely be compared with one.
    var lowercasedLetter: UInt8 { self | 0b0010_0000 }

    /// Whether the byte is a whole character in UTF-8, and not part of a longer one.
    var isASCII: Bool { self < 0x80 }

    /// Whether the byte is one of the control characters that come before the space, such as a tab or a line feed.
    var isBelowSpace: Bool { self < UInt8(ascii: " ") }

    /// Whether the byte is an ASCII letter, digit or punctuation mark.
    package var isVisibleASCII: Bool { self >= UInt8(ascii: "!") && self <= UInt8(ascii: "~") }

    /// Whether the byte is a space, a tab, a line feed, a vertical tab, a form feed or a carriage return.
    var isWhitespace: Bool { self == UInt8(ascii: " ") || (self >= UInt8(ascii: "\t") && self <= UInt8(ascii: "\r")) }
}
