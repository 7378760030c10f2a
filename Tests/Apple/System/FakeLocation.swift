import CoreLocation
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting

/// locationd, over the simulated phone. It notes each rule of Apple's that an app breaks.
@MainActor
final class FakeLocation: @preconcurrency LocationDaemon, MonitorDaemon {
    private struct Client {
        weak var manager: CLLocationManager?
        var wants: Set<String> = []
    }

    var authorization = CLAuthorizationStatus.authorizedAlways {
        didSet { followAuthorization() }
    }
    var largestRadius = 2_000_000.0
    /// What the reader chooses at the next prompt. Nil is for one that iOS does not show.
    var answer: CLAuthorizationStatus?
    /// Whether requests for a fix get no answer at all.
    var isDeaf = false
    /// What the system still lists for a moment.
    var laggingRegions: Set<CLRegion> = []
    var states: [String: CLMonitor.Event.State] = [:]
    private(set) var prompts: [String] = []
    private(set) var session: CLServiceSession.AuthorizationRequirement?

    private unowned let system: FakeSystem
    private var clients: [Client] = []
    private var classic: [String: CLRegion] = [:]
    private var isMonitorOpen = false
    private var events: [CLMonitor.Event] = []
    private var listener: CheckedContinuation<CLMonitor.Event?, Never>?
    private var isHandlingEvent = false

    init(_ system: FakeSystem) {
        self.system = system
    }

    private var phone: SimulatedPhone { system.phone }
    var accuracy: CLAccuracyAuthorization { phone.isLocationPrecise ? .fullAccuracy : .reducedAccuracy }
    var regions: Set<CLRegion> {
        laggingRegions.union(classic.values).union(phone.hostRegionIDs.map(CLRegion.init(identifier:)))
    }
    var isSettled: Bool { !isHandlingEvent }
    var isListening: Bool { listener != nil }

    func endProcess() {
        listener?.resume(returning: nil)
        (clients, isMonitorOpen, events, listener, isHandlingEvent, session) = ([], false, [], nil, false, nil)
    }

    func handle(_ call: LocationCall, from manager: CLLocationManager) {
        func want(_ service: String, _ isWanted: Bool) {
            guard let index = clients.firstIndex(where: { $0.manager === manager }) else { return }
            if isWanted { clients[index].wants.insert(service) } else { clients[index].wants.remove(service) }
        }
        switch call {
        case .create:
            clients.append(Client(manager: manager))
            system.later { [weak manager] in manager.map { $0.delegate?.locationManagerDidChangeAuthorization($0) } }
        case .allowBackgroundUpdates: system.require(system.info["UIBackgroundModes"] != nil, "no background mode")
        case .requestWhenInUse: prompt("when in use")
        case .requestAlways:
            system.require(authorization == .authorizedWhenInUse, "a provisional Always")
            prompt("always")
        case .requestLocation:
            want("fix", true)
            if !isDeaf { phone.requestFix() }
        case .stopUpdating:
            want("fix", false)
            if !clients.contains(where: { $0.wants.contains("fix") }) { phone.cancelFix() }
        case .startMonitoring(let region):
            guard let circle = region as? CLCircularRegion else { return }
            system.require(
                circle.radius <= largestRadius && region.notifyOnEntry != region.notifyOnExit, "a bad region")
            classic[region.identifier] = region
            watch(region.identifier, circle.center, circle.radius, isHorizon: region.notifyOnExit)
        case .stopMonitoring(let region):
            classic[region.identifier] = nil
            phone.stopMonitoring(region.identifier)
        case .significantChanges(let isOn):
            want("changes", isOn)
            phone.setSignificantChanges(on: isOn)
        case .visits(let isOn):
            want("visits", isOn)
            phone.setVisits(on: isOn)
        }
    }

    func deliver(_ event: Event) {
        switch event {
        case .entered(let id) where states[id] != nil: send(CLMonitor.Event(id, .satisfied))
        case .exited(let id) where states[id] != nil: send(CLMonitor.Event(id, .unsatisfied))
        case .regionFailed(let id) where states[id] != nil: send(CLMonitor.Event(id, .unmonitored, isOverLimit: true))
        case .entered(let id): tell { $0.locationManager($1, didEnterRegion: CLRegion(identifier: id)) }
        case .exited(let id): tell { $0.locationManager($1, didExitRegion: CLRegion(identifier: id)) }
        case .regionFailed(let id):
            classic[id] = nil
            tell {
                $0.locationManager($1, monitoringDidFailFor: CLRegion(identifier: id), withError: CancellationError())
            }
        case .movedSignificantly(let fix):
            tell("changes") { $0.locationManager($1, didUpdateLocations: [CLLocation(fix)]) }
        case .located(let fix):
            tell("fix") { $0.locationManager($1, didUpdateLocations: [CLLocation(system.distort(fix))]) }
        case .locationFailed: tell("fix") { $0.locationManager($1, didFailWithError: CancellationError()) }
        case .visited(let isArrival):
            tell("visits") {
                $0.locationManager($1, didVisit: CLVisit(departureDate: isArrival ? .distantFuture : phone.now))
            }
        default: break
        }
    }

    /// Calls the delegates of the managers that asked for a service, or of all.
    func tell(_ service: String? = nil, _ call: (any CLLocationManagerDelegate, CLLocationManager) -> Void) {
        for client in clients where service.map(client.wants.contains) ?? true {
            if let manager = client.manager, let delegate = manager.delegate { call(delegate, manager) }
        }
    }

    func send(_ event: CLMonitor.Event) {
        states[event.identifier]? = event.state
        guard let waiting = listener else { return events.append(event) }
        (listener, isHandlingEvent) = (nil, true)
        waiting.resume(returning: event)
    }

    func open(_ name: String) {
        system.require(!isMonitorOpen && name.allSatisfy(\.isLetter), "a monitor opened twice, or misnamed")
        isMonitorOpen = true
    }

    func add(_ condition: any CLCondition, identifier: String, assuming state: CLMonitor.Event.State) {
        guard let circle = condition as? CLMonitor.CircularGeographicCondition, states[identifier] == nil else {
            return
        }
        states[identifier] = state
        watch(identifier, circle.center, circle.radius, isHorizon: state == .satisfied)
    }

    func remove(_ identifier: String) {
        if states.removeValue(forKey: identifier) != nil { phone.stopMonitoring(identifier) }
    }

    func nextEvent() async -> CLMonitor.Event? {
        system.require(listener == nil, "a second iterator")
        system.require(authorization != .notDetermined, "events that prompt")
        isHandlingEvent = !events.isEmpty
        return events.isEmpty ? await withCheckedContinuation { listener = $0 } : events.removeFirst()
    }

    func setSession(_ requirement: CLServiceSession.AuthorizationRequirement?) {
        system.require(requirement == nil || authorization == .authorizedAlways, "a session that prompts")
        session = requirement
    }

    private func watch(_ id: String, _ center: CLLocationCoordinate2D, _ radius: Double, isHorizon: Bool) {
        let circle = GeoCircle(
            center: Coordinate(latitude: center.latitude, longitude: center.longitude), radiusMeters: radius)
        phone.startMonitoring(Region(id: id, isHorizon ? .horizon : .place, circle))
    }

    private func prompt(_ name: String) {
        guard let answer else { return }
        prompts.append(name)
        system.later { [self] in
            system.interrupt { if answer != authorization { authorization = answer } }
        }
    }

    private func followAuthorization() {
        phone.locationAccess =
            authorization == .authorizedAlways ? .always : authorization == .authorizedWhenInUse ? .whenInUse : .denied
        if phone.isAppAwake { tell { $0.locationManagerDidChangeAuthorization($1) } }
    }
}

extension CLLocation {
    convenience init(_ fix: Fix) {
        self.init(
            coordinate: CLLocationCoordinate2D(latitude: fix.coordinate.latitude, longitude: fix.coordinate.longitude),
            horizontalAccuracy: fix.accuracyMeters, speed: fix.speed ?? -1, timestamp: fix.time)
    }
}
