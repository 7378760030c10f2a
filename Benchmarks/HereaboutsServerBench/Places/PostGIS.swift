import Foundation
import HereaboutsGeo

/// A throwaway PostgreSQL server with the PostGIS extension, with which ``ServingTrial`` compares our answers and our
/// speed. It holds the places in a geography column under a GiST index, and stops when this is released.
final class PostGIS {
    private static let port = "54329"
    private static let connectionArguments = ["-h", "127.0.0.1", "-p", port, "-U", "postgres"]
    private static let settings = ["shared_buffers=1GB", "maintenance_work_mem=512MB", "fsync=off", "jit=off"]
    /// Where Debian installs PostgreSQL, in a folder for each major version.
    private static let installFolder = "/usr/lib/postgresql"
    private static let dataFolder = "pg"
    /// With the pause, this gives the server 20 s to start.
    private static let mostConnectionTries = 100
    private static let secondsBetweenTries = 0.2
    private static let clientCount = 4
    private static let measuringSeconds = 3

    private static var isRoot: Bool { getuid() == 0 }

    private let workspace: Workspace
    private let programFolder: String
    private let queryCount: Int

    /// - Parameters:
    ///   - workspace: Where the server keeps its data.
    ///   - places: What is searched.
    ///   - queries: The points to search from. They are stored too, so that a query need only give a point's index.
    init(in workspace: Workspace, places: [Coordinate], queries: [Coordinate]) throws {
        self.workspace = workspace
        queryCount = queries.count
        programFolder = try Self.newestProgramFolder()

        try startServer()
        try runSQL("CREATE EXTENSION postgis")
        try createTable("places", of: places)
        try createTable("queries", of: queries)
        try runSQL("CREATE INDEX ON places USING gist (at)")
        try runSQL("VACUUM ANALYZE")
    }

    deinit {
        _ = try? workspace.run(serverCommand("pg_ctl", ["stop", "-D", Self.dataFolder, "-m", "immediate"]))
    }

    /// The distances in metres, on the sphere, from a query's point to the ten places nearest to it.
    func nearestDistances(toQuery index: Int) throws -> [Double] {
        let rows = try runSQL(Self.nearestSQL(queryID: "\(index)")).split(separator: "\n")
        return rows.compactMap { row in
            let lastColumn = row.split(separator: "|").last
            return lastColumn.flatMap { Double($0) }
        }
    }

    /// Has pgbench search from the queries' points at random, with a prepared statement.
    func measureQueriesPerSecond() throws -> Double {
        let script = ["\\set id random(0, \(queryCount - 1))", Self.nearestSQL(queryID: ":id") + ";"]
        try workspace.write("search.sql", lines: script)

        var command = ["\(programFolder)/pgbench"] + Self.connectionArguments
        command += ["--no-vacuum", "--protocol=prepared", "--file=search.sql"]
        command += ["--client=\(Self.clientCount)", "--time=\(Self.measuringSeconds)", "postgres"]
        return try workspace.run(command).number(after: "tps =")
    }

    private static func nearestSQL(queryID: String) -> String {
        """
        SELECT id, title, at <-> (SELECT at FROM queries WHERE id = \(queryID)) AS meters \
        FROM places ORDER BY meters LIMIT 10
        """
    }

    // MARK: Setting up

    private static func newestProgramFolder() throws -> String {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: installFolder)) ?? []
        let versions = names.compactMap { Int($0) }
        guard let newest = versions.max() else { throw BenchError("PostgreSQL is not installed") }
        return "\(installFolder)/\(newest)/bin"
    }

    private func startServer() throws {
        let dataPath = workspace.path(of: Self.dataFolder)
        try FileManager.default.createDirectory(atPath: dataPath, withIntermediateDirectories: true)
        if Self.isRoot {
            try workspace.run(["chown", "postgres", Self.dataFolder])
        }
        let initArguments = ["-D", Self.dataFolder, "-U", "postgres", "-A", "trust", "--no-sync"]
        try workspace.run(serverCommand("initdb", initArguments))

        // The server is not started through pg_ctl, since `Process` waits for a child's children too.
        // The empty `-k` turns its Unix socket off.
        var arguments = ["-D", Self.dataFolder, "-p", Self.port, "-h", "127.0.0.1", "-k", ""]
        arguments += Self.settings.flatMap { ["-c", $0] }
        _ = try workspace.start(serverCommand("postgres", arguments))
        waitUntilReady()
    }

    /// Gives up silently, since the next statement then fails with the reason.
    private func waitUntilReady() {
        for _ in 0..<Self.mostConnectionTries {
            let answer = try? runSQL("SELECT 1")
            if answer != nil { return }
            Thread.sleep(forTimeInterval: Self.secondsBetweenTries)
        }
    }

    private func createTable(_ table: String, of points: [Coordinate]) throws {
        let rows = points.enumerated().map { id, point in
            "\(id)\tPlace \(id)\tPOINT(\(point.longitude) \(point.latitude))"
        }
        try workspace.write("points.tsv", lines: rows)
        try runSQL("CREATE TABLE \(table) (id integer PRIMARY KEY, title text, at geography(Point))")
        try runSQL("\\copy \(table) FROM points.tsv")
    }

    // MARK: Running PostgreSQL's programs

    /// Returns a line for each row, with `|` between the columns.
    @discardableResult
    private func runSQL(_ statement: String) throws -> String {
        let options = ["--no-psqlrc", "--no-align", "--tuples-only", "--command", statement]
        return try workspace.run(["\(programFolder)/psql"] + Self.connectionArguments + options)
    }

    /// The server's programs refuse to run as root, so root runs them as the user `postgres`.
    private func serverCommand(_ program: String, _ arguments: [String]) -> [String] {
        let command = ["\(programFolder)/\(program)"] + arguments
        return Self.isRoot ? ["runuser", "-u", "postgres", "--"] + command : command
    }
}
