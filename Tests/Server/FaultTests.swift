import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import Testing

/// The real command, killed or starved of disk.
@Suite struct FaultTests {
    private let scratch: Scratch
    private let key: String

    init() throws {
        scratch = try Scratch()
        key = try scratch.hereabouts("keys create test").output.trimmed
    }

    /// A limit on the size of files stands in for a full disk, since making one needs privileges.
    private func launch(_ words: String, mostKilobytes: Int? = nil) throws -> Process {
        let (process, limit) = (Process(), mostKilobytes.map { "ulimit -f \($0); " } ?? "")
        try scratch.write("log", "")
        process.executableURL = URL(fileURLWithPath: "/bin/bash")
        (process.arguments, process.currentDirectoryURL) = (
            ["-c", limit + "exec \"$0\" \(words) >log 2>&1", Scratch.binary.path], scratch.url
        )
        try process.run()
        return process
    }

    private func serve(mostKilobytes: Int? = nil, _ body: (ServerProcess, Client) throws -> Void) throws {
        let limit = mostKilobytes.map { "ulimit -f \($0); " } ?? ""
        let server = try ServerProcess(in: scratch) { limit + $0 }
        try withExtendedLifetime(server) { try body(server, Client(port: server.port, key: key)) }
    }

    private func end(_ process: Process) {
        if process.isRunning { kill(process.processIdentifier, SIGKILL) }
        process.waitUntilExit()
    }

    private func storiesInSoundDatabase() throws -> Int {
        try Database(folder: scratch["hereabouts-data"].path).read { connection in
            #expect(try connection.rows("PRAGMA integrity_check") { $0.text(0) } == ["ok"])
            return try connection.rows("SELECT COUNT(*) FROM stories") { $0.int(0) }[0]
        }
    }

    private func writeLargeFile() throws {
        let blurb = String(repeating: "x", count: 3900)
        try scratch.write(
            "large.csv", "id,lat,lon,blurb\n" + (0..<5000).map { "\($0),\(Double($0) / 100),0,\(blurb)\n" }.joined())
    }

    @Test func anAcknowledgedWriteSurvivesAKill() throws {
        for round in 0..<3 {
            try serve { _, client throws in
                #expect(try client("GET " + Coordinate.home.nearestPath).ids("places").count == round)
                #expect(
                    try client("POST /v1/stories", Story.at(0, id: "\(round)").json + ["status": "published"]).status
                        == 201)
            }
        }
        #expect(try storiesInSoundDatabase() == 3)
    }

    @Test func aKilledImportLeavesAllOfItsRowsOrNone() throws {
        try writeLargeFile()
        let (process, journal) = (
            try launch("import large.csv --publish"), scratch["hereabouts-data/hereabouts.sqlite-wal"].path
        )
        // The import outgrows SQLite's cache, so its rows reach the journal well before it commits.
        #expect(
            eventually { (try? FileManager.default.attributesOfItem(atPath: journal)[.size] as? Int) ?? 0 > 1 << 20 })
        end(process)
        #expect(process.terminationReason == .uncaughtSignal)
        #expect(try [0, 5000].contains(storiesInSoundDatabase()))
    }

    @Test func aFullDiskGivesAnErrorAndNoDamage() throws {
        var acknowledged = 0
        try serve(mostKilobytes: 1000) { _, client in
            let story = { (number: Int) in Story.at(0, id: "\(number)").json + ["status": "published"] }
            let statuses = try (0..<20).map { try client("POST /v1/stories", story($0)).status }
            #expect(try client("GET /healthz").json.read("status storage") == "degraded full")
            acknowledged = statuses.count { $0 == 201 }
            #expect(
                try Set(statuses) == [201, 507]
                    && client("GET " + Coordinate.home.tilePath).ids("stories").count == acknowledged)
        }
        try scratch.write("more.csv", "id,lat,lon\n" + (0..<6000).map { "m\($0),1,1\n" }.joined())
        let process = try launch("import more.csv --publish", mostKilobytes: 1000)
        process.waitUntilExit()
        #expect(try process.terminationStatus == 1 && scratch.read("log").contains("the disk is full"))
        #expect(try storiesInSoundDatabase() == acknowledged)
    }

    @Test func aBackupThatRunsOutOfRoomNamesItsOwnFile() throws {
        try writeLargeFile()
        _ = try scratch.hereabouts("import large.csv")
        try launch("backup monday.sqlite", mostKilobytes: 1000).waitUntilExit()
        #expect(try scratch.read("log").contains("monday.sqlite"))
        #expect(try !scratch.read("log").contains("hereabouts.sqlite"))
    }

    @Test func aStopLetsTheRequestInHandFinish() throws {
        try serve { server, client in
            let process = server.process
            #expect(try scratch.hereabouts("serve --port \(client.port)").errors.contains("it is in use"))
            let (wire, body) = (try Wire(port: client.port), Story.at(0).json.line)
            wire.write(
                "POST /v1/stories HTTP/1.0\r\nAuthorization: Bearer \(key)\r\nContent-Length: \(body.utf8.count)\r\n\r\n"
            )
            try client("GET /healthz")
            usleep(200_000)
            process.terminate()
            usleep(200_000)
            wire.write(body)
            #expect(try wire.answer().status == 201)
            process.waitUntilExit()
            #expect(process.terminationStatus == 0)
            #expect(try server.log.contains(#""event":"stopped""#))
        }
    }
}
