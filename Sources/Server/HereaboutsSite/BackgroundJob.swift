import Foundation
import Synchronization

/// Calls some work five times a second, on a queue of its own, between ``start()`` and ``stop(waitingUntil:)``.
///
/// The work looks in the database for what is to be done, so a restart takes up whatever was left.
package final class BackgroundJob: Sendable {
    /// One spell of work. If it has a long run to make, it asks `shouldContinue` as it goes.
    package typealias Work = @Sendable (_ shouldContinue: () -> Bool) throws -> Void

    /// The timer of a job that is running. Cancelling a timer is safe from any thread.
    private struct RunningTimer: @unchecked Sendable {
        let source: any DispatchSourceTimer
    }

    private static let intervalMilliseconds = 200

    private let name: String
    private let log: Log
    private let work: Work
    private let queue: DispatchQueue
    /// Nil while the job is not running.
    private let timer = Mutex<RunningTimer?>(nil)

    /// - Parameter name: A failure is logged as the event `NAME_failed`.
    package init(_ name: String, log: Log, work: @escaping Work) {
        self.name = name
        self.log = log
        self.work = work
        queue = DispatchQueue(label: name)
    }

    deinit { cancelTimer() }

    /// Does nothing if the job is running already.
    package func start() {
        timer.withLock { timer in
            if timer == nil { timer = makeTimer() }
        }
    }

    /// Asks the work to end, and waits for that until the deadline.
    package func stop(waitingUntil deadline: DispatchTime) {
        cancelTimer()
        let ended = DispatchSemaphore(value: 0)
        // The queue is serial, so this runs only once any work that is under way has ended.
        queue.async { ended.signal() }
        _ = ended.wait(timeout: deadline)
    }

    private func makeTimer() -> RunningTimer {
        let source = DispatchSource.makeTimerSource(queue: queue)
        // Why the last spell of work failed. Nil if it succeeded.
        var lastCause: String?
        source.setEventHandler { [name, log, work] in
            do {
                try work { !source.isCancelled }
                lastCause = nil
            } catch {
                // A failure that repeats is logged once. The safe description leaves out any text that might quote
                // someone's position.
                let cause = Log.safeDescription(of: error)
                if cause != lastCause { log.write(.error, "\(name)_failed", ["cause": cause]) }
                lastCause = cause
            }
        }
        source.schedule(deadline: .now(), repeating: .milliseconds(Self.intervalMilliseconds))
        source.activate()
        return RunningTimer(source: source)
    }

    private func cancelTimer() {
        timer.withLock { timer in
            timer?.source.cancel()
            timer = nil
        }
    }
}
