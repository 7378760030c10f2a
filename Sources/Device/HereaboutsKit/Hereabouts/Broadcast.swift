import Foundation

/// Sends each value to every stream that is still being read. ``Hereabouts`` uses it for its public streams `decisions`
/// and `changes`, which several parts of an app may read at once.
///
/// A single `AsyncStream` would not do, since it gives each value to only one of its consumers.
@MainActor
final class Broadcast<Value: Sendable> {
    private let bufferSize: Int
    private var continuations: [AsyncStream<Value>.Continuation] = []

    /// - Parameter bufferSize: How many values a stream keeps for a consumer that is slow to take them, before the
    ///   oldest are dropped.
    init(bufferSize: Int) {
        self.bufferSize = bufferSize
    }

    deinit {
        for continuation in continuations {
            continuation.finish()
        }
    }

    /// Returns a new stream, which gets every value that is sent from now on.
    func makeStream() -> AsyncStream<Value> {
        AsyncStream(bufferingPolicy: .bufferingNewest(bufferSize)) { continuations.append($0) }
    }

    /// Sends a value to each stream, and forgets the streams whose consumers have gone.
    func send(_ value: Value) {
        var stillRead: [AsyncStream<Value>.Continuation] = []
        for continuation in continuations {
            if case .terminated = continuation.yield(value) { continue }
            stillRead.append(continuation)
        }
        continuations = stillRead
    }
}
