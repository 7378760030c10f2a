import Foundation
import HereaboutsStore
import HereaboutsTesting
import Testing

/// What the rest counts on, from either database.
@Suite struct StoreTests {
    private let folder: Scratch
    private let database: Database

    init() throws {
        folder = try Scratch()
        database = try folder.database()
    }

    @Test func valuesComeBackAsTheyWentInAndTextIsInTheOrderOfItsBytes() throws {
        var dice = Dice(seed: 9)
        let ids = ["", "a", "B", "é", "?", "'; --", "😀", "a b", "a-b", "ab"]
        let rows: [[Cell?]] = ids.map {
            [
                .text($0), .text("x"), .real(dice.uniform(-1...1) * pow(10, dice.uniform(-20...20))), .integer(1),
                dice.chance(0.5) ? nil : .text(""),
            ]
        }
        let bytes = (0..<5000).map { _ in UInt8(dice.pick(0...255)) }
        try database.write { connection in
            for row in rows { try connection.execute("INSERT INTO geocodes VALUES (?, ?, ?, ?, ?)", values: row) }
            try connection.execute("INSERT INTO images VALUES ('a', ?)", bytes)
            try connection.execute("UPDATE site SET revision = ?", Int.max)
        }
        try database.read { connection throws in
            let expected = zip(ids, rows).sorted { $0.0.utf8.lexicographicallyPrecedes($1.0.utf8) }.map(\.1)
            #expect(try connection.rows("SELECT * FROM geocodes ORDER BY subject", as: \.cells) == expected)
            #expect(try connection.rows("SELECT bytes FROM images") { $0.bytes(0) } == [bytes])
            #expect(try connection.number("SELECT SUM(revision) FROM site") == .max)
        }
    }

    @Test func aWriteIsWholeOrNothingAndAReadSeesOneMoment() throws {
        let count = { (connection: Connection) in try connection.number("SELECT COUNT(*) FROM no_alert_areas") }
        #expect(throws: StoreError.self) {
            try database.write { for _ in 0..<2 { try $0.execute("INSERT INTO no_alert_areas VALUES ('a', '')") } }
        }
        try database.read { connection in
            #expect(try count(connection) == 0)
            try database.write { _ = try $0.execute("INSERT INTO no_alert_areas VALUES ('a', '')") }
            #expect(try count(connection) == 0 && database.read(count) == 1)
        }
    }

    @Test func programsThatStartAndWriteTogetherLoseNothing() throws {
        nonisolated(unsafe) let fresh = try Scratch()
        // SQLite has one server, which makes the file.
        if Postgres.isDefault { _ = try fresh.postgresURL } else { _ = try fresh.database() }
        DispatchQueue.concurrentPerform(iterations: 4) { _ in
            let own = try? fresh.database()
            for _ in 0..<10 {
                _ = try? own?.write {
                    try $0.execute("UPDATE site SET revision = ?", $0.number("SELECT revision FROM site") + 1)
                }
            }
        }
        #expect(try fresh.database().read { try $0.number("SELECT revision FROM site") } == 40)
    }

    @Test func aLongResultMayBeWalkedWhileOtherStatementsRun() throws {
        var (sum, inner) = (0, 0)
        try database.write { connection in
            for tile in 1...4500 { try connection.execute("INSERT INTO tile_changes VALUES (?, 0)", tile) }
            try connection.forEach("SELECT tile FROM tile_changes") { row in
                sum += row.int(0)
                if row.int(0).isMultiple(of: 1500) {
                    try connection.forEach("SELECT revision FROM site") { _ in inner += 1 }
                }
            }
        }
        #expect(sum == 4500 * 4501 / 2 && inner == 3)
    }
}
