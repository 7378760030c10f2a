import Foundation

/// Shows how far a long job has got, on standard error. A job of under a second shows nothing.
final class Progress: @unchecked Sendable {
    private let label: String
    private let isTerminal = isatty(STDERR_FILENO) == 1
    private let lock = NSLock()
    private var share = 0.0
    private var next = ContinuousClock.now + .seconds(1)
    private var hasShown = false

    init(_ label: String) {
        self.label = label
    }

    func advance(by more: Double) {
        lock.withLock {
            share += more
            guard ContinuousClock.now >= next else { return }
            // A terminal redraws one line. A log gets a new one, so it gets fewer.
            (next, hasShown) = (.now + (isTerminal ? .milliseconds(200) : .seconds(5)), true)
            Console.writeError(
                "\(isTerminal ? "\r" : "")\(label): \(min(Int(share * 100), 99))%\(isTerminal ? "" : "\n")")
        }
    }

    func finish() {
        lock.withLock { if hasShown, isTerminal { Console.writeError("\r\u{1B}[K") } }
    }
}
