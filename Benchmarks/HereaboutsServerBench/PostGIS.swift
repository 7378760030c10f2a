import Foundation
import HereaboutsGeo

/// A throwaway PostgreSQL on loopback, with the places in a geography column under a GiST index.
final class PostGIS {
    private static let port = "54329"
    private static let connection = ["-h", "127.0.0.1", "-p", port, "-U", "postgres"]

    private let workshop: Workshop
    private let programs: String

    init(in workshop: Workshop, places: [Coordinate], queries: [Coordinate]) throws {
        let versions = (try? FileManager.default.contentsOfDirectory(atPath: "/usr/lib/postgresql")) ?? []
        guard let version = versions.compactMap({ Int($0) }).max() else {
            throw Failure(description: "PostgreSQL is not installed")
        }
        (self.workshop, programs) = (workshop, "/usr/lib/postgresql/\(version)/bin/")
        try FileManager.default.createDirectory(atPath: workshop.path + "/pg", withIntermediateDirectories: true)
        if getuid() == 0 { try workshop.run(["chown", "postgres", "pg"]) }
        try workshop.run(asOwner(["initdb", "-D", "pg", "-U", "postgres", "-A", "trust", "--no-sync"]))
        // Not through pg_ctl, since Process waits for a child's children too.
        let settings = ["shared_buffers=1GB", "maintenance_work_mem=512MB", "fsync=off", "jit=off"].flatMap {
            ["-c", $0]
        }
        _ = try workshop.start(
            asOwner(["postgres", "-D", "pg", "-p", Self.port, "-h", "127.0.0.1", "-k", ""] + settings))
        for _ in 0..<100 where (try? sql("SELECT 1")) == nil { usleep(200_000) }
        try sql("CREATE EXTENSION postgis")
        for (table, points) in [("places", places), ("queries", queries)] {
            try workshop.write(
                "points.tsv", points.enumerated().map { "\($0)\tPlace \($0)\tPOINT(\($1.longitude) \($1.latitude))" })
            try sql("CREATE TABLE \(table) (id integer PRIMARY KEY, title text, at geography(Point))")
            try sql("\\copy \(table) FROM points.tsv")
        }
        try sql("CREATE INDEX ON places USING gist (at)")
        try sql("VACUUM ANALYZE")
    }

    deinit { _ = try? workshop.run(asOwner(["pg_ctl", "stop", "-D", "pg", "-m", "immediate"])) }

    /// The distances of the ten places nearest to a query point, on the sphere.
    func nearest(toQuery id: Int) throws -> [Double] {
        try sql(Self.search("\(id)")).split(separator: "\n").compactMap {
            $0.split(separator: "|").last.flatMap { Double($0) }
        }
    }

    func queriesPerSecond(among count: Int) throws -> Double {
        try workshop.write("search.sql", ["\\set id random(0, \(count - 1))", Self.search(":id") + ";"])
        return try workshop.run(
            [programs + "pgbench"] + Self.connection + [
                "-n", "-M", "prepared", "-c", "4", "-T", "3", "-f", "search.sql", "postgres",
            ]
        )
        .number(after: "tps =")
    }

    private static func search(_ id: String) -> String {
        "SELECT id, title, at <-> (SELECT at FROM queries WHERE id = \(id)) AS meters FROM places ORDER BY meters LIMIT 10"
    }

    @discardableResult
    private func sql(_ statement: String) throws -> String {
        try workshop.run([programs + "psql"] + Self.connection + ["-XAtc", statement])
    }

    /// PostgreSQL refuses to run as root.
    private func asOwner(_ words: [String]) -> [String] {
        (getuid() == 0 ? ["runuser", "-u", "postgres", "--"] : []) + [programs + words[0]] + words.dropFirst()
    }
}
