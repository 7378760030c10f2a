import Foundation
import HereaboutsGeo

/// Writes a map's file, once. ``MapFileStore`` reads it.
final class NewMapFileStore {
    /// The file is thrown away if anything fails, so it needs no journal. Each `…_boxes` table is an R*Tree of the
    /// rows that have the same ids.
    private static let schema = """
        PRAGMA page_size = 16384;
        PRAGMA journal_mode = OFF;
        PRAGMA cache_size = -64000;
        PRAGMA user_version = \(MapFileStore.version);
        BEGIN;
        CREATE TABLE summary (json TEXT);
        CREATE TABLE postcodes (name TEXT PRIMARY KEY) WITHOUT ROWID;
        CREATE TABLE towns (name TEXT PRIMARY KEY) WITHOUT ROWID;
        CREATE TABLE streets (
            id INTEGER PRIMARY KEY, name TEXT, other_names BLOB, latitude REAL, longitude REAL, radius REAL,
            is_path INTEGER, lines BLOB);
        CREATE TABLE places (
            id INTEGER PRIMARY KEY, name TEXT, other_names BLOB, latitude REAL, longitude REAL, radius REAL,
            key TEXT, value TEXT, is_notable INTEGER, outline BLOB);
        CREATE TABLE addresses (id INTEGER PRIMARY KEY, street_name TEXT, batch BLOB);
        CREATE INDEX addresses_by_street ON addresses (street_name);
        CREATE TABLE shapes (id INTEGER PRIMARY KEY, batch BLOB);
        CREATE VIRTUAL TABLE street_boxes USING rtree_i32 (id, west, east, south, north);
        CREATE VIRTUAL TABLE place_boxes USING rtree_i32 (id, west, east, south, north);
        CREATE VIRTUAL TABLE address_boxes USING rtree_i32 (id, west, east, south, north);
        CREATE VIRTUAL TABLE shape_boxes USING rtree_i32 (id, west, east, south, north, first_zoom, end_zoom);
        """

    private let connection: MapConnection
    private(set) var streetCount = 0
    private(set) var placeCount = 0
    private var batchCount = 0

    init(path: String) throws {
        connection = try MapConnection(path: path, isWriter: true)
        try connection.runScript(Self.schema)
    }

    func addStreet(name: String, otherNames: [String], isPath: Bool, lines: [[MapPoint]]) throws {
        streetCount += 1
        var blob = BlobWriter()
        blob.add(lines)
        try connection.run(
            "INSERT INTO streets VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            Self.values(id: streetCount, name: name, otherNames: otherNames, parts: lines)
                + [.integer(isPath ? 1 : 0), .blob(blob)])
        try connection.run("INSERT INTO street_boxes VALUES (?, ?, ?, ?, ?)", Self.values(streetCount, MapBox(lines)))
    }

    func add(_ place: NewPlace) throws {
        placeCount += 1
        var outline = BlobWriter()
        outline.add(place.outline.count)
        for polygon in place.outline {
            outline.add(polygon)
        }
        try connection.run(
            "INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            Self.values(id: placeCount, name: place.name, otherNames: place.otherNames, parts: place.parts)
                + [.text(place.key), .text(place.value), .integer(place.isNotable ? 1 : 0), .blob(outline)])
        let box = MapBox(place.parts)
        try connection.run("INSERT INTO place_boxes VALUES (?, ?, ?, ?, ?)", Self.values(placeCount, box))
    }

    func add(_ batch: AddressBatch, streetName: String) throws {
        batchCount += 1
        try connection.run(
            "INSERT INTO addresses VALUES (?, ?, ?)", [.integer(batchCount), .text(streetName), .blob(batch.blob)])
        try connection.run("INSERT INTO address_boxes VALUES (?, ?, ?, ?, ?)", Self.values(batchCount, batch.box))
    }

    func add(_ batch: ShapeBatch, zooms: Range<Int>) throws {
        batchCount += 1
        try connection.run("INSERT INTO shapes VALUES (?, ?)", [.integer(batchCount), .blob(batch.blob)])
        try connection.run(
            "INSERT INTO shape_boxes VALUES (?, ?, ?, ?, ?, ?, ?)",
            Self.values(batchCount, batch.box) + [.integer(zooms.lowerBound), .integer(zooms.upperBound)])
    }

    func add(postcodes: Set<String>, townNames: Set<String>) throws {
        for postcode in postcodes {
            try connection.run("INSERT INTO postcodes VALUES (?)", [.text(postcode)])
        }
        for name in townNames {
            try connection.run("INSERT INTO towns VALUES (?)", [.text(name)])
        }
    }

    /// Returns once everything is on the disk.
    func finish(with summary: MapSummary) throws {
        let json = String(decoding: try JSONEncoder().encode(summary), as: UTF8.self)
        try connection.run("INSERT INTO summary VALUES (?)", [.text(json)])
        try connection.runScript("COMMIT")
    }

    /// The columns with which both a street and a place begin.
    private static func values(
        id: Int, name: String, otherNames: [String], parts: [[MapPoint]]
    ) -> [MapConnection.Value] {
        var names = BlobWriter()
        names.add(otherNames)
        let circle = parts.boundingCircle
        return [
            .integer(id), .text(name), .blob(names),
            .real(circle.center.latitude), .real(circle.center.longitude), .real(circle.radiusMeters),
        ]
    }

    private static func values(_ id: Int, _ box: MapBox) -> [MapConnection.Value] {
        [.integer(id)] + box.values
    }
}

extension MapBox {
    /// In the order of an R*Tree's columns.
    var values: [MapConnection.Value] { [.integer(west), .integer(east), .integer(south), .integer(north)] }
}
