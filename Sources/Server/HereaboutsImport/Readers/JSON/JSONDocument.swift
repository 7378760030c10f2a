import HereaboutsText

/// A parsed JSON file, for the readers of JSON formats. It remembers which line each record starts on, for messages.
///
/// A file with a whole record on each line, known as JSON Lines, becomes one array of those records.
struct JSONDocument {
    /// RFC 8142 puts this control character before each record of a GeoJSON sequence.
    private static let recordSeparator: UInt8 = 0x1E

    let file: TextFile
    let root: JSONValue
    /// The lines of the items of each list in the root object, by the list's name in lower case. If the root is itself
    /// a list, its name is empty.
    private let linesByListName: [String: [Int]]

    init(_ file: TextFile) throws(InputError) {
        self.file = file
        if Self.hasRecordOnEachLine(file.text.utf8) {
            var parser = JSONParser(file.text.utf8.lazy.filter { $0 != Self.recordSeparator })
            root = .array(try parser.sequence(file: file.name))
            linesByListName = parser.recordLines
        } else {
            var parser = JSONParser(file.text.utf8)
            root = try parser.document(file: file.name)
            linesByListName = parser.recordLines
        }
    }

    /// The numbers by which messages name the items of a list.
    ///
    /// - Parameter listName: The list's name in the root object. With nil, the items are counted from 1.
    func rowNumbers(of items: [JSONValue], inListNamed listName: String?) -> [Int] {
        let lines = listName.flatMap { linesByListName[$0.lowercased()] }
        return Self.rowNumbers(count: items.count, lines: lines)
    }

    /// The numbers by which messages name the items of a list whose name is not known. It is found by its length.
    func rowNumbers(of items: [JSONValue]) -> [Int] {
        let lines = linesByListName.values.first { $0.count == items.count }
        return Self.rowNumbers(count: items.count, lines: lines)
    }

    /// The items' lines, if each has its own. Otherwise a count from 1 is of more use.
    private static func rowNumbers(count: Int, lines: [Int]?) -> [Int] {
        if let lines, Set(lines).count == count { return lines }
        return (0..<count).map { $0 + 1 }
    }

    private static func hasRecordOnEachLine(_ bytes: String.UTF8View) -> Bool {
        let firstLine = bytes.drop { !isVisible($0) }.prefix { $0 != UInt8(ascii: "\n") }
        guard firstLine.last(where: isVisible) == UInt8(ascii: "}") else { return false }
        let startOfNextLine = bytes[firstLine.endIndex...].first(where: isVisible)
        return startOfNextLine == UInt8(ascii: "{") || bytes.first == recordSeparator
    }

    private static func isVisible(_ byte: UInt8) -> Bool {
        byte > UInt8(ascii: " ")
    }
}
