import Foundation
import HereaboutsStore
import HereaboutsText
import Synchronization

/// A publisher's database, and the atlas that is kept in step with it.
package final class Site: Sendable {
    package let database: Database
    let now: @Sendable () -> Date
    private let current: Mutex<Atlas>
    /// Held while the next atlas is built, which readers do not wait for.
    private let building = NSLock()
    /// Held while an atlas is made without the database.
    private let pruning = NSLock()
    /// Whether the last refresh failed, and when the one under way began.
    private let touch = Mutex((hasFailed: false, since: ContinuousClock.Instant?.none))

    package init(database: Database, now: @escaping @Sendable () -> Date = { Date() }) throws {
        (self.database, self.now) = (database, now)
        try database.finishUpgrade(at: now())
        current = Mutex(try database.read { try Atlas($0, at: now()) })
    }

    var atlas: Atlas { current.withLock { $0 } }
    /// Whether the clock has passed a story's start or end since the atlas was made, in either direction.
    var isStale: Bool {
        let validity = current.withLock { $0.validity }
        return !validity.isUnbounded && !validity.contains(now())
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

    /// Makes the atlas right for the present time, before a reader is answered from it.
    func catchUpWithClock() {
        if isInTouch { try? refresh(waiting: 1) }
        pruning.withLock {
            guard isStale else { return }
            let old = atlas
            let new = old.droppingWhatIsNotLive(at: now())
            // A refresh that has finished meanwhile knows better.
            current.withLock { if $0 === old { $0 = new } }
        }
    }

    /// The change is public by the time that this returns.
    package func edit<Value>(
        as label: Change.Label, priority: Database.Priority = .ordinary, _ body: (Edit) throws -> Value
    ) throws -> Value {
        let value = try database.edit(at: now(), as: label, priority: priority, body)
        // The write has happened, so it must be acknowledged. The poller reports a failure here, and tries again.
        try? refresh()
        return value
    }
}
