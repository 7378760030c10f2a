import Foundation

/// Gathers a map from the elements of an extract, and writes it to a store.
final class MapContents {
    private let sourceName: String
    private let store: NewMapFileStore
    private var streets = StreetCollector()
    private var addresses = AddressCollector()
    private var bridges = BridgeCollector()
    private var shapes = ShapeCollector()
    /// Holds the places that are points. A boundary or a forest may reach far beyond the extract.
    private var pointsBox = MapBox()

    init(sourceName: String, store: NewMapFileStore) {
        self.sourceName = sourceName
        self.store = store
    }

    /// Takes a relation before any other element, and returns whether it is an area that ``add(_:)`` should get.
    func note(relation: MapElement) -> Bool {
        switch relation[.type] {
        case "associatedStreet", "street":
            addresses.note(streetRelation: relation)
            return false
        case "multipolygon", "boundary":
            return relation.has(.name) || relation.has(.houseNumber) || ShapeStyle(areaOf: relation) != nil
        default:
            return false
        }
    }

    func add(_ element: MapElement) throws {
        guard let geometry = ElementGeometry(element) else { return }
        streets.add(element, geometry)
        bridges.add(element, geometry)
        shapes.add(element, geometry)
        addresses.add(element, geometry)
        guard !addresses.isOverfull else {
            throw MapError.tooLarge(
                sourceName, "it has over \(AddressCollector.mostAddresses / 1_000_000) million addresses")
        }
        if let place = NewPlace(element, geometry) {
            try add(place)
            if element.isNode {
                pointsBox.add(geometry.parts[0][0])
            }
        }
    }

    /// - Parameter progress: Called between the steps, with the share that is done.
    func finish(progress: (Double) throws -> Void) throws -> MapSummary {
        guard !streets.isEmpty else {
            throw MapError(.badExtract, "\(sourceName) has no named streets. If it was cut off, download it again")
        }
        try streets.write(to: store)
        try progress(1 / 3)
        try addresses.write(to: store)
        try progress(2 / 3)
        for bridge in bridges.places() {
            try add(bridge)
        }
        try shapes.write(to: store)

        var box = pointsBox
        box.add(streets.box)
        box.add(addresses.box)
        // Whole seconds survive any encoding of the date.
        let now = Date(timeIntervalSince1970: Date().timeIntervalSince1970.rounded(.down))
        let summary = MapSummary(
            id: UUID().uuidString.lowercased(), sourceName: sourceName, importedAt: now,
            southWest: box.southWest.coordinate, northEast: box.northEast.coordinate,
            streetCount: store.streetCount, addressCount: addresses.count, placeCount: store.placeCount)
        try store.finish(with: summary)
        return summary
    }

    private func add(_ place: NewPlace) throws {
        try store.add(place)
        shapes.addLabel(of: place)
    }
}
