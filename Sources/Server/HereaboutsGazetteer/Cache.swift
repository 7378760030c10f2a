import Synchronization

/// Keeps values that are slow to read from the map. When it is full, it forgets them all.
final class Cache<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private let capacity: Int
    private let values = Mutex<[Key: Value]>([:])

    init(capacity: Int) {
        self.capacity = capacity
    }

    /// The lock is not held while a value is made, so two threads may both make it.
    func value(for key: Key, orMake make: () throws -> Value) rethrows -> Value {
        if let known = values.withLock({ $0[key] }) { return known }

        let value = try make()
        values.withLock { values in
            if values.count >= capacity { values.removeAll() }
            values[key] = value
        }
        return value
    }
}
