import Foundation

extension Array where Element: Sendable {
    /// Maps on every core, keeping the order.
    package func concurrentMap<Value: Sendable>(_ transform: @Sendable (Element) -> Value) -> [Value] {
        let lock = NSLock()
        nonisolated(unsafe) var values = [Value?](repeating: nil, count: count)
        DispatchQueue.concurrentPerform(iterations: count) { index in
            let value = transform(self[index])
            lock.withLock { values[index] = value }
        }
        return values.compactMap { $0 }
    }
}
