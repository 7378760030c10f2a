#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation

    /// ``MonitorAdapter``, as code that also runs before iOS 18 can hold it.
    @MainActor
    protocol RegionWatcher: AnyObject {
        /// Nil until the monitor is open.
        var regionIDs: Set<Region.ID>? { get }
        var isSettled: Bool { get }
        var report: (Event) -> Void { get set }
        /// Told when it begins work, and when it has none left.
        var didChangeSettled: () -> Void { get set }

        func open()
        /// Nil stands for not running.
        func follow(_ access: Conditions.LocationAccess?)
        func add(_ region: Region)
        func remove(_ id: Region.ID)
        func removeAll()
    }

    /// Regions as `CLMonitor`'s conditions. The monitor is an actor, so changes queue up and are made in order.
    @available(iOS 18, *)
    @MainActor
    final class MonitorAdapter: RegionWatcher {
        /// Anything but letters and digits would crash the app.
        private static let name = "Hereabouts"

        private(set) var regionIDs: Set<Region.ID>?
        var report: (Event) -> Void = { _ in }
        var didChangeSettled: () -> Void = {}

        private var monitor: CLMonitor?
        private var queue: [@MainActor (CLMonitor) async -> Void] = []
        private var isWorking = false
        private var isListening = false
        private var mayListen = false
        private var session: CLServiceSession?

        var isSettled: Bool { !isWorking }

        func open() {
            if monitor == nil, !isWorking { enqueue { _ in } }
        }

        /// A session and the events both prompt for a permission that the app lacks, so neither is taken before it has it.
        func follow(_ access: Conditions.LocationAccess?) {
            if access != .always {
                session?.invalidate()
                session = nil
            } else if session == nil {
                session = CLServiceSession(authorization: .always)
            }
            mayListen = access == .always || access == .whenInUse
            listen()
        }

        /// An event comes only if the assumption turns out wrong, which is the crossing that the region is for.
        func add(_ region: Region) {
            regionIDs?.insert(region.id)
            enqueue { monitor in
                let condition = CLMonitor.CircularGeographicCondition(
                    center: CLLocationCoordinate2D(region.circle.center), radius: region.circle.radiusMeters)
                // Adding alone may keep an old circle of the same name.
                await monitor.remove(region.id)
                await monitor.add(
                    condition, identifier: region.id, assuming: region.reportsEntry ? .unsatisfied : .satisfied)
            }
        }

        func remove(_ id: Region.ID) {
            regionIDs?.remove(id)
            enqueue { await $0.remove(id) }
        }

        func removeAll() {
            regionIDs?.removeAll()
            enqueue { monitor in
                for id in await monitor.identifiers { await monitor.remove(id) }
            }
        }

        private func enqueue(_ change: @escaping @MainActor (CLMonitor) async -> Void) {
            queue.append(change)
            guard !isWorking else { return }
            isWorking = true
            didChangeSettled()
            Task { await work() }
        }

        private func work() async {
            let monitor = if let monitor { monitor } else { await CLMonitor(Self.name) }
            self.monitor = monitor
            repeat {
                while !queue.isEmpty { await queue.removeFirst()(monitor) }
                guard regionIDs == nil else { break }
                let ids = await Self.livingIDs(of: monitor)
                if queue.isEmpty { regionIDs = ids }
            } while !queue.isEmpty
            isWorking = false
            listen()
            didChangeSettled()
        }

        /// A condition that lost its slot stays listed, and never fires.
        private static func livingIDs(of monitor: CLMonitor) async -> Set<Region.ID> {
            var ids: Set<Region.ID> = []
            for id in await monitor.identifiers {
                if await monitor.record(for: id)?.lastEvent.state == .unmonitored {
                    await monitor.remove(id)
                } else {
                    ids.insert(id)
                }
            }
            return ids
        }

        /// There is only ever one iterator, since a second would take events from the first.
        private func listen() {
            guard let monitor, mayListen, !isListening else { return }
            isListening = true
            Task { [weak self] in
                do {
                    for try await event in await monitor.events { self?.receive(event) }
                } catch {
                    // Listening starts again at the next change.
                }
                self?.isListening = false
            }
        }

        /// A condition reports both ways, and its state again at each launch and unlock.
        private func receive(_ event: CLMonitor.Event) {
            let id = event.identifier
            if event.state == .unmonitored || event.conditionLimitExceeded || event.conditionUnsupported {
                remove(id)
                report(.regionFailed(id))
            } else if Region.isHorizon(id) {
                if event.state == .unsatisfied { report(.exited(id)) }
            } else if event.state == .satisfied {
                report(.entered(id))
            }
        }
    }
#endif
