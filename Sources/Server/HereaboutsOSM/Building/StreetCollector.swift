/// Gathers the named roads, paths and squares, and joins them into streets.
struct StreetCollector {
    private struct Way {
        var line: [MapPoint]
        var otherNames: [String]
        var isPath: Bool
    }

    private var waysByName: [String: [Way]] = [:]
    private(set) var box = MapBox()

    var isEmpty: Bool { waysByName.isEmpty }

    mutating func add(_ element: MapElement, _ geometry: ElementGeometry) {
        let road = element.isNode ? nil : element[.highway].flatMap(Road.init)
        guard road != nil || element[.place] == "square" else { return }
        let isPath = road?.isPath ?? false
        // A path's number is seldom one that people know. A motorway often has nothing else.
        let routeNumbers = isPath ? [] : element.list(.ref)
        guard let name = element[.name] ?? routeNumbers.first else { return }

        let otherNames = element.otherNames + routeNumbers
        for part in geometry.parts {
            // A square that is mapped as a point becomes a line of no length.
            let line = part.count == 1 ? part + part : part
            waysByName[name, default: []].append(Way(line: line, otherNames: otherNames, isPath: isPath))
        }
        box.add(MapBox(geometry.parts))
    }

    func write(to store: NewMapFileStore) throws {
        for (name, ways) in waysByName.sorted(by: { $0.key < $1.key }) {
            for street in NearbyGroups.groups(of: ways, points: \.line) {
                try store.addStreet(
                    name: name, otherNames: street.flatMap(\.otherNames).distinctNames(besides: name),
                    isPath: street.allSatisfy(\.isPath), lines: street.map(\.line))
            }
        }
    }
}

extension [String] {
    /// More than a real street or place has.
    private static let mostOtherNames = 30

    func distinctNames(besides name: String) -> [String] {
        guard !isEmpty else { return [] }
        var seen: Set = [name]
        return Array(filter { seen.insert($0).inserted }.prefix(Self.mostOtherNames))
    }
}
