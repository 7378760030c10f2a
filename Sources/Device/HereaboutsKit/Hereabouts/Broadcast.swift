import Foundation

/// Gives each value to every stream that is still being read. One `AsyncStream` would share its values out instead.
@MainActor
final class Broadcast<Value: Sendable> {
    private let limit: Int
    private var listeners: [AsyncStream<Value>.Continuation] = []

    /// - Parameter limit: How many values wait for a slow reader. Past it the oldest go.
    init(keeping limit: Int) {
        self.limit = limit
    }

    deinit {
        for listener in listeners { listener.finish() }
    }

    func stream() -> AsyncStream<Value> {
        AsyncStream(bufferingPolicy: .bufferingNewest(limit)) { listeners.append($0) }
    }

    func send(_ value: Value) {
        listeners.removeAll { if case .terminated = $0.yield(value) { true } else { false } }
    }
}
