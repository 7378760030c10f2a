#if IOS_FRAMEWORKS
    import Foundation

    /// The runtime's clock, timer and network on iOS. Each call is passed on to the ``AppHost``.
    @MainActor
    final class HostPorts: @preconcurrency ClockPort, @preconcurrency NetworkPort {
        private let host: AppHost
        private let sendEvent: (Event) -> Void
        private var cancelTimer: Platform.Cancel?

        init(host: AppHost, sendEvent: @escaping (Event) -> Void) {
            self.host = host
            self.sendEvent = sendEvent
        }

        var now: Date { host.now() }
        var timeZone: TimeZone { host.timeZone() }

        func setTimer(_ time: Date?) {
            cancelTimer?()
            cancelTimer = nil
            guard let time else { return }
            cancelTimer = host.schedule(time) { [weak self] in self?.sendEvent(.timerFired) }
        }

        func get(_ download: Download, completion: @escaping (Download.Reply?) -> Void) {
            // The completion is not `Sendable`. Tying it to the main actor lets it pass through the download's thread.
            let completeOnMain: @MainActor @Sendable (Download.Reply?) -> Void = { completion($0) }
            host.download(download) { reply in
                onMain { completeOnMain(reply) }
            }
        }
    }
#endif
