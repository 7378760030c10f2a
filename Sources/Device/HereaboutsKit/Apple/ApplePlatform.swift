#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation
    import HereaboutsModel

    /// iOS: it holds the adapters, and passes what they hear to the instance that is running.
    @MainActor
    final class ApplePlatform: Platform, @preconcurrency BackgroundPort {
        /// How long a launch waits to hear whether notifications are allowed, before it takes them to be.
        private static let patienceSeconds = 2.0

        let host: AppHost
        let prompt: LocationPrompt
        private(set) lazy var lifecycle = Lifecycle { [weak self] in self?.follow($0) }
        private(set) lazy var motionAdapter = MotionAdapter(host, report: report)
        private(set) lazy var notificationAdapter = NotificationAdapter(host, lifecycle, configuration)
        private(set) lazy var locationAdapter = makeLocationAdapter()

        let configuration: Hereabouts.Configuration
        private lazy var hostPorts = HostPorts(host, report: report)
        private weak var owner: Hereabouts?
        private var cancelPatience: AppHost.Cancel?
        private var isRuntimeAwake = false

        init(_ host: AppHost, _ configuration: Hereabouts.Configuration) {
            (self.host, self.configuration, prompt) = (host, configuration, LocationPrompt(host))
            _ = lifecycle
        }

        var location: any LocationPort { locationAdapter }
        var motion: any MotionPort { motionAdapter }
        var clock: any ClockPort { hostPorts }
        var background: any BackgroundPort { self }
        var network: any NetworkPort { hostPorts }
        var notifier: any Notifier { notificationAdapter }
        var notebook: NotebookFile { host.notebook }
        var folder: URL { host.folder }
        var cacheFolder: URL { host.cacheFolder }
        var isActive: Bool { lifecycle.isActive }

        func connect(_ owner: Hereabouts) {
            host.running?.stop()
            (host.running, self.owner) = (owner, owner)
            locationAdapter.monitor?.report = report
            locationAdapter.monitor?.didChangeSettled = { [weak self] in self?.followMonitor() }
            lifecycle.set(.launch, held: true)
            cancelPatience = host.after(Self.patienceSeconds) { [weak self] in self?.finishLaunch() }
            notificationAdapter.refresh { [weak self] _ in self?.finishLaunch() }
        }

        func disconnect(_ owner: Hereabouts) {
            let running = host.running
            (host.running, self.owner) = (nil, nil)
            if running !== owner { running?.stop() }
        }

        func getReady() -> Bool {
            guard let monitor = locationAdapter.monitor else { return lifecycle.hasLaunched && cancelPatience == nil }
            monitor.follow(location.locationAccess)
            monitor.open()
            return lifecycle.hasLaunched && cancelPatience == nil && monitor.regionIDs != nil
        }

        func releaseRegions() {
            locationAdapter.monitor?.follow(nil)
            locationAdapter.monitor?.removeAll()
        }

        func setBackgroundTime(held: Bool) {
            defer { lifecycle.set(.runtime, held: held) }
            guard held != isRuntimeAwake else { return }
            isRuntimeAwake = held
            guard held else { return notificationAdapter.joinCategories() }
            // The answer comes long before the check's fix does.
            notificationAdapter.refresh { [weak self] hasChanged in if hasChanged { self?.owner?.reconsider() } }
        }

        func after(_ seconds: TimeInterval, _ work: @escaping @MainActor () -> Void) -> () -> Void {
            host.after(seconds, work)
        }
        func registerForPushes() { lifecycle.registerForPushes() }

        func locate() async -> Fix? {
            var request: FixRequest?
            defer { withExtendedLifetime(request) {} }
            return await withCheckedContinuation { done in
                request = FixRequest(host, accuracy: kCLLocationAccuracyHundredMeters) { done.resume(returning: $0) }
                request?.start()
            }
        }

        func activities() -> AsyncStream<MotionActivity> {
            let (stream, continuation) = AsyncStream<MotionActivity>.makeStream(bufferingPolicy: .bufferingNewest(1))
            // A manager has one handler, so the runtime's is left to it.
            let adapter = MotionAdapter(host) {
                if case .activityChanged(let activity) = $0 { continuation.yield(activity) }
            }
            adapter.setActivityUpdates(on: adapter.hasMotion)
            continuation.onTermination = { _ in onMain { adapter.setActivityUpdates(on: false) } }
            return stream
        }

        private var report: (Event) -> Void { { [weak self] in self?.owner?.receive($0) } }

        private func makeLocationAdapter() -> LocationAdapter {
            let adapter = LocationAdapter(host, report: report)
            if configuration.usesCLMonitor, #available(iOS 18, *) {
                host.monitor = host.monitor ?? MonitorAdapter()
                adapter.monitor = host.monitor
            }
            adapter.didChangeAuthorization = { [weak self] in
                guard let self else { return }
                prompt.noteStatus(locationAdapter.manager.authorizationStatus)
                if owner?.session.runtime.engine != nil { locationAdapter.monitor?.follow(location.locationAccess) }
                owner?.reconsider()
            }
            return adapter
        }

        private func finishLaunch() {
            cancelPatience?()
            cancelPatience = nil
            owner?.reconsider()
            lifecycle.set(.launch, held: false)
        }

        private func followMonitor() {
            let isSettled = host.isSettled
            if isSettled { owner?.reconsider() }
            lifecycle.set(.monitor, held: !host.isSettled)
        }

        private func follow(_ change: Lifecycle.Change) {
            prompt.note(change == .launched && isActive ? .becameActive : change)
            switch change {
            case .launched: if isActive { report(.foregrounded) } else { owner?.reconsider() }
            case .becameActive:
                report(.foregrounded)
                notificationAdapter.refresh { [weak self] _ in self?.owner?.reconsider() }
            // A swipe in the app switcher leaves no time after this.
            case .resignedActive: owner?.triggers.update()
            case .enteredBackground: report(.backgrounded)
            // This comes at every unlock, and matters only if the files could not be read.
            case .unlocked: owner?.reconsider()
            case .ranOutOfTime: report(.backgroundTimeExpired)
            }
        }
    }
#endif
