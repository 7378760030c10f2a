import Foundation

/// Catches the signals that ask a program to stop, which are SIGINT (from Ctrl-C) and SIGTERM. ``Serve`` waits for one,
/// and then lets its requests finish.
struct StopSignals {
    private let received: DispatchSemaphore
    /// A source delivers its signal only for as long as it is kept.
    private let sources: [any DispatchSourceSignal]

    /// From here on, neither signal kills the program.
    init() {
        let received = DispatchSemaphore(value: 0)
        self.received = received
        sources = [SIGINT, SIGTERM].map { signalNumber in
            // A source only observes its signal. The default action, which kills the program, must be turned off too.
            signal(signalNumber, SIG_IGN)
            let source = DispatchSource.makeSignalSource(signal: signalNumber)
            source.setEventHandler { received.signal() }
            source.activate()
            return source
        }
    }

    /// Blocks until a signal comes. It returns at once if one has come already.
    func wait() {
        withExtendedLifetime(sources) { received.wait() }
    }
}
