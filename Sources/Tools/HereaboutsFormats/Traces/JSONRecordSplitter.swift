import HereaboutsText

/// Cuts a stream of JSON into its records, so that each can be parsed and let go.
///
/// In `[A, B]` and in `{"locations": [A, B]}`, the objects A and B are records. What is left of the document is then handed
/// over too, since in JSON Lines or a lone GeoJSON feature that is the record. Text between documents is passed over.
struct JSONRecordSplitter {
    /// A day's track as one GeoJSON feature is a few megabytes.
    static let largestRecordBytes = 64 << 20

    private let file: String
    /// The brackets that are open.
    private var nesting: [UInt8] = []
    private var isInString = false
    private var isEscaped = false
    private var line = 1
    /// The document so far, without the records that have been taken out of it.
    private var document = Part()
    private var record: Part?

    private struct Part {
        var bytes: [UInt8] = []
        var line = 1
        var depth = 0
    }

    /// - Parameter take: Is given each record, with the line on which it starts.
    static func split(_ source: inout ByteSource, take: (JSONValue, Int) throws(InputError) -> Void) throws(InputError)
    {
        var splitter = JSONRecordSplitter(file: source.name)
        repeat {
            for byte in source.chunk { try splitter.read(byte, take) }
            guard max(splitter.document.bytes.count, splitter.record?.bytes.count ?? 0) <= largestRecordBytes else {
                throw InputError(
                    file: source.name, row: splitter.line, "one record is larger than \(largestRecordBytes >> 20) MB")
            }
        } while try source.advance()
        guard splitter.nesting.isEmpty else {
            throw InputError(file: source.name, row: splitter.line, "the JSON is cut short")
        }
    }

    private init(file: String) {
        self.file = file
    }

    private mutating func read(_ byte: UInt8, _ take: (JSONValue, Int) throws(InputError) -> Void) throws(InputError) {
        if byte == UInt8(ascii: "\n") { line += 1 }
        if isInString {
            let endsString = byte == UInt8(ascii: "\"") && !isEscaped
            isInString = !endsString
            isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
            return keep(byte)
        }
        guard byte > UInt8(ascii: " ") else { return }
        switch byte {
        case UInt8(ascii: "{"), UInt8(ascii: "["): try open(byte)
        case _ where nesting.isEmpty: return
        case UInt8(ascii: "}"), UInt8(ascii: "]"): try close(byte, take)
        // The comma after a record that was taken out would be left first in its list.
        case UInt8(ascii: ",") where record == nil && document.bytes.last == UInt8(ascii: "["): return
        default:
            isInString = byte == UInt8(ascii: "\"")
            keep(byte)
        }
    }

    private mutating func open(_ bracket: UInt8) throws(InputError) {
        guard nesting.count < JSONParser.deepestNesting else {
            throw InputError(file: file, row: line, "it is nested more than \(JSONParser.deepestNesting) deep")
        }
        if nesting.isEmpty { document = Part(line: line) }
        // The list is the document itself, or one of its members.
        let isInTopList = nesting.count <= 2 && nesting.last == UInt8(ascii: "[")
        if record == nil, isInTopList, bracket == UInt8(ascii: "{") { record = Part(line: line, depth: nesting.count) }
        nesting.append(bracket)
        keep(bracket)
    }

    private mutating func close(_ bracket: UInt8, _ take: (JSONValue, Int) throws(InputError) -> Void)
        throws(InputError)
    {
        keep(bracket)
        nesting.removeLast()
        if let finished = record, finished.depth == nesting.count {
            record = nil
            try take(parse(finished), finished.line)
        } else if nesting.isEmpty {
            try take(parse(document), document.line)
        }
    }

    private mutating func keep(_ byte: UInt8) {
        if record == nil { document.bytes.append(byte) } else { record?.bytes.append(byte) }
    }

    private func parse(_ part: Part) throws(InputError) -> JSONValue {
        var parser = JSONParser(part.bytes)
        do {
            return try parser.document(file: file)
        } catch {
            throw InputError(file: file, row: part.line, error.message)
        }
    }
}
