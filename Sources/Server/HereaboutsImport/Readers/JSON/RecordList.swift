import HereaboutsText
import HereaboutsWire

/// A list of objects somewhere in a JSON document. ``PlainJSON`` reads the one that is likeliest to be the places.
struct RecordList {
    /// Lists with these names describe the data, and are not the data.
    private static let metadataNames: Set = ["fields", "columns", "links", "errors", "warnings"]
    /// Lists are searched for in objects that are nested to this depth.
    private static let deepestSearch = 4
    /// This many of a list's first items are looked at to see what it holds.
    private static let sampledItemCount = 5

    /// The names of the objects that the list is in, from the outermost.
    let parentPath: [String]
    /// Empty if the list is the whole document.
    let name: String
    let items: [JSONValue]
    /// Whether the items say where they are.
    let hasPositions: Bool

    /// The list's place in the document, for messages, such as "result.records".
    var path: String { (parentPath + [name]).joined(separator: ".") }

    private init(_ items: [JSONValue], name: String, parentPath: [String]) {
        self.items = items
        self.name = name
        self.parentPath = parentPath
        hasPositions = items.prefix(Self.sampledItemCount).contains { item in
            // `.position` is one member that holds a whole position, such as "39.95, -75.16".
            item.firstGeometry != nil || Self.hasMember(item, forAnyOf: [.latitude, .position, .address])
        }
    }

    /// A document's lists, starting with the one that is likeliest to be the data.
    static func all(in root: JSONValue) -> [RecordList] {
        if let rows = socrataRows(in: root) { return [RecordList(rows, name: "data", parentPath: [])] }

        var lists: [RecordList]
        if let items = root.elements {
            lists = [RecordList(items, name: "", parentPath: [])]
        } else {
            lists = search(root, path: [])
        }
        // Lists of metadata are dropped, unless the document has no other lists.
        let dataLists = lists.filter { !metadataNames.contains($0.name.lowercased()) }
        if !dataLists.isEmpty { lists = dataLists }

        lists.sort { $0.isLikelierData(than: $1) }
        if let places = lists.first?.placesInLayers() { lists[0] = places }
        return lists
    }

    private func isLikelierData(than other: RecordList) -> Bool {
        if hasPositions != other.hasPositions { return hasPositions }
        if items.count != other.items.count { return items.count > other.items.count }
        // The paths only make the order the same in every run.
        return path > other.path
    }

    /// If the items are a map's layers, each with a list of named places, one list of all those places.
    private func placesInLayers() -> RecordList? {
        guard let layer = items.first, case .object(let members) = layer else { return nil }
        // An object's members have no order, so they are sorted to make every run choose the same list.
        let sortedMembers = members.sorted { $0.key < $1.key }
        guard let key = sortedMembers.first(where: { Self.isListOfNamedPlaces($0.value) })?.key else { return nil }
        // An item that has a blurb, a link or a date is a story with a list of its places, and not a layer. Such items
        // stay the rows.
        guard !Self.hasMember(layer, forAnyOf: [.blurb, .link, .published]) else { return nil }

        let places = items.flatMap { $0[key]?.elements ?? [] }
        return RecordList(places, name: key, parentPath: name.isEmpty ? parentPath : parentPath + [name])
    }

    private static func isListOfNamedPlaces(_ value: JSONValue) -> Bool {
        guard let first = value.elements?.first, hasMember(first, forAnyOf: [.title]) else { return false }
        return first.firstGeometry != nil || hasMember(first, forAnyOf: [.latitude])
    }

    /// The lists of objects, and the empty lists, in an object and in the objects inside it.
    private static func search(_ object: JSONValue, path: [String]) -> [RecordList] {
        guard case .object(let members) = object, path.count < deepestSearch else { return [] }
        return members.flatMap { name, value -> [RecordList] in
            guard let items = value.elements else { return search(value, path: path + [name]) }
            switch items.first {
            case .object?, .none: return [RecordList(items, name: name, parentPath: path)]
            default: return []
            }
        }
    }

    /// The open-data platform Socrata gives each row as an array, and lists the columns' names apart. Nil if the
    /// document is not Socrata's.
    private static func socrataRows(in root: JSONValue) -> [JSONValue]? {
        guard let columns = root["meta"]?["view"]?["columns"]?.elements, let rows = root["data"]?.elements else {
            return nil
        }
        let names = columns.map { $0["fieldName"]?.text }
        return rows.map { row in
            var members: [String: JSONValue] = [:]
            for (name, value) in zip(names, row.elements ?? []) {
                // Socrata's own bookkeeping columns start with a colon.
                guard let name, !name.hasPrefix(":") else { continue }
                members[name] = value
            }
            return .object(members)
        }
    }

    /// Whether an item has a member whose name suggests one of `fields`. Nested members count too, since `cells` lists
    /// them under names such as `location.lat`.
    private static func hasMember(_ item: JSONValue, forAnyOf fields: Set<PlaceField>) -> Bool {
        // A file may have only `mostColumns` columns, so any members beyond that number are not examined.
        item.cells.prefix(Records.mostColumns).contains { cell in
            guard let match = ColumnNames.match(for: cell.name) else { return false }
            return fields.contains(match.field)
        }
    }
}
