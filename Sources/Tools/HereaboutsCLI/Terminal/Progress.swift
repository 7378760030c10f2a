import Foundation

/// Shows on standard error how far a command's long job has got, as in "Importing: 42%". Any thread may advance it.
final class Progress: @unchecked Sendable {
    /// A job that is quicker than this shows nothing.
    private static let firstUpdateDelay = Duration.seconds(1)
    /// A terminal redraws one line, and so can be updated often.
    private static let terminalUpdateInterval = Duration.milliseconds(200)
    /// If standard error is a file or a pipe, each update adds a line, so updates are rarer.
    private static let logUpdateInterval = Duration.seconds(5)
    /// A job that is still running never shows 100%.
    private static let highestPercent = 99
    /// Tells a terminal to go to the start of the line, and erase it.
    private static let eraseLine = "\r\u{1B}[K"

    private let label: String
    private let isTerminal = isatty(STDERR_FILENO) == 1

    /// Guards the properties below.
    private let lock = NSLock()
    /// From 0 to 1.
    private var fractionDone = 0.0
    private var nextUpdate = ContinuousClock.now + Progress.firstUpdateDelay
    private var hasShownUpdate = false

    init(_ label: String) {
        self.label = label
    }

    /// Adds to the work that is done. The fractions of a whole job add up to 1.
    func advance(by fraction: Double) {
        lock.withLock {
            fractionDone += fraction
            if ContinuousClock.now >= nextUpdate {
                showUpdate()
            }
        }
    }

    /// Erases the progress line if standard error is a terminal. Call it when the job is done.
    func finish() {
        lock.withLock {
            if hasShownUpdate, isTerminal {
                Console.writeError(Self.eraseLine)
            }
        }
    }

    private func showUpdate() {
        let percent = min(Int(fractionDone * 100), Self.highestPercent)
        if isTerminal {
            Console.writeError("\r\(label): \(percent)%")
            nextUpdate = .now + Self.terminalUpdateInterval
        } else {
            Console.writeError("\(label): \(percent)%\n")
            nextUpdate = .now + Self.logUpdateInterval
        }
        hasShownUpdate = true
    }
}
