import Foundation

/// `scripts/sanitize` puts this in place of the standard one. The thread sanitizer cannot see that being handed to a thread
/// that has waited for it, and reports a race. Suppressing those reports would hide real ones.
final class Mutex<Value>: @unchecked Sendable {
    private let lock = NSLock()
    private var value: Value

    init(_ value: Value) {
        self.value = value
    }

    func withLock<Result, Failure>(_ body: (inout Value) throws(Failure) -> Result) throws(Failure) -> Result {
        lock.lock()
        defer { lock.unlock() }
        return try body(&value)
    }
}
