import Foundation
import HereaboutsStore
import Testing

/// The throwaway PostgreSQL of `scripts/with-postgres`.
enum Postgres {
    static let url = ProcessInfo.processInfo.environment["HEREABOUTS_TEST_POSTGRES"]
    /// Whether this is the run in which every server uses it.
    static let isDefault = ProcessInfo.processInfo.environment["HEREABOUTS_TEST_STORE"] == "postgres"

    /// Runs a statement as its owner.
    static func run(_ sql: String) throws {
        let outcome = try Scratch().run(
            URL(fileURLWithPath: "/usr/bin/env"), ["psql", url ?? "", "--quiet", "--command", sql])
        guard outcome.status == 0 else { throw StoreError(.other, outcome.errors) }
    }
}

extension Scratch {
    /// Its own schema, which is made on first asking.
    var postgresURL: String {
        get throws {
            let schema = "s" + url.lastPathComponent.lowercased().filter(\.isHexDigit)
            if (try? read(".schema")) == nil {
                try Postgres.run("CREATE SCHEMA \(schema)")
                try write(".schema", schema)
            }
            return "\(Postgres.url ?? "")&options=-csearch_path%3D\(schema)&application_name=\(schema)"
        }
    }

    /// The database that `hereabouts` uses here.
    func database(onPostgres: Bool = Postgres.isDefault) throws -> Database {
        onPostgres ? try Database(url: postgresURL) : try Database(folder: self["hereabouts-data"].path)
    }
}
