import CLibXML

// Decodes references such as "&eacute;" and "&#8217;" in text that is otherwise plain, as titles and cells are.
//
// The names come from libxml2's table. The scan is written by hand, because libxml2's parser loses text that only looks
// like a reference: it drops the "&#" of "Rooms 1&#2" or "A&#B". Here, all that is not a whole reference stays as
// written.
extension HTML {
    /// A character that a text refers to by name or by number.
    struct CharacterReference {
        let scalar: UnicodeScalar
        /// How many bytes the reference takes after its "&", including the ";".
        let length: Int
    }

    /// The most bytes that a name takes after the "&". HTML 4's longest is "thetasym;".
    private static let longestNamedReference = 9
    /// The most bytes that a number takes after the "&", which is enough for any code point.
    private static let longestNumericReference = 10
    /// Code points that XML cannot hold. `numericReference(in:)` refuses them, because ``XMLRepair`` uses that function
    /// to tell which references XML allows. Control characters are not listed, since ``XMLRepair`` checks for them
    /// itself. Surrogates need no entry, because `UnicodeScalar` refuses them.
    private static let forbiddenCodePoints: Set<UInt32> = [0, 0xFFFE, 0xFFFF]

    /// Replaces each reference by its character, and leaves all else alone, including any tags.
    static func decodingEntities(_ text: String) -> String {
        guard text.utf8.contains(UInt8(ascii: "&")) else { return text }
        var decoded: [UInt8] = []
        var rest = Array(text.utf8)[...]
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "&"), let reference = numericReference(in: rest) ?? namedReference(in: rest) {
                decoded += String(reference.scalar).utf8
                rest = rest.dropFirst(reference.length)
            } else {
                decoded.append(byte)
            }
        }
        return String(decoding: decoded, as: UTF8.self)
    }

    /// Reads the bytes after an "&". Nil unless they start like `#8217;` or `#x2019;`.
    static func numericReference(in bytes: ArraySlice<UInt8>) -> CharacterReference? {
        guard bytes.first == UInt8(ascii: "#"),
            let semicolon = bytes.prefix(longestNumericReference).firstIndex(of: UInt8(ascii: ";"))
        else { return nil }
        var digits = bytes[..<semicolon].dropFirst()
        let isHexadecimal = digits.first == UInt8(ascii: "x")
        if isHexadecimal { digits = digits.dropFirst() }

        // Swift's own parsing of a number would accept a sign.
        guard digits.first != UInt8(ascii: "+"), digits.first != UInt8(ascii: "-"),
            let codePoint = UInt32(String(decoding: digits, as: UTF8.self), radix: isHexadecimal ? 16 : 10),
            !forbiddenCodePoints.contains(codePoint), let scalar = UnicodeScalar(codePoint)
        else { return nil }
        return CharacterReference(scalar: scalar, length: semicolon - bytes.startIndex + 1)
    }

    /// Reads the bytes after an "&". Nil unless they start with a known name, like `eacute;`.
    private static func namedReference(in bytes: ArraySlice<UInt8>) -> CharacterReference? {
        guard let semicolon = bytes.prefix(longestNamedReference).firstIndex(of: UInt8(ascii: ";")) else { return nil }
        let nullTerminatedName = Array(bytes[..<semicolon]) + [0]
        guard let entity = htmlEntityLookup(nullTerminatedName), let scalar = UnicodeScalar(entity.pointee.value) else {
            return nil
        }
        return CharacterReference(scalar: scalar, length: semicolon - bytes.startIndex + 1)
    }
}
