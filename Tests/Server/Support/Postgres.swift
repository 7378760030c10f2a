import Foundation
import HereaboutsStore

/// The throwaway PostgreSQL server that `scripts/with-postgres` starts, for tests that need one.
enum Postgres {
    /// Nil if the tests are not run under that script.
    static let url = ProcessInfo.processInfo.environment["HEREABOUTS_TEST_POSTGRES"]

    /// Whether every test server in this run uses PostgreSQL in place of SQLite. `make test` makes one run of each.
    static let isDefault = ProcessInfo.processInfo.environment["HEREABOUTS_TEST_STORE"] == "postgres"

    /// Runs a statement with `psql`, as the owner of the database.
    static func run(_ sql: String) throws {
        let arguments = ["psql", url ?? "", "--quiet", "--command", sql]
        let outcome = try Scratch().run(URL(fileURLWithPath: "/usr/bin/env"), arguments)
        guard outcome.status == 0 else { throw StoreError(.other, outcome.errors) }
    }
}

// Each test's temporary folder has a database of its own: an SQLite file in it, or a schema in the shared PostgreSQL.
extension Scratch {
    /// The name of this folder's PostgreSQL schema. Its connections also give this as their application name.
    var postgresSchema: String { "s" + url.lastPathComponent.lowercased().filter(\.isHexDigit) }

    /// The URL of this folder's PostgreSQL schema. The first use creates the schema.
    var postgresURL: String {
        get throws {
            let markerFile = ".schema"
            if !FileManager.default.fileExists(atPath: self[markerFile].path) {
                try Postgres.run("CREATE SCHEMA \(postgresSchema)")
                try write(markerFile, postgresSchema)
            }
            return "\(Postgres.url ?? "")&options=-csearch_path%3D\(postgresSchema)&application_name=\(postgresSchema)"
        }
    }

    /// Opens the database that the `hereabouts` command uses when it is run in this folder.
    func database(onPostgres: Bool = Postgres.isDefault) throws -> Database {
        if onPostgres { return try Database(url: postgresURL) }
        return try Database(folder: self["hereabouts-data"].path)
    }
}
