import Foundation

extension Array where Element: Sendable {
    /// Like `map`, but spreads the work over every core. The results are in the order of the elements.
    ///
    /// The call blocks until every element is done.
    package func concurrentMap<Value: Sendable>(_ transform: @Sendable (Element) -> Value) -> [Value] {
        let lock = NSLock()
        // The threads touch this array only while they hold the lock, which the compiler cannot see.
        nonisolated(unsafe) var results = [Value?](repeating: nil, count: count)
        DispatchQueue.concurrentPerform(iterations: count) { index in
            let result = transform(self[index])
            lock.withLock { results[index] = result }
        }
        // Every slot has been filled, so this only unwraps them.
        return results.compactMap { $0 }
    }
}
