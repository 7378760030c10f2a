import HereaboutsText

/// Mends what blogs write and XML forbids: control characters, a bare "&", HTML's entities, and space before the
/// declaration. Those entities are left as text. Line numbers stay as they were.
struct XMLRepair {
    /// libxml2 compares each attribute of an element with every other.
    private static let mostAttributes = 1000
    private static let cdataStart = Array("<![CDATA[".utf8)
    private static let cdataEnd = Array("]]>".utf8)
    private static let commentStart = Array("<!--".utf8)
    private static let commentEnd = Array("-->".utf8)
    private static let entities = ["amp;", "lt;", "gt;", "quot;", "apos;"].map { Array($0.utf8) }

    private var output: [UInt8] = []
    /// What ends the CDATA section or the comment that is being read.
    private var sectionEnd: [UInt8]?
    private var isInTag = false
    private var openQuote: UInt8?
    private var attributeCount = 0

    static func repaired(_ bytes: [UInt8], file: String) throws(InputError) -> [UInt8] {
        var repair = XMLRepair()
        repair.output.reserveCapacity(bytes.count)
        let start = bytes.firstIndex(of: UInt8(ascii: "<")) ?? 0
        var rest = bytes[start...]
        if rest.starts(with: "<?xml ".utf8), let end = rest.firstIndex(of: UInt8(ascii: ">")) {
            repair.output += rest[...end]
            rest = rest[end...].dropFirst()
        }
        repair.output += bytes[..<start].filter { $0 == UInt8(ascii: "\n") }
        var index = rest.startIndex
        while index < bytes.count {
            // Most bytes mean nothing to the repairs, and are copied in runs.
            let next = bytes[index...].firstIndex(where: isSignificant) ?? bytes.count
            repair.output += bytes[index..<next]
            repair.copy(bytes[next...])
            index = next + 1
            guard repair.attributeCount <= mostAttributes else {
                throw InputError(file: file, "an element has more than \(mostAttributes) attributes")
            }
        }
        return repair.output
    }

    private static func isSignificant(_ byte: UInt8) -> Bool {
        switch byte {
        case UInt8(ascii: "&"), UInt8(ascii: "<"), UInt8(ascii: ">"), UInt8(ascii: "\""), UInt8(ascii: "'"): true
        case UInt8(ascii: "]"), UInt8(ascii: "-"): true
        default: byte < UInt8(ascii: " ") && byte != UInt8(ascii: "\n")
        }
    }

    /// Copies the first of the bytes.
    private mutating func copy(_ bytes: ArraySlice<UInt8>) {
        guard let byte = bytes.first, byte >= UInt8(ascii: " ") || "\t\n\r".utf8.contains(byte) else { return }
        output.append(byte)
        if let end = sectionEnd {
            if byte == end[0], bytes.starts(with: end) { sectionEnd = nil }
            return
        }
        switch byte {
        case UInt8(ascii: "&") where !Self.isEntity(bytes.dropFirst()): output += "amp;".utf8
        case UInt8(ascii: "<") where bytes.starts(with: Self.cdataStart): sectionEnd = Self.cdataEnd
        case UInt8(ascii: "<") where bytes.starts(with: Self.commentStart): sectionEnd = Self.commentEnd
        case UInt8(ascii: "<"):
            isInTag = true
            openQuote = nil
            attributeCount = 0
        case UInt8(ascii: ">") where openQuote == nil: isInTag = false
        case UInt8(ascii: "\""), UInt8(ascii: "'"):
            guard isInTag, openQuote ?? byte == byte else { return }
            if openQuote == nil { attributeCount += 1 }
            openQuote = openQuote == nil ? byte : nil
        default: break
        }
    }

    /// Whether what stands after an "&" is one that XML allows.
    private static func isEntity(_ bytes: ArraySlice<UInt8>) -> Bool {
        if entities.contains(where: bytes.starts(with:)) { return true }
        return HTML.numericEntity(in: bytes).map { $0.scalar.value >= 32 || $0.scalar == "\n" } ?? false
    }
}
