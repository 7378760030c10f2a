import Foundation

/// Reads JSON (RFC 8259) into a ``JSONValue``. It also allows a comma after the last element of an array or object.
///
/// Foundation's decoder is not used, because it does not say on which line a fault or a record lies, and because it
/// recurses as deep as the text asks. Most callers need only `JSONValue(parsing:file:)`. Use the parser itself to
/// learn ``recordLines`` or ``memberAtFault``.
///
/// This type deals with arrays and objects, and ``JSONScanner`` with the tokens inside them.
package struct JSONParser {
    /// How deep arrays and objects may be nested. The parser is recursive, so this limit protects the stack.
    package static let deepestNesting = 32
    /// The most values in a document. A value such as `0,` takes just two bytes of a file but many more of memory, so a
    /// limit on the file's size would not be enough.
    private static let maxValues = 16_000_000
    /// The most values directly inside one array or object.
    private static let maxValuesPerContainer = 2_000_000
    /// How much of each member's name ``memberAtFault`` keeps.
    private static let maxPathComponentCharacters = 60
    /// The key in ``recordLines`` of records that are in no named array.
    private static let topLevelKey = ""

    /// The line on which each record starts, so that an importer can say where a bad record is.
    ///
    /// Records are the elements of an array that is a member of the top-level object, and are listed under that
    /// member's name in lower case. The elements of a top-level array, and the values that ``sequence(file:)`` reads,
    /// are listed under "".
    package private(set) var recordLines: [String: [Int]] = [:]
    /// After a failure, the path of the member that was being read, such as `places[0].lat`. Otherwise nil.
    package private(set) var memberAtFault: String?

    private var scanner: JSONScanner
    private var valueCount = 0

    /// Creates a parser for text in UTF-8.
    package init(_ bytes: some Sequence<UInt8>) {
        scanner = JSONScanner(Array(bytes))
    }

    /// Reads the text as one value, with nothing after it.
    ///
    /// - Parameter file: The name that an error gives the text.
    package mutating func document(file: String) throws(InputError) -> JSONValue {
        do throws(FieldError) {
            let value = try readValue(depth: 0, recordsKey: Self.topLevelKey)
            guard scanner.peek() == nil else { throw scanner.errorExpecting("the end") }
            return value
        } catch {
            throw inputError(error, file: file)
        }
    }

    /// Reads values that follow one another with only white space between them, as in JSON Lines.
    ///
    /// - Parameter file: The name that an error gives the text.
    package mutating func sequence(file: String) throws(InputError) -> [JSONValue] {
        var values: [JSONValue] = []
        do {
            while scanner.peek() != nil {
                recordLines[Self.topLevelKey, default: []].append(scanner.line)
                // Each value is as deep as it would be if the sequence were an array.
                values.append(try readValue(depth: 1, recordsKey: nil))
            }
        } catch {
            throw inputError(error, file: file)
        }
        return values
    }

    private func inputError(_ error: FieldError, file: String) -> InputError {
        InputError(file: file, row: scanner.line, "not valid JSON: \(error)")
    }

    // MARK: - Values

    /// Reads any value.
    ///
    /// - Parameters:
    ///   - depth: How many arrays and objects are round the value.
    ///   - recordsKey: If the value is an array, the key in ``recordLines`` for its elements. Nil if its elements are
    ///     not records, so that their lines are not noted.
    private mutating func readValue(depth: Int, recordsKey: String?) throws(FieldError) -> JSONValue {
        valueCount += 1
        guard valueCount <= Self.maxValues else { throw FieldError("it has more than \(Self.maxValues) values") }

        if scanner.skip("\"") { return .string(try scanner.readRestOfString()) }
        if scanner.skip("[") { return .array(try readRestOfArray(depth: depth, recordsKey: recordsKey)) }
        if scanner.skip("{") { return .object(try readRestOfObject(depth: depth)) }
        return try scanner.readNumberOrKeyword()
    }

    /// Reads an array whose opening bracket has been passed.
    private mutating func readRestOfArray(depth: Int, recordsKey: String?) throws(FieldError) -> [JSONValue] {
        try Self.checkDepth(depth)
        var elements: [JSONValue] = []
        while !scanner.skip("]") {
            try Self.checkRoom(after: elements.count)
            if let recordsKey {
                recordLines[recordsKey, default: []].append(scanner.line)
            }
            do {
                elements.append(try readValue(depth: depth + 1, recordsKey: nil))
            } catch {
                prependToMemberAtFault("[\(elements.count)]")
                throw error
            }
            try skipComma(unlessAt: "]")
        }
        return elements
    }

    /// Reads an object whose opening brace has been passed. Of two members with one name, the later wins.
    private mutating func readRestOfObject(depth: Int) throws(FieldError) -> [String: JSONValue] {
        try Self.checkDepth(depth)
        var members: [String: JSONValue] = [:]
        while !scanner.skip("}") {
            try Self.checkRoom(after: members.count)
            guard scanner.skip("\"") else { throw scanner.errorExpecting("a name in double quotes") }
            let name = try scanner.readRestOfString()
            guard scanner.skip(":") else { throw scanner.errorExpecting("a colon") }

            // Only an array that is a member of the top-level object holds records.
            let recordsKey = depth == 0 ? name.lowercased() : nil
            do {
                members[name] = try readValue(depth: depth + 1, recordsKey: recordsKey)
            } catch {
                prependToMemberAtFault(name)
                throw error
            }
            try skipComma(unlessAt: "}")
        }
        return members
    }

    /// Passes the comma after a value. The last value of an array or object needs none.
    private mutating func skipComma(unlessAt closingMark: UnicodeScalar) throws(FieldError) {
        if scanner.skip(",") || scanner.peek() == UInt8(ascii: closingMark) { return }
        throw scanner.errorExpecting("a comma or \(closingMark)")
    }

    /// Builds the path from the inside out, as an error leaves each array and object.
    private mutating func prependToMemberAtFault(_ name: String) {
        let component = String(name.prefix(Self.maxPathComponentCharacters))
        guard let innerPath = memberAtFault else {
            memberAtFault = component
            return
        }
        let separator = innerPath.hasPrefix("[") ? "" : "."
        memberAtFault = component + separator + innerPath
    }

    // MARK: - Limits

    private static func checkDepth(_ depth: Int) throws(FieldError) {
        guard depth < deepestNesting else { throw FieldError("it is nested more than \(deepestNesting) deep") }
    }

    private static func checkRoom(after count: Int) throws(FieldError) {
        guard count < maxValuesPerContainer else {
            throw FieldError("an array or object has more than \(maxValuesPerContainer) values")
        }
    }
}

extension JSONValue {
    /// Parses a whole document.
    ///
    /// - Parameters:
    ///   - text: The document.
    ///   - file: The name that an error gives the text.
    package init(parsing text: String, file: String) throws(InputError) {
        var parser = JSONParser(text.utf8)
        self = try parser.document(file: file)
    }

    /// Parses the body of a server's reply. An error calls the text "the reply".
    package init(_ data: Data) throws(InputError) {
        var parser = JSONParser(data)
        self = try parser.document(file: "the reply")
    }
}
