import Foundation
import HereaboutsFetch
import HereaboutsGeo
import HereaboutsText

/// Measures `hereabouts import` as it writes to the database of a running server. Meanwhile a client asks that server
/// for tiles of the map, as a phone would, to show that readers are not held up. `make bench` runs it.
struct ImportTrial {
    private struct Result {
        let seconds: Double
        let peakMegabytes: Double
        let slowestReadSeconds: Double
    }

    /// How many places the server has before the import. The client asks for their tiles.
    private static let earlierPlaceCount = 1000
    private static let secondsBetweenRequests = 0.02
    /// How long after the import the server may take to serve all of its rows.
    private static let mostSecondsToGoLive = 60.0

    private let rowCount: Int
    private let workspace: Workspace
    private var fetcher = Fetcher()
    private var slowestReadSeconds = 0.0

    static func figures() throws -> [Figure] {
        let small = try measure(rowCount: 100_000)
        let large = try measure(rowCount: 1_000_000)
        let timesAsLong = large.seconds / small.seconds
        let slowestReadMilliseconds = 1000 * max(small.slowestReadSeconds, large.slowestReadSeconds)
        return [
            Figure("100,000 rows, s", small.seconds, decimalPlaces: 1, target: .atMost(10)),
            Figure("100,000 rows, peak MB", small.peakMegabytes, target: .atMost(300)),
            Figure("1,000,000 rows, s", large.seconds, decimalPlaces: 1),
            Figure("1,000,000 rows, peak MB", large.peakMegabytes),
            Figure("1,000,000 rows, times as long", timesAsLong, decimalPlaces: 1, target: .atMost(12)),
            Figure("Slowest tile meanwhile, ms", slowestReadMilliseconds, target: .atMost(500)),
        ]
    }

    private static func measure(rowCount: Int) throws -> Result {
        note("importing \(rowCount) rows")
        var trial = try ImportTrial(rowCount: rowCount)
        return try trial.run()
    }

    private init(rowCount: Int) throws {
        self.rowCount = rowCount
        workspace = try Workspace()
        // The server is on this machine.
        fetcher.allowsPrivateAddresses = true
    }

    private mutating func run() throws -> Result {
        var towns = Towns()
        let earlierPlaces = towns.points(Self.earlierPlaceCount)
        try workspace.write("earlier.csv", lines: Towns.csvLines(of: earlierPlaces, idPrefix: "e"))
        try workspace.write("places.csv", lines: Towns.csvLines(of: towns.points(rowCount)))
        try workspace.run([Workspace.hereabouts, "import", "earlier.csv", "--publish"])
        let server = try workspace.startServer()
        defer { server.process.terminate() }

        let start = ContinuousClock.now
        let tiles = earlierPlaces.compactMap(Tile.init(containing:))
        let importer = try workspace.start([Workspace.hereabouts, "import", "places.csv", "--publish"]).process
        var megabytes = 0.0
        var requestCount = 0
        while importer.isRunning {
            // The peak cannot be read once the process has ended, so the last reading stands.
            megabytes = (try? peakMegabytes(ofProcess: importer.processIdentifier)) ?? megabytes
            try read(tiles[requestCount % tiles.count], from: server)
            requestCount += 1
            Thread.sleep(forTimeInterval: Self.secondsBetweenRequests)
        }
        let seconds = start.duration(to: .now).seconds

        try waitUntilAllRowsAreLive(on: server)
        return Result(seconds: seconds, peakMegabytes: megabytes, slowestReadSeconds: slowestReadSeconds)
    }

    private mutating func read(_ tile: Tile, from server: Workspace.Server) throws {
        let page = try get(ServerClient.path(of: tile), from: server)
        let stories = page["stories"]?.elements ?? []
        guard !stories.isEmpty else { throw BenchError("a tile was empty during the import") }
    }

    private mutating func waitUntilAllRowsAreLive(on server: Workspace.Server) throws {
        let deadline = ContinuousClock.now + .seconds(Self.mostSecondsToGoLive)
        let expectedCount = Self.earlierPlaceCount + rowCount
        while try get("/healthz", from: server)["places"] != expectedCount.json {
            guard .now < deadline else { throw BenchError("the rows did not all go live") }
            Thread.sleep(forTimeInterval: Self.secondsBetweenRequests)
        }
    }

    /// Makes a request, whose time counts towards the slowest read.
    private mutating func get(_ path: String, from server: Workspace.Server) throws -> JSONValue {
        let start = ContinuousClock.now
        guard let url = URL(string: server.baseURL + path) else { throw BenchError("\(path) is not a valid path") }
        let answer = try fetcher.fetch(url)
        slowestReadSeconds = max(slowestReadSeconds, start.duration(to: .now).seconds)

        guard answer.status == 200 else { throw BenchError("a request failed during the import") }
        return try JSONValue(parsing: String(decoding: answer.body, as: UTF8.self), file: path)
    }
}
