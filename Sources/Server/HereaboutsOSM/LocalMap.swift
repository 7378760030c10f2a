import Foundation
import HereaboutsGeo
import Synchronization

/// The streets, addresses, places and shapes of one region, in a file that ``MapBuilder`` made and that never changes.
///
/// Any thread may use it. It keeps working if its file is replaced or deleted.
package final class LocalMap: Sendable {
    /// This many threads can read at once. All the connections are opened at the start, so all are to the same file.
    private static let connectionCount = 4

    package let summary: MapSummary
    private let idleStores: Mutex<[MapFileStore]>
    private let idleCount = DispatchSemaphore(value: connectionCount)

    package init(path: String) throws {
        let stores = try (0..<Self.connectionCount).map { _ in try MapFileStore(path: path) }
        summary = try stores[0].summary()
        idleStores = Mutex(stores)
    }

    // MARK: Streets

    package func streets() throws -> [MapStreet] {
        try read { try $0.streets() }
    }

    /// The street's ways, each of at least two points. Streets that meet have a point in common.
    package func lines(ofStreet id: Int) throws -> [[Coordinate]] {
        try read { try $0.lines(ofStreet: id) }.map { $0.map(\.coordinate) }
    }

    /// The streets that pass within the distance, nearest first.
    package func streets(near center: Coordinate, withinMeters meters: Double) throws -> [MapStreet] {
        let point = MapPoint(center)
        let found = try read { try $0.streets(touching: MapBox.boxes(around: center, meters: meters)) }
        return Self.nearestFirst(found, within: meters) { $0.lines.map(point.meters).min() ?? .infinity }.map(\.street)
    }

    // MARK: Addresses

    package func addressStreetNames() throws -> [String] {
        try read { try $0.addressStreetNames() }
    }

    /// A number may come more than once, as for a building and a shop in it.
    ///
    /// - Parameter name: Exactly one of ``addressStreetNames()``.
    package func addresses(onStreetNamed name: String) throws -> [MapAddress] {
        try read { try $0.addresses(onStreetNamed: name) }
    }

    /// Nearest first.
    package func addresses(near center: Coordinate, withinMeters meters: Double) throws -> [MapAddress] {
        let found = try read { try $0.addresses(around: MapBox.boxes(around: center, meters: meters)) }
        return Self.nearestFirst(found, within: meters) { center.distance(to: $0.coordinate) }
    }

    package func postcodes() throws -> [String] {
        try read { try $0.postcodes() }
    }

    /// The towns that addresses name.
    package func townNames() throws -> [String] {
        try read { try $0.townNames() }
    }

    // MARK: Places

    package func places() throws -> [MapPlace] {
        try read { try $0.places() }
    }

    /// The places whose bounding box and circle both come within the distance, by the distance to their centres.
    package func places(near center: Coordinate, withinMeters meters: Double) throws -> [MapPlace] {
        let found = try read { try $0.places(touching: MapBox.boxes(around: center, meters: meters)) }
        let inReach = found.filter { $0.bounds.edgeDistance(from: center) <= meters }
        return Self.nearestFirst(inReach, within: .infinity) { center.distance(to: $0.bounds.center) }
    }

    /// The ground that a place covers, in at most 500 points. It is empty for a point or a line.
    package func outline(ofPlace id: Int) throws -> [GeoPolygon] {
        try read { try $0.outline(ofPlace: id) }.compactMap { polygon in
            let rings = polygon.map { $0.map(\.coordinate) }
            // A polygon that is too wide for a `GeoPolygon` is of no use for an alert.
            return try? GeoPolygon(outline: rings.first ?? [], holes: Array(rings.dropFirst()))
        }
    }

    // MARK: Shapes

    /// What is worth drawing in a box at a web map's zoom. Shapes are whole, and not cut at the box's edge.
    ///
    /// Those that show from a lower zoom come first, so a city's label comes before a village's.
    package func shapes(southWest: Coordinate, northEast: Coordinate, zoom: Int) throws -> [MapShape] {
        let boxes = MapBox.boxes(southWest: MapPoint(southWest), northEast: MapPoint(northEast))
        let storedZoom = min(max(zoom, 0), ShapeCollector.highestZoom)
        return try read { try $0.shapes(touching: boxes, zoom: storedZoom) }
    }

    /// Every coastline, with all its points. The land is on the left.
    package func coastlines() throws -> [[Coordinate]] {
        let world = MapBox.boxes(
            southWest: MapPoint(Coordinate(latitude: -90, longitude: -180)),
            northEast: MapPoint(Coordinate(latitude: 90, longitude: 180)))
        return try read { try $0.shapes(touching: world, zoom: ShapeCollector.coastlineZoom) }.flatMap(\.parts)
    }

    private func read<Result>(_ body: (MapFileStore) throws -> Result) rethrows -> Result {
        idleCount.wait()
        let store = idleStores.withLock { $0.removeLast() }
        defer {
            idleStores.withLock { $0.append(store) }
            idleCount.signal()
        }
        return try body(store)
    }

    private static func nearestFirst<Item>(_ items: [Item], within limit: Double, meters: (Item) -> Double) -> [Item] {
        let measured = items.map { (item: $0, meters: meters($0)) }
        return measured.filter { $0.meters <= limit }.sorted { $0.meters < $1.meters }.map(\.item)
    }
}
