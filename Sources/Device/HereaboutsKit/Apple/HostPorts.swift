#if IOS_FRAMEWORKS
    import Foundation

    /// The runtime's clock and network, which need no framework.
    @MainActor
    final class HostPorts: @preconcurrency ClockPort, @preconcurrency NetworkPort {
        private let host: AppHost
        private let report: (Event) -> Void
        private var cancelTimer: AppHost.Cancel?

        init(_ host: AppHost, report: @escaping (Event) -> Void) {
            (self.host, self.report) = (host, report)
        }

        var now: Date { host.now() }
        var timeZone: TimeZone { host.timeZone() }

        func setTimer(_ time: Date?) {
            cancelTimer?()
            cancelTimer = time.map { host.schedule($0) { [weak self] in self?.report(.timerFired) } }
        }

        func get(_ download: Download, completion: @escaping (Download.Reply?) -> Void) {
            let finish: @MainActor @Sendable (Download.Reply?) -> Void = { completion($0) }
            host.download(download) { reply in onMain { finish(reply) } }
        }
    }
#endif
