import Foundation
import HereaboutsGeo

/// Reads a map's file, for one thread at a time. ``NewMapFileStore`` has the tables.
struct MapFileStore: Sendable {
    /// The version of the file's format.
    static let version = 1

    private static let streetColumns = "id, name, other_names, latitude, longitude, radius, is_path"
    private static let placeColumns = "id, name, other_names, latitude, longitude, radius, key, value, is_notable"
    /// Whether an R*Tree's entry touches the box that is in the first four parameters.
    private static let touchesBox = "east >= ?1 AND west <= ?2 AND north >= ?3 AND south <= ?4"

    private let connection: MapConnection

    init(path: String) throws {
        connection = try MapConnection(path: path, isWriter: false)
        // The file never changes, so its read lock is taken once, and not for each query. Other readers may share it.
        try connection.runScript("PRAGMA locking_mode = EXCLUSIVE")
        guard try connection.rows("PRAGMA user_version", [], { $0.integer(0) }) == [Self.version] else {
            throw MapError(.storage, "\(path) is not a map that this release can read. Import the extract again")
        }
    }

    func summary() throws -> MapSummary {
        let json = try connection.rows("SELECT json FROM summary") { Data($0.bytes(0)) }.first ?? Data()
        guard let summary = try? JSONDecoder().decode(MapSummary.self, from: json) else { throw BlobReader.damage }
        return summary
    }

    // MARK: Streets

    func streets() throws -> [MapStreet] {
        try connection.rows("SELECT \(Self.streetColumns) FROM streets ORDER BY id", [], Self.street)
    }

    func streets(touching boxes: [MapBox]) throws -> [(street: MapStreet, lines: [[MapPoint]])] {
        try ids(in: "street_boxes", touching: boxes).flatMap { id in
            try connection.rows("SELECT \(Self.streetColumns), lines FROM streets WHERE id = ?", [.integer(id)]) {
                row in
                var lines = BlobReader(row.bytes(7))
                return try (Self.street(row), lines.lines())
            }
        }
    }

    func lines(ofStreet id: Int) throws -> [[MapPoint]] {
        guard var blob = try blob("SELECT lines FROM streets WHERE id = ?", id: id) else { return [] }
        return try blob.lines()
    }

    // MARK: Addresses

    func addressStreetNames() throws -> [String] {
        try connection.rows("SELECT DISTINCT street_name FROM addresses ORDER BY street_name") { $0.text(0) }
    }

    func addresses(onStreetNamed name: String) throws -> [MapAddress] {
        let sql = "SELECT street_name, batch FROM addresses WHERE street_name = ? ORDER BY id"
        return try connection.rows(sql, [.text(name)], Self.addresses).flatMap { $0 }
    }

    /// The addresses in the boxes, and some that are near them.
    func addresses(around boxes: [MapBox]) throws -> [MapAddress] {
        try ids(in: "address_boxes", touching: boxes).flatMap { id in
            let sql = "SELECT street_name, batch FROM addresses WHERE id = ?"
            return try connection.rows(sql, [.integer(id)], Self.addresses).joined()
        }
    }

    func postcodes() throws -> [String] {
        try connection.rows("SELECT name FROM postcodes ORDER BY name") { $0.text(0) }
    }

    func townNames() throws -> [String] {
        try connection.rows("SELECT name FROM towns ORDER BY name") { $0.text(0) }
    }

    // MARK: Places

    func places() throws -> [MapPlace] {
        try connection.rows("SELECT \(Self.placeColumns) FROM places ORDER BY id", [], Self.place)
    }

    func places(touching boxes: [MapBox]) throws -> [MapPlace] {
        try ids(in: "place_boxes", touching: boxes).flatMap { id in
            try connection.rows("SELECT \(Self.placeColumns) FROM places WHERE id = ?", [.integer(id)], Self.place)
        }
    }

    /// Each polygon is an outer ring, followed by its holes.
    func outline(ofPlace id: Int) throws -> [[[MapPoint]]] {
        guard var blob = try blob("SELECT outline FROM places WHERE id = ?", id: id) else { return [] }
        return try (0..<blob.count()).map { _ in try blob.lines() }
    }

    // MARK: Shapes

    func shapes(touching boxes: [MapBox], zoom: Int) throws -> [MapShape] {
        let sql = "SELECT id FROM shape_boxes WHERE \(Self.touchesBox) AND first_zoom <= ?5 AND end_zoom > ?5"
        let ids = try boxes.flatMap { box in try connection.rows(sql, box.values + [.integer(zoom)]) { $0.integer(0) } }
        return try Set(ids).sorted().flatMap { id in
            let batches = try connection.rows("SELECT batch FROM shapes WHERE id = ?", [.integer(id)]) { $0.bytes(0) }
            return try batches.flatMap { try ShapeBatch.shapes(in: $0, touching: boxes) }
        }
    }

    // MARK: Rows

    private func ids(in table: String, touching boxes: [MapBox]) throws -> [Int] {
        let sql = "SELECT id FROM \(table) WHERE \(Self.touchesBox)"
        let ids = try boxes.flatMap { box in try connection.rows(sql, box.values) { $0.integer(0) } }
        return Set(ids).sorted()
    }

    private func blob(_ sql: String, id: Int) throws -> BlobReader? {
        try connection.rows(sql, [.integer(id)]) { BlobReader($0.bytes(0)) }.first
    }

    private static func street(_ row: MapConnection.Row) throws -> MapStreet {
        try MapStreet(
            id: row.integer(0), name: row.text(1), otherNames: otherNames(row), isPath: row.integer(6) == 1,
            bounds: bounds(row))
    }

    private static func place(_ row: MapConnection.Row) throws -> MapPlace {
        try MapPlace(
            id: row.integer(0), name: row.text(1), otherNames: otherNames(row), key: row.text(6), value: row.text(7),
            bounds: bounds(row), isNotable: row.integer(8) == 1)
    }

    private static func addresses(_ row: MapConnection.Row) throws -> [MapAddress] {
        try AddressBatch.addresses(in: row.bytes(1), streetName: row.text(0))
    }

    private static func otherNames(_ row: MapConnection.Row) throws -> [String] {
        var blob = BlobReader(row.bytes(2))
        return try blob.texts()
    }

    private static func bounds(_ row: MapConnection.Row) -> GeoCircle {
        GeoCircle(center: Coordinate(latitude: row.real(3), longitude: row.real(4)), radiusMeters: row.real(5))
    }
}
