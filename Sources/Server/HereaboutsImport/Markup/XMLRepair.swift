import HereaboutsText

/// Mends the mistakes that blogs make in XML, before ``XML`` gives a file to libxml2. Line numbers stay as they were.
///
/// - Control characters are dropped.
/// - An "&" that starts no XML entity is escaped. So "AT&T" is kept, and so is HTML's "&nbsp;", to be decoded later.
/// - The declaration is moved ahead of any blank lines, since XML allows nothing before it.
///
/// libxml2's own recovery mode is not used, because it loses text: it reads "AT&T" as "AT", and drops "&nbsp;". It
/// would also accept a file that was cut short, which must be refused.
struct XMLRepair {
    /// libxml2 compares each attribute of an element with every other, so a file with more than this many in one
    /// element is refused, before it can keep the parser busy.
    private static let mostAttributes = 1000
    private static let cdataStart = Array("<![CDATA[".utf8)
    private static let cdataEnd = Array("]]>".utf8)
    private static let commentStart = Array("<!--".utf8)
    private static let commentEnd = Array("-->".utf8)
    /// The only named entities that XML has, as they stand after the "&".
    private static let xmlEntities = ["amp;", "lt;", "gt;", "quot;", "apos;"].map { Array($0.utf8) }

    /// Where in the markup the repair has got to.
    private enum Context {
        case text
        /// Inside a tag, and outside its attributes' values.
        case tag
        case attributeValue(closingQuote: UInt8)
    }

    private var output: [UInt8] = []
    private var context = Context.text
    /// The bytes that will end the CDATA section or comment that is being copied, in which an "&" is allowed. Nil
    /// outside one.
    private var literalSectionEnd: [UInt8]?
    /// How many attributes the latest tag has had so far.
    private var attributeCount = 0

    static func repaired(_ bytes: [UInt8], file: String) throws(InputError) -> [UInt8] {
        var repair = XMLRepair()
        repair.output.reserveCapacity(bytes.count)
        var index = repair.copyDeclaration(from: bytes)
        while index < bytes.count {
            // Most bytes mean nothing to the repairs, and are copied in runs.
            let nextSignificant = bytes[index...].firstIndex(where: isSignificant) ?? bytes.count
            repair.output += bytes[index..<nextSignificant]
            repair.copyFirstByte(of: bytes[nextSignificant...])
            index = nextSignificant + 1
            guard repair.attributeCount <= mostAttributes else {
                throw InputError(file: file, "an element has more than \(mostAttributes) attributes")
            }
        }
        return repair.output
    }

    /// Copies the declaration, if there is one, and then any line breaks that stood before the first "<". Anything else
    /// that stood there is dropped.
    ///
    /// - Returns: The index of the first byte that is still to be copied.
    private mutating func copyDeclaration(from bytes: [UInt8]) -> Int {
        let start = bytes.firstIndex(of: UInt8(ascii: "<")) ?? 0
        var next = start
        if bytes[start...].starts(with: "<?xml ".utf8), let end = bytes[start...].firstIndex(of: UInt8(ascii: ">")) {
            output += bytes[start...end]
            next = end + 1
        }
        output += bytes[..<start].filter { $0 == UInt8(ascii: "\n") }
        return next
    }

    /// Whether a byte may need mending, or may start or end a tag, a value, a comment or a CDATA section.
    private static func isSignificant(_ byte: UInt8) -> Bool {
        switch byte {
        case UInt8(ascii: "&"), UInt8(ascii: "<"), UInt8(ascii: ">"), UInt8(ascii: "\""), UInt8(ascii: "'"): true
        // These are the first bytes of `cdataEnd` and `commentEnd`.
        case UInt8(ascii: "]"), UInt8(ascii: "-"): true
        default: byte < UInt8(ascii: " ") && byte != UInt8(ascii: "\n")
        }
    }

    /// Copies one byte, mending it if need be. The bytes after it are only looked at. At the end of the file, `bytes`
    /// may be empty, and nothing is copied.
    private mutating func copyFirstByte(of bytes: ArraySlice<UInt8>) {
        guard let byte = bytes.first, !Self.isForbiddenControl(byte) else { return }
        output.append(byte)
        if let end = literalSectionEnd {
            if byte == end[0], bytes.starts(with: end) { literalSectionEnd = nil }
            return
        }
        switch byte {
        case UInt8(ascii: "&"):
            if !Self.startsWithXMLEntity(bytes.dropFirst()) { output += "amp;".utf8 }
        case UInt8(ascii: "<"):
            enterMarkup(bytes)
        case UInt8(ascii: ">"):
            if case .tag = context { context = .text }
        case UInt8(ascii: "\""), UInt8(ascii: "'"):
            passQuote(byte)
        default:
            break
        }
    }

    private mutating func enterMarkup(_ bytes: ArraySlice<UInt8>) {
        if bytes.starts(with: Self.cdataStart) {
            literalSectionEnd = Self.cdataEnd
        } else if bytes.starts(with: Self.commentStart) {
            literalSectionEnd = Self.commentEnd
        } else {
            context = .tag
            attributeCount = 0
        }
    }

    private mutating func passQuote(_ quote: UInt8) {
        switch context {
        case .tag:
            context = .attributeValue(closingQuote: quote)
            attributeCount += 1
        case .attributeValue(let closingQuote):
            if quote == closingQuote { context = .tag }
        case .text:
            break
        }
    }

    private static func isForbiddenControl(_ byte: UInt8) -> Bool {
        byte < UInt8(ascii: " ") && !"\t\n\r".utf8.contains(byte)
    }

    /// Whether the bytes after an "&" are an entity that XML allows.
    private static func startsWithXMLEntity(_ bytes: ArraySlice<UInt8>) -> Bool {
        if xmlEntities.contains(where: bytes.starts(with:)) { return true }
        guard let scalar = HTML.numericReference(in: bytes)?.scalar else { return false }
        // A reference to a control character other than a line feed is treated as plain text, since XML forbids most of
        // them.
        return scalar >= " " || scalar == "\n"
    }
}
