import HereaboutsMaps
import HereaboutsService
import HereaboutsStore
import HereaboutsText

extension DatabaseLocation {
    /// Gives `body` the site's local map and its database, to read. It neither makes nor upgrades a database.
    func withLocalMap<Value>(_ body: (LoadedMap, Database) throws -> Value) throws -> Value {
        try withDatabaseForDryRun { database in
            guard let map = try MapLibrary(database: database, observers: .all).current() else {
                let command = "hereabouts map import FILE.osm.pbf\(argumentsToSuggest)"
                throw InputError(file: name, "it has no local map. Import one with \(command)")
            }
            return try body(map, database)
        }
    }
}
