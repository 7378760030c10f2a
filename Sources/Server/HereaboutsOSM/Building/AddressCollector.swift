/// Gathers house numbers, both those that are mapped and those that a line between two of them stands for.
struct AddressCollector {
    /// About three times as many as the largest extract has. A few lines of interpolation can stand for very many.
    static let mostAddresses = 20_000_000
    /// The side of the squares by which a street's addresses are put in batches: a hundredth of a degree, or about 1 km.
    private static let batchSide = 100_000

    private struct BatchKey: Hashable {
        var streetName: String
        var column: Int
        var row: Int
    }

    /// A node with a house number, which a line of interpolation may pass through.
    private struct NumberedNode {
        var number: String
        var streetName: String?
        var postcode: String?
    }

    private var batches: [BatchKey: AddressBatch] = [:]
    private var numberedNodes: [Int64: NumberedNode] = [:]
    /// The streets of the houses that get theirs from a relation.
    private var relatedStreetNames: [MapElement.ID: String] = [:]
    private var postcodes: Set<String> = []
    private var townNames: Set<String> = []
    private(set) var count = 0
    private(set) var box = MapBox()

    var isOverfull: Bool { count > Self.mostAddresses }

    mutating func note(streetRelation relation: MapElement) {
        guard let name = relation[.name] ?? relation[.street] else { return }
        for house in relation.members(withRoles: ["house", "address"]) {
            relatedStreetNames[house] = name
        }
    }

    mutating func add(_ element: MapElement, _ geometry: ElementGeometry) {
        if element.has(.houseNumber) {
            addMappedNumbers(of: element, at: geometry.parts.middle)
        } else if element.isWay, let rule = element[.interpolation] {
            addInterpolatedNumbers(along: element, rule: rule)
        }
        postcodes.formUnion(element.list(.postcode))
        if let town = element[.city] {
            townNames.insert(town)
        }
    }

    func write(to store: NewMapFileStore) throws {
        let sorted = batches.sorted { one, other in
            (one.key.row, one.key.column, one.key.streetName) < (other.key.row, other.key.column, other.key.streetName)
        }
        for (key, batch) in sorted {
            try store.add(batch, streetName: key.streetName)
        }
        try store.add(postcodes: postcodes, townNames: townNames)
    }

    /// In a village with no street names, `addr:place` stands for the street.
    private func streetName(of element: MapElement) -> String? {
        element[.street] ?? relatedStreetNames[element.id] ?? element[.addressPlace]
    }

    private mutating func addMappedNumbers(of element: MapElement, at point: MapPoint) {
        let numbers = element.list(.houseNumber, separators: ";,")
        let streetName = streetName(of: element)
        let postcode = element[.postcode]
        if element.isNode, let number = numbers.first {
            numberedNodes[element.id.number] = NumberedNode(number: number, streetName: streetName, postcode: postcode)
        }
        guard let streetName else { return }
        for number in numbers {
            add(number, on: streetName, at: point, postcode: postcode, isInterpolated: false)
        }
    }

    private mutating func addInterpolatedNumbers(along way: MapElement, rule: String) {
        let nodes = way.nodes.filter(\.isLocated)
        let numbered = nodes.indices.compactMap { index in numberedNodes[nodes[index].id].map { (index, $0) } }
        let wayStreetName = streetName(of: way)

        // An end that names no street is on the street of its line.
        if let wayStreetName {
            for (index, node) in numbered where node.streetName == nil {
                let point = MapPoint(nodes[index])
                add(node.number, on: wayStreetName, at: point, postcode: node.postcode, isInterpolated: false)
            }
        }
        for ((startIndex, start), (endIndex, end)) in zip(numbered, numbered.dropFirst()) where !isOverfull {
            guard let streetName = start.streetName ?? end.streetName ?? wayStreetName else { continue }
            let postcode = start.postcode ?? way[.postcode]
            let line = MeasuredLine(nodes[startIndex...endIndex].map(MapPoint.init))
            for (number, share) in Interpolation.numbers(between: start.number, and: end.number, rule: rule) {
                add(number, on: streetName, at: line.point(atShare: share), postcode: postcode, isInterpolated: true)
            }
        }
    }

    private mutating func add(
        _ number: String, on streetName: String, at point: MapPoint, postcode: String?, isInterpolated: Bool
    ) {
        let key = BatchKey(streetName: streetName, column: point.x / Self.batchSide, row: point.y / Self.batchSide)
        batches[key, default: AddressBatch()]
            .add(number: number, at: point, postcode: postcode, isInterpolated: isInterpolated)
        box.add(point)
        count += 1
    }
}
