#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation
    import HereaboutsModel

    /// Core Location's regions, significant changes, visits and permission.
    ///
    /// A manager calls back on the thread that made it, which here is always the main one.
    @MainActor
    final class LocationAdapter: NSObject, @preconcurrency LocationPort, @preconcurrency CLLocationManagerDelegate {
        let manager = CLLocationManager()
        var didChangeAuthorization: () -> Void = {}
        /// Takes new regions in the manager's place. Those that an earlier release gave the manager run their course.
        var monitor: (any RegionWatcher)?

        private let report: (Event) -> Void
        private let fixes: FixRequest
        private var knownStatus: CLAuthorizationStatus?
        /// The manager's own list follows a call only after a moment.
        private var added: [Region.ID: CLRegion] = [:]
        private var removed: Set<Region.ID> = []
        private var wantsSignificantChanges = false

        init(_ host: AppHost, report: @escaping (Event) -> Void) {
            self.report = report
            fixes = FixRequest(host, accuracy: kCLLocationAccuracyNearestTenMeters) {
                report($0.map(Event.located) ?? .locationFailed)
            }
            super.init()
            knownStatus = manager.authorizationStatus
            manager.delegate = self
        }

        var locationAccess: Conditions.LocationAccess {
            let status = manager.authorizationStatus
            return status == .authorizedAlways ? .always : status == .authorizedWhenInUse ? .whenInUse : .denied
        }

        var isLocationPrecise: Bool { manager.accuracyAuthorization == .fullAccuracy }

        var monitoredRegionIDs: [Region.ID] {
            Set(manager.monitoredRegions.map(\.identifier)).subtracting(removed).union(added.keys).union(
                monitor?.regionIDs ?? []
            ).sorted()
        }

        func startMonitoring(_ region: Region) {
            // A wider circle would be refused. The limit is negative where there is no monitoring at all.
            let limit = manager.maximumRegionMonitoringDistance
            let circle = GeoCircle(
                center: region.circle.center,
                radiusMeters: min(region.circle.radiusMeters, limit > 0 ? limit : .infinity))
            if let monitor { return monitor.add(Region(id: region.id, region.role, circle)) }
            let watched = CLCircularRegion(circle, identifier: region.id, reportsEntry: region.reportsEntry)
            added[region.id] = watched
            manager.startMonitoring(for: watched)
        }

        func stopMonitoring(_ id: Region.ID) {
            monitor?.remove(id)
            if let region = added.removeValue(forKey: id)
                ?? manager.monitoredRegions.first(where: { $0.identifier == id })
            {
                removed = removed.intersection(manager.monitoredRegions.map(\.identifier)).union([id])
                manager.stopMonitoring(for: region)
            }
        }

        func setSignificantChanges(on: Bool) {
            wantsSignificantChanges = on
            if on {
                manager.startMonitoringSignificantLocationChanges()
            } else {
                manager.stopMonitoringSignificantLocationChanges()
            }
        }

        func setVisits(on: Bool) {
            if on { manager.startMonitoringVisits() } else { manager.stopMonitoringVisits() }
        }

        func requestFix() { fixes.start() }
        func cancelFix() { fixes.cancel() }

        func locationManagerDidChangeAuthorization(_ manager: CLLocationManager) {
            // Nothing says that a service which was started without permission begins once it has it.
            if knownStatus != manager.authorizationStatus, wantsSignificantChanges {
                setSignificantChanges(on: true)
                setVisits(on: true)
            }
            knownStatus = manager.authorizationStatus
            didChangeAuthorization()
        }

        func locationManager(_ manager: CLLocationManager, didUpdateLocations locations: [CLLocation]) {
            if let location = locations.last { report(.movedSignificantly(Fix(location))) }
        }

        func locationManager(_ manager: CLLocationManager, didVisit visit: CLVisit) {
            report(.visited(isArrival: visit.departureDate == .distantFuture))
        }

        // Every manager in the app hears of every region, and the app's own must not reach a recording.

        func locationManager(_ manager: CLLocationManager, didEnterRegion region: CLRegion) {
            if region.identifier.isOurs { report(.entered(region.identifier)) }
        }

        func locationManager(_ manager: CLLocationManager, didExitRegion region: CLRegion) {
            if region.identifier.isOurs { report(.exited(region.identifier)) }
        }

        func locationManager(
            _ manager: CLLocationManager, monitoringDidFailFor region: CLRegion?, withError error: any Error
        ) {
            guard let id = region?.identifier, id.isOurs else { return }
            stopMonitoring(id)
            report(.regionFailed(id))
        }
    }

    extension String {
        /// Whether this identifies one of our regions or notifications.
        var isOurs: Bool { hasPrefix(Region.idPrefix) }
    }

    extension CLLocationCoordinate2D {
        init(_ coordinate: Coordinate) {
            self.init(latitude: coordinate.latitude, longitude: coordinate.longitude)
        }
    }

    extension CLCircularRegion {
        convenience init(_ circle: GeoCircle, identifier: String, reportsEntry: Bool) {
            self.init(
                center: CLLocationCoordinate2D(circle.center), radius: circle.radiusMeters, identifier: identifier)
            (notifyOnEntry, notifyOnExit) = (reportsEntry, !reportsEntry)
        }
    }

    extension Fix {
        /// An invalid location makes an invalid fix, which the engine does not believe.
        init(_ location: CLLocation) {
            self.init(
                time: location.timestamp,
                coordinate: Coordinate(
                    latitude: location.coordinate.latitude, longitude: location.coordinate.longitude),
                accuracyMeters: location.horizontalAccuracy, speed: location.speed)
        }
    }
#endif
