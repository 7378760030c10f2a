import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText

/// The server and its peers, measured on one set of places.
final class Trial {
    private struct Load {
        var perSecond: Double
        var bodyBytes: Int
        var slowestMilliseconds: Double
    }

    private let workshop: Workshop
    private let places: [Coordinate]
    private let queries: [Coordinate]
    private var base = ""

    init(count: Int) throws {
        var towns = Towns()
        (workshop, places, queries) = (try Workshop(), towns.points(count), towns.points(20_000))
    }

    func run() throws -> [Figure] {
        note("importing \(places.count) places")
        try workshop.write("places.csv", Towns.rows(of: places))
        try workshop.run([workshop.hereabouts, "import", "places.csv", "--publish"])
        let key = try workshop.run([workshop.hereabouts, "keys", "create", "bench"]).trimmed
        let peer = try PostGIS(in: workshop, places: places, queries: queries)

        let start = ContinuousClock.now
        let (server, address) = try workshop.serve()
        defer { server.terminate() }
        base = address
        let ready = start.duration(to: .now).seconds

        note("checking answers, and measuring")
        let nearest = queries.map { "/v1/places/nearest?lat=\($0.latitude)&lon=\($0.longitude)" }
        let tiles = queries.compactMap(Tile.init(containing:)).map { "/v1/tiles/\($0).json" }
        try checkAnswers(nearest, tiles, against: peer)
        let rounds = try (0..<7).map { _ in
            let (near, tile) = (try load(nearest), try load(tiles))
            return [
                near.perSecond, try fixedRate(like: near, nearest), try peer.queriesPerSecond(among: queries.count),
                tile.perSecond,
                try fixedRate(like: tile, tiles), Double(tile.bodyBytes), near.slowestMilliseconds,
            ]
        }
        let median = { (figure: ([Double]) -> Double) in rounds.map(figure).sorted()[rounds.count / 2] }
        let compressed = try load(tiles, headers: ["-H", "Accept-Encoding: gzip"], seconds: 10)
        let (shown, underEdits) = try edit(with: key, during: nearest)
        let megabytes = try peakMegabytes(of: server.processIdentifier)
        return [
            Figure("Ten nearest, requests/s", median { $0[0] }), Figure("PostGIS, queries/s", median { $0[2] }),
            Figure("Ten nearest, times PostGIS", median { $0[0] / $0[2] }, digits: 1, least: 15),
            Figure("Ten nearest, share of a fixed body's rate", median { $0[0] / $0[1] }, digits: 2, least: 0.6),
            Figure("Tiles, requests/s", median { $0[3] }), Figure("Tiles, mean page in KB", median { $0[5] / 1000 }),
            Figure("Tiles, share of a fixed body's rate", median { $0[3] / $0[4] }, digits: 2, least: 0.6),
            Figure("Tiles with gzip from cold, requests/s", compressed.perSecond),
            Figure("Ready after starting, s", ready, digits: 1, most: 10),
            Figure("Peak memory, MB", megabytes, most: 600),
            Figure("Slowest edit to show, under load, s", shown, digits: 2, most: 1),
            Figure("Slowest read, ms", median { $0[6] }),
            Figure("Slowest read during edits, ms", underEdits.slowestMilliseconds, most: 100),
        ]
    }

    private func checkAnswers(_ nearest: [String], _ tiles: [String], against peer: PostGIS) throws {
        for index in 0..<100 {
            let ours =
                try get(nearest[index])["places"]?.elements?.compactMap {
                    $0["distance_meters"]?.text.flatMap { Double($0) }
                } ?? []
            let theirs = try peer.nearest(toQuery: index)
            guard ours.count == 10, ours.elementsEqual(theirs, by: { abs($0 - $1) < 0.05 }) else {
                throw Failure(description: "query \(index): we say \(ours), and PostGIS says \(theirs)")
            }
        }
        let homes = Dictionary(grouping: places.indices) { Tile(containing: places[$0]) }
        for index in 0..<20 {
            let pages = try get(tiles[index])["pages"]?.text.flatMap { Int($0) } ?? 1
            let served = try (1...pages).flatMap {
                try get("\(tiles[index].dropLast(5))-\($0).json")["stories"]?.elements ?? []
            }
            guard
                Set(served.map { $0["id"]?.text }).isSuperset(
                    of: (homes[Tile(containing: queries[index])] ?? []).map { "p\($0)" })
            else {
                throw Failure(description: "the tile of query \(index) lacks a place")
            }
        }
    }

    /// Publishes stories where the queries are, so mostly in the fullest tiles, while the load runs.
    private func edit(with key: String, during paths: [String]) throws -> (seconds: Double, load: Load) {
        let (running, end) = (
            try startLoad(paths, at: base, headers: [], seconds: 5), ContinuousClock.now + .seconds(4)
        )
        var slowest = 0.0
        for (index, point) in queries.enumerated() where .now < end {
            let story = Story(
                id: "e\(index)", title: "Edit", places: [Place(id: "e\(index)", area: Area(GeoCircle(center: point)))])
            let taken = try timed {
                try workshop.run([
                    "curl", "-sSf", "-H", "Authorization: Bearer \(key)", "-d",
                    (story.json + ["status": "published"]).line, base + "/v1/stories",
                ])
                guard try get(paths[index])["places"]?.elements?.first?["id"]?.text == story.id else {
                    throw Failure(description: "an edit did not show")
                }
            }
            slowest = max(slowest, taken)
        }
        return (slowest, try result(of: running))
    }

    private func get(_ path: String) throws -> JSONValue {
        try JSONValue(parsing: workshop.run(["curl", "-sSf", base + path]), file: path)
    }

    private func fixedRate(like load: Load, _ paths: [String]) throws -> Double {
        let server = try HTTPServer(host: "127.0.0.1", port: 0, responder: FixedBody(bytes: load.bodyBytes))
        defer { server.stop() }
        return try result(of: startLoad(paths, at: "http://127.0.0.1:\(server.port)", headers: [], seconds: 3))
            .perSecond
    }

    private func load(_ paths: [String], headers: [String] = [], seconds: Int = 3) throws -> Load {
        var load = try result(of: startLoad(paths, at: base, headers: headers, seconds: seconds))
        // wrk counts headers as well.
        load.bodyBytes -= try workshop.run(["curl", "-sSfI", base + paths[0]]).utf8.count
        return load
    }

    private func startLoad(_ paths: [String], at base: String, headers: [String], seconds: Int) throws -> FileHandle {
        try workshop.write("paths.txt", paths)
        try workshop.write(
            "load.lua",
            [
                """
                local requests, at = {}, 0
                init = function() for path in io.lines("paths.txt") do requests[#requests + 1] = wrk.format(nil, path) end end
                request = function() at = at % #requests + 1; return requests[at] end
                done = function(summary, latency)
                  local errors = summary.errors.status + summary.errors.read + summary.errors.connect
                  print(string.format("each: %f slowest: %f failed: %d", summary.bytes / summary.requests, latency.max / 1000, errors))
                end
                """
            ])
        return try workshop.start(
            ["wrk", "-t1", "-c64", "-d\(seconds)s", "--timeout", "30s", "-s", "load.lua"] + headers + [base]
        ).output
    }

    private func result(of output: FileHandle) throws -> Load {
        let text = String(decoding: try output.readToEnd() ?? Data(), as: UTF8.self)
        guard try text.number(after: "failed:") == 0 else { throw Failure(description: "requests failed: \(text)") }
        return Load(
            perSecond: try text.number(after: "Requests/sec:"), bodyBytes: Int(try text.number(after: "each:")),
            slowestMilliseconds: try text.number(after: "slowest:"))
    }
}
