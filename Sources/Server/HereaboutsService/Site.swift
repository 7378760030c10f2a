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
    /// Whether the last refresh failed, and when the one under way began.
    private let touch = Mutex((hasFailed: false, since: ContinuousClock.Instant?.none))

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
    /// False while the database fails or hangs, and so is not worth a reader's waiting for.
    var isInTouch: Bool { touch.withLock { !$0.hasFailed && $0.since.map { .now - $0 < .seconds(2) } ?? true } }
    package var placeCount: Int { atlas.placeCount }

    /// Takes in what any program has written, and what has started or ended.
    ///
    /// - Parameter seconds: How long to wait for one that is under way.
    package func refresh(waiting seconds: TimeInterval = 600) throws {
        guard building.lock(before: Date() + seconds) else { return }
        var hasFailed = true
        touch.withLock { $0.since = .now }
        defer {
            touch.withLock { $0 = (hasFailed, nil) }
            building.unlock()
        }
        let old = atlas
        let new = try database.read { try old.refreshed($0, at: now()) }
        // The old one is freed outside the readers' lock.
        withExtendedLifetime(old) { current.withLock { $0 = new } }
        hasFailed = false
    }

    /// The change is public by the time that this returns.
    package func edit<Value>(as label: Change.Label, _ body: (Edit) throws -> Value) throws -> Value {
        let value = try database.edit(at: now(), as: label, body)
        // The write has happened, so it must be acknowledged. The poller reports a failure here, and tries again.
        try? refresh()
        return value
    }
}
