#if THREAD_SANITIZER
    import Foundation
    @_exported import Synchronization

    /// Takes the place of the standard one for `scripts/sanitize`. The sanitizer cannot see that one being handed to a thread that
    /// has waited, and reports a race.
    package final class Mutex<Value>: @unchecked Sendable {
        private let lock = NSLock()
        private var value: Value

        package init(_ value: Value) {
            self.value = value
        }

        package func withLock<Result, Failure>(_ body: (inout Value) throws(Failure) -> Result) throws(Failure)
            -> Result
        {
            lock.lock()
            defer { lock.unlock() }
            return try body(&value)
        }
    }
#endif
