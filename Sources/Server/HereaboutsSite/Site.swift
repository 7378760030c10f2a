import Foundation
import HereaboutsStore
import HereaboutsStories
import HereaboutsTiles

/// What routes and background jobs share: a publisher's database, the tiles that are kept in step with it, and the
/// clock. `HereaboutsService` has the initializer that supplies the observers.
package final class Site: Sendable {
    package let database: Database
    package let tiles: TileCache
    /// The present time, which a test or a simulation can set.
    package let now: @Sendable () -> Date
    package let observers: EditObservers

    /// Loads the tiles of a database whose upgrade, if it needed one, has been finished.
    package init(upgraded database: Database, observers: EditObservers, now: @escaping @Sendable () -> Date) throws {
        self.database = database
        self.observers = observers
        self.now = now
        tiles = try TileCache(database: database, now: now)
    }

    /// How many places are public now.
    package var placeCount: Int { tiles.snapshot.placeCount }

    /// Takes into the tiles what any program has written, and what has started or ended.
    package func refresh() throws { try tiles.refresh() }

    /// Makes a change, which is public by the time that this returns.
    package func edit<Value>(
        as label: Change.Label, priority: Database.Priority = .ordinary, _ body: (EditTransaction) throws -> Value
    ) throws -> Value {
        let value = try editWithoutRefreshing(as: label, priority: priority, body)
        // The write has happened, so it must be acknowledged. The refresh job reports a failure here, and tries again.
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
