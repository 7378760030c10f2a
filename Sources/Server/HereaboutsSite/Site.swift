import Foundation
import HereaboutsMaps
import HereaboutsStore
import HereaboutsStories
import HereaboutsTiles

/// What the API's handlers and the background jobs share: a publisher's database, the tiles that are kept in step with
/// it, and the clock. A site is usually made with `init(database:now:)`. That is declared in `HereaboutsService`, since
/// it supplies the ``observers`` from modules that this one does not import.
package final class Site: Sendable {
    package let database: Database
    /// What is public, held in memory by squares of the map, or *tiles*. Phones' requests are answered from it.
    package let tiles: TileCache
    /// The local map, with the streets, addresses and places of the site's region.
    package let maps: MapLibrary
    /// The present time, which a test or a simulation can set.
    package let now: @Sendable () -> Date
    /// The features that must hear of every edit of a story, to keep their own tables in step: deals and imports.
    package let observers: EditObservers

    /// Loads the tiles. If the database is from an earlier release, the caller must first have called
    /// `Database.upgradeStoriesIfNeeded`, which is in `HereaboutsTransfer`.
    package init(upgraded database: Database, observers: EditObservers, now: @escaping @Sendable () -> Date) throws {
        self.database = database
        self.observers = observers
        self.now = now
        maps = MapLibrary(database: database, observers: observers, now: now)
        tiles = try TileCache(database: database, now: now)
    }

    /// How many places are public now.
    package var placeCount: Int { tiles.snapshot.placeCount }

    /// Brings the tiles up to date with any program's writes to the database, and with the stories that have started or
    /// ended since the last refresh.
    package func refresh() throws { try tiles.refresh() }

    /// Makes a change, which is public by the time that this returns. `label` is how the history will list it.
    /// `priority` says whether it may use the disk space that is held in reserve.
    package func edit<Value>(
        as label: Change.Label, priority: Database.Priority = .ordinary, _ body: (EditTransaction) throws -> Value
    ) throws -> Value {
        let value = try editWithoutRefreshing(as: label, priority: priority, body)
        // The write has happened, so the caller must not be told that it failed. If refreshing fails, the background
        // job that refreshes the tiles meets the same failure, logs it and tries again.
        try? refresh()
        return value
    }

    /// Makes a change that nobody is waiting to see in the tiles. The next refresh shows it.
    package func editWithoutRefreshing<Value>(
        as label: Change.Label, priority: Database.Priority = .ordinary, _ body: (EditTransaction) throws -> Value
    ) throws -> Value {
        try database.edit(at: now(), as: label, priority: priority, observers: observers, body)
    }
}
