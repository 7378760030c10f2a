import Foundation
import HereaboutsStore
import Synchronization

/// A publisher's database, and the atlas that is kept in step with it.
package final class Site: Sendable {
    package let database: Database
    let now: @Sendable () -> Date
    private let current: Mutex<Atlas>
    /// Held while the next atlas is built, which readers do not wait for.
    private let building = NSLock()

    package init(database: Database, now: @escaping @Sendable () -> Date = { Date() }) throws {
        (self.database, self.now) = (database, now)
        current = Mutex(try database.read { try Atlas($0, at: now()) })
    }

    var atlas: Atlas { current.withLock { $0 } }
    /// Whether a story has started or ended since the atlas was made.
    var isStale: Bool {
        let validUntil = current.withLock { $0.validUntil }
        return validUntil.isFinite && now().timeIntervalSince1970 >= validUntil
    }
    package var placeCount: Int { atlas.placeCount }

    /// Takes in what any program has written, and what has started or ended.
    func refresh() throws {
        try building.withLock {
            let old = atlas
            let new = try database.read { try old.refreshed($0, at: now()) }
            // The old one is freed outside the readers' lock.
            withExtendedLifetime(old) { current.withLock { $0 = new } }
        }
    }

    /// The change is public by the time that this returns.
    package func edit<Value>(as label: Change.Label, _ body: (Edit) throws -> Value) throws -> Value {
        let value = try database.edit(at: now(), as: label, body)
        // The write has happened, so it must be acknowledged. The poller reports a failure here, and tries again.
        try? refresh()
        return value
    }
}
