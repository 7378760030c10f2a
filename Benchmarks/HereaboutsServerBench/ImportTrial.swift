import Foundation
import HereaboutsFetch
import HereaboutsGeo
import HereaboutsText

/// An import into the database of a running server, while a phone asks for tiles.
struct ImportTrial {
    private(set) var seconds = 0.0
    private(set) var megabytes = 0.0
    private(set) var slowestRead = 0.0

    static func figures() throws -> [Figure] {
        let (small, large) = (try ImportTrial(rows: 100_000), try ImportTrial(rows: 1_000_000))
        return [
            Figure("100,000 rows, s", small.seconds, digits: 1, most: 10),
            Figure("100,000 rows, peak MB", small.megabytes, most: 300),
            Figure("1,000,000 rows, s", large.seconds, digits: 1), Figure("1,000,000 rows, peak MB", large.megabytes),
            Figure("1,000,000 rows, times as long", large.seconds / small.seconds, digits: 1, most: 12),
            Figure("Slowest tile meanwhile, ms", 1000 * max(small.slowestRead, large.slowestRead), most: 500),
        ]
    }

    private init(rows: Int) throws {
        note("importing \(rows) rows")
        var (towns, fetcher) = (Towns(), Fetcher())
        let (workshop, earlier) = (try Workshop(), towns.points(1000))
        fetcher.allowsPrivateAddresses = true
        try workshop.write("earlier.csv", Towns.rows(of: earlier, prefix: "e"))
        try workshop.write("places.csv", Towns.rows(of: towns.points(rows)))
        try workshop.run([workshop.hereabouts, "import", "earlier.csv", "--publish"])
        let (server, base) = try workshop.serve()
        defer { server.terminate() }
        func get(_ path: String) throws -> JSONValue {
            var answer: Fetcher.Answer?
            slowestRead = max(
                slowestRead, try timed { answer = try URL(string: base + path).map { try fetcher.fetch($0) } })
            guard let answer, answer.status == 200 else {
                throw Failure(description: "a request failed during the import")
            }
            return try JSONValue(parsing: String(decoding: answer.body, as: UTF8.self), file: path)
        }

        let (start, tiles) = (ContinuousClock.now, earlier.compactMap(Tile.init(containing:)))
        let (process, _) = try workshop.start([workshop.hereabouts, "import", "places.csv", "--publish"])
        for turn in 0... {
            guard process.isRunning else { break }
            megabytes = (try? peakMegabytes(of: process.processIdentifier)) ?? megabytes
            guard try get("/v1/tiles/\(tiles[turn % tiles.count]).json")["stories"]?.elements?.isEmpty == false else {
                throw Failure(description: "a tile was empty during the import")
            }
            usleep(20_000)
        }
        seconds = start.duration(to: .now).seconds
        while try get("/healthz")["places"] != (rows + earlier.count).json {
            guard start.duration(to: .now).seconds < seconds + 60 else {
                throw Failure(description: "the rows did not all go live")
            }
            usleep(20_000)
        }
    }
}
