/// What a decoder does not tell about a JSON text: how deep it goes, and on which lines its records start.
package struct JSONOutline {
    package static let deepestNesting = 32

    /// The line of each element of the top-level array, or of the top-level object's `features`.
    private(set) var recordLines: [Int] = []

    /// Throws if the nesting passes the limit, before a decoder can recurse into it.
    package init(_ text: String, file: String) throws(InputError) {
        var (line, depth, isInString, isEscaped, startsRecord) = (1, 0, false, false, false)
        var (key, recordDepth) = ([UInt8](), Int?.none)
        for byte in text.utf8 {
            if byte == 10 { line += 1 }
            if isInString {
                isInString = isEscaped || byte != UInt8(ascii: "\"")
                isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
                if isInString, depth == 1 { key.append(byte | 32) }
                continue
            }
            guard byte > 32 else { continue }
            if startsRecord { recordLines.append(line) }
            startsRecord = false
            switch UnicodeScalar(byte) {
            case "\"": (isInString, key) = (true, [])
            case ",": startsRecord = depth == recordDepth
            case "[", "{":
                depth += 1
                guard depth <= Self.deepestNesting else {
                    throw InputError(file: file, row: line, "the JSON is nested more than \(Self.deepestNesting) deep")
                }
                if byte == UInt8(ascii: "["), depth == 1 || depth == 2 && key.elementsEqual("features".utf8) {
                    (recordDepth, startsRecord) = (depth, true)
                }
            case "]", "}":
                if depth == recordDepth { recordDepth = nil }
                depth -= 1
            default: break
            }
        }
    }
}
