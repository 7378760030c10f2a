import HereaboutsText
import HereaboutsWire

/// A list of records somewhere in a JSON document.
struct RecordList {
    /// Lists that describe the data, and are none of it.
    private static let metadataNames: Set = ["fields", "columns", "links", "errors", "warnings"]
    private static let deepestSearch = 4
    /// So many of a list's first records show what it holds.
    private static let sampledRecords = 5

    /// The names of the objects that it is in, from the outermost.
    let parentPath: [String]
    let name: String
    let items: [JSONValue]
    /// Whether its records say where they are.
    let hasPositions: Bool

    /// For people, such as "result.records".
    var path: String { (parentPath + [name]).joined(separator: ".") }

    private init(_ items: [JSONValue], name: String, parentPath: [String]) {
        self.items = items
        self.name = name
        self.parentPath = parentPath
        hasPositions = items.prefix(Self.sampledRecords).contains { item in
            item.firstGeometry != nil || Self.hasColumn(in: item, among: [.latitude, .position, .address])
        }
    }

    /// The one that is likeliest to be the data comes first.
    static func all(in root: JSONValue) -> [RecordList] {
        if let rows = socrataRows(in: root) { return [RecordList(rows, name: "data", parentPath: [])] }
        let lists = root.elements.map { [RecordList($0, name: "", parentPath: [])] } ?? search(root, path: [])
        let data = lists.filter { !metadataNames.contains($0.name.lowercased()) }
        let ranked = (data.isEmpty ? lists : data).sorted { $0.rank > $1.rank }
        guard let markers = ranked.first?.markers else { return ranked }
        return [markers] + ranked.dropFirst()
    }

    private var rank: (Int, Int, String) { (hasPositions ? 1 : 0, items.count, path) }

    /// If its records are layers, each with a list of named places, all of those places.
    private var markers: RecordList? {
        guard case .object(let members)? = items.first else { return nil }
        let inner = members.sorted { $0.key < $1.key }.first { key, value in
            guard let first = value.elements?.first, Self.hasColumn(in: first, among: [.title]) else { return false }
            return first.firstGeometry != nil || Self.hasColumn(in: first, among: [.latitude])
        }
        // A story may list its places too, but it has more to say than a layer does.
        guard let key = inner?.key, !Self.hasColumn(in: items[0], among: [.blurb, .link, .published]) else {
            return nil
        }
        let places = items.flatMap { $0[key]?.elements ?? [] }
        return RecordList(places, name: key, parentPath: parentPath + (name.isEmpty ? [] : [name]))
    }

    private static func search(_ object: JSONValue, path: [String]) -> [RecordList] {
        guard case .object(let members) = object, path.count < deepestSearch else { return [] }
        return members.flatMap { name, value -> [RecordList] in
            guard let items = value.elements else { return search(value, path: path + [name]) }
            guard case .object = items.first ?? [:] else { return [] }
            return [RecordList(items, name: name, parentPath: path)]
        }
    }

    /// Socrata's rows are arrays, with the names apart. Its own columns start with a colon.
    private static func socrataRows(in root: JSONValue) -> [JSONValue]? {
        guard let columns = root["meta"]?["view"]?["columns"]?.elements, let rows = root["data"]?.elements else {
            return nil
        }
        let names = columns.map { $0["fieldName"]?.text ?? ":" }
        return rows.map { row in
            let cells = zip(names, row.elements ?? []).filter { name, _ in !name.hasPrefix(":") }
            return .object(Dictionary(cells) { _, last in last })
        }
    }

    private static func hasColumn(in record: JSONValue, among fields: Set<PlaceField>) -> Bool {
        record.cells.prefix(Records.mostColumns).contains { cell in
            ColumnNames.field(named: cell.name).map { fields.contains($0.field) } ?? false
        }
    }
}
