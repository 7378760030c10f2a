import HereaboutsText

/// A parsed JSON file, for the readers of JSON formats. It remembers which line each record starts on, for messages.
///
/// A record is one item of a list, such as a place or an article. A file of records that follow one another with no
/// list round them becomes one array. Such a file is either JSON Lines, which has a record on each line, or a
/// GeoJSON sequence.
struct JSONDocument {
    /// RFC 8142 puts this control character before each record of a GeoJSON sequence.
    private static let recordSeparator: UInt8 = 0x1E

    let file: TextFile
    let root: JSONValue
    /// For each list in the root object, the line on which each of its items starts. The key is the list's name in
    /// lower case, as the parser records it, or is empty if the root is itself a list. Lines are not known for lists
    /// that are nested any deeper.
    private let linesByListName: [String: [Int]]

    init(_ file: TextFile) throws(InputError) {
        self.file = file
        let isGeoJSONSequence = file.text.utf8.first == Self.recordSeparator
        if isGeoJSONSequence || Self.hasRecordOnEachLine(file.text.utf8) {
            var parser = JSONParser(file.text.utf8.lazy.filter { $0 != Self.recordSeparator })
            root = .array(try parser.sequence(file: file.name))
            linesByListName = parser.recordLines
        } else {
            var parser = JSONParser(file.text.utf8)
            root = try parser.document(file: file.name)
            linesByListName = parser.recordLines
        }
    }

    /// The numbers by which messages name the items of a list: their lines if possible, or else a count from 1.
    ///
    /// - Parameter listName: The list's name in the root object. With nil, the items are counted from 1.
    func rowNumbers(of items: [JSONValue], inListNamed listName: String?) -> [Int] {
        let lines = listName.flatMap { linesByListName[$0.lowercased()] }
        return Self.rowNumbers(count: items.count, lines: lines)
    }

    /// Like ``rowNumbers(of:inListNamed:)``, for a caller that has the items but not the name of their list.
    func rowNumbers(of items: [JSONValue]) -> [Int] {
        rowNumbers(of: items, inListNamed: nameOfList(holding: items))
    }

    /// The name of the list that has exactly these items, which is empty if that list is the root. Nil if the items are
    /// nested deeper, or are in no list.
    private func nameOfList(holding items: [JSONValue]) -> String? {
        if root.elements == items { return "" }
        guard case .object(let members) = root else { return nil }
        // If two lists are equal, `min` picks the same one in every run.
        return members.filter { $0.value.elements == items }.keys.min()
    }

    /// The items' lines, if each item starts on a line of its own. Otherwise the items are counted from 1, since a line
    /// that several share would not say which is meant.
    private static func rowNumbers(count: Int, lines: [Int]?) -> [Int] {
        let distinctLineCount = Set(lines ?? []).count
        if let lines, distinctLineCount == count { return lines }
        return (0..<count).map { $0 + 1 }
    }

    /// Whether the text is JSON Lines: its first line ends an object, and the next line starts another.
    private static func hasRecordOnEachLine(_ bytes: String.UTF8View) -> Bool {
        let firstLine = bytes.drop { !isVisible($0) }.prefix { $0 != UInt8(ascii: "\n") }
        guard firstLine.last(where: isVisible) == UInt8(ascii: "}") else { return false }
        let startOfNextLine = bytes[firstLine.endIndex...].first(where: isVisible)
        return startOfNextLine == UInt8(ascii: "{")
    }

    private static func isVisible(_ byte: UInt8) -> Bool {
        byte > UInt8(ascii: " ")
    }
}
