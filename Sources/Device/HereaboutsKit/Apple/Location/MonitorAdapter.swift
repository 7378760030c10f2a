// `IOS_FRAMEWORKS` is set on iOS, and on Linux, where stand-ins for Apple's frameworks let this code be tested.
#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation

    /// Watches the SDK's regions (geofences) with `CLMonitor`, which calls them *conditions*, for an app that sets
    /// ``Hereabouts/Configuration/usesCLMonitor``.
    ///
    /// `CLMonitor` is an actor, and the SDK's calls to this adapter are synchronous. So each change goes into a queue,
    /// and one task makes the changes in order.
    @available(iOS 18, *)
    @MainActor
    final class MonitorAdapter: ConditionMonitor {
        private typealias Change = @MainActor (CLMonitor) async -> Void

        /// `CLMonitor` crashes the app if its name has anything but letters and digits.
        private static let monitorName = "Hereabouts"

        /// The regions that are watched, counting changes that are still queued. It is nil until the monitor has been
        /// opened and its list has been read.
        private(set) var regionIDs: Set<Region.ID>?
        /// Whether every queued change has been made.
        private(set) var isIdle = true
        /// Called when the phone enters or leaves a region, and when iOS refuses to watch one.
        var sendEvent: (Event) -> Void = { _ in }
        /// Called each time that `isIdle` changes.
        var didChangeIdleness: () -> Void = {}

        /// Nil until it has been opened.
        private var monitor: CLMonitor?
        private var queuedChanges: [Change] = []
        /// Lets events come while the app is in the background. It is held only while the permission is "Always".
        private var session: CLServiceSession?
        private var hasLocationPermission = false
        private var isListening = false

        /// Starts opening the monitor, which then sets `regionIDs`. It does nothing if that has been started already.
        func open() {
            guard monitor == nil, isIdle else { return }
            // Making any change opens the monitor, so an empty one is queued.
            enqueue { _ in }
        }

        /// Starts or ends the service session to suit the location permission. `access` is nil if the SDK is not
        /// running.
        func updateSession(for access: Conditions.LocationAccess?) {
            // Taking a session, or reading events, prompts for any permission that the app lacks. So neither is done
            // until the app has the permission.
            if access != .always {
                session?.invalidate()
                session = nil
            } else if session == nil {
                session = CLServiceSession(authorization: .always)
            }
            hasLocationPermission = access == .always || access == .whenInUse
            startListeningIfAllowed()
        }

        // MARK: Changing the regions

        func add(_ region: Region) {
            regionIDs?.insert(region.id)
            enqueue { monitor in
                let condition = CLMonitor.CircularGeographicCondition(
                    center: CLLocationCoordinate2D(region.circle.center), radius: region.circle.radiusMeters)
                // Adding alone may keep an old circle that has the same identifier.
                await monitor.remove(region.id)
                // An event comes only when the assumed state proves wrong. So the phone is assumed to be outside a
                // region that waits for an entry, and inside one that waits for an exit.
                await monitor.add(
                    condition, identifier: region.id, assuming: region.reportsEntry ? .unsatisfied : .satisfied)
            }
        }

        func remove(_ id: Region.ID) {
            regionIDs?.remove(id)
            enqueue { monitor in await monitor.remove(id) }
        }

        func removeAll() {
            regionIDs?.removeAll()
            enqueue { monitor in
                for id in await monitor.identifiers {
                    await monitor.remove(id)
                }
            }
        }

        private func enqueue(_ change: @escaping Change) {
            queuedChanges.append(change)
            guard isIdle else { return }
            isIdle = false
            didChangeIdleness()
            Task { await makeQueuedChanges() }
        }

        /// Makes the queued changes in order, and then reads `regionIDs` if they are not known yet.
        private func makeQueuedChanges() async {
            let monitor = await openedMonitor()
            while !queuedChanges.isEmpty || regionIDs == nil {
                if queuedChanges.isEmpty {
                    await loadRegionIDs(from: monitor)
                } else {
                    let change = queuedChanges.removeFirst()
                    await change(monitor)
                }
            }
            isIdle = true
            startListeningIfAllowed()
            didChangeIdleness()
        }

        private func openedMonitor() async -> CLMonitor {
            if let monitor { return monitor }
            let opened = await CLMonitor(Self.monitorName)
            monitor = opened
            return opened
        }

        /// Reads the regions that earlier launches left with the monitor.
        private func loadRegionIDs(from monitor: CLMonitor) async {
            var ids: Set<Region.ID> = []
            for id in await monitor.identifiers {
                // A condition that iOS has stopped watching, as when the app is over its limit, stays listed but never
                // fires.
                if await monitor.record(for: id)?.lastEvent.state == .unmonitored {
                    await monitor.remove(id)
                } else {
                    ids.insert(id)
                }
            }
            // A change that was queued meanwhile makes this list out of date, so it is read again after the change.
            guard queuedChanges.isEmpty else { return }
            regionIDs = ids
        }

        // MARK: Events

        /// Starts the one loop that reads events. A second loop would take events away from the first.
        private func startListeningIfAllowed() {
            guard let monitor, hasLocationPermission, !isListening else { return }
            isListening = true
            Task { [weak self] in
                do {
                    for try await event in await monitor.events {
                        self?.handle(event)
                    }
                } catch {
                    // The error is ignored. Listening starts again after the next change to the regions or the
                    // permission.
                }
                self?.isListening = false
            }
        }

        /// A condition reports both entries (`satisfied`) and exits (`unsatisfied`), and repeats its state at each
        /// launch and unlock. Only the crossing that a region is for is passed on: the exit from the horizon, which is
        /// the region round the phone, and the entry to any other.
        private func handle(_ event: CLMonitor.Event) {
            let id = event.identifier
            let hasFailed = event.state == .unmonitored || event.conditionLimitExceeded || event.conditionUnsupported
            if hasFailed {
                // iOS is not watching the region, so it must not stay in `regionIDs`.
                remove(id)
                sendEvent(.regionFailed(id))
            } else if Region.isHorizon(id), event.state == .unsatisfied {
                sendEvent(.exited(id))
            } else if !Region.isHorizon(id), event.state == .satisfied {
                sendEvent(.entered(id))
            }
        }
    }
#endif
