import CoreLocation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsTesting

/// The part of ``FakeSystem`` that plays `CLMonitor`. Each of its conditions is a region on the simulated phone.
@MainActor
final class FakeMonitor: MonitorDaemon {
    /// The last state of each condition. Conditions outlast the process, as they do on a phone.
    private(set) var states: [String: CLMonitor.Event.State] = [:]
    /// The service session that the app holds, if any.
    private(set) var session: CLServiceSession.AuthorizationRequirement?
    /// True from when the app is given an event until it asks for the next.
    private(set) var isAppHandlingEvent = false

    private unowned let system: FakeSystem
    private var isOpen = false
    private var queuedEvents: [CLMonitor.Event] = []
    /// Set while the app is waiting for an event.
    private var waitingReader: CheckedContinuation<CLMonitor.Event?, Never>?

    init(_ system: FakeSystem) {
        self.system = system
    }

    /// Forgets what a process that has been killed asked for, and ends its loop over the events.
    func endProcess() {
        waitingReader?.resume(returning: nil)
        waitingReader = nil
        isOpen = false
        queuedEvents = []
        isAppHandlingEvent = false
        session = nil
    }

    // MARK: Calls from the app

    func open(_ name: String) {
        system.enforce(!isOpen, "a monitor must be opened only once")
        system.enforce(name.allSatisfy(\.isLetter), "a monitor's name must have no punctuation")
        isOpen = true
    }

    /// As may happen on a phone, adding a condition does not replace one that has the same identifier.
    func add(_ condition: any CLCondition, identifier: String, assuming state: CLMonitor.Event.State) {
        guard let circle = condition as? CLMonitor.CircularGeographicCondition, states[identifier] == nil else {
            return
        }
        states[identifier] = state
        let region = Region(
            id: identifier, center: circle.center, radius: circle.radius, reportsExit: state == .satisfied)
        system.phone.startMonitoring(region)
    }

    func remove(_ identifier: String) {
        guard states.removeValue(forKey: identifier) != nil else { return }
        system.phone.stopMonitoring(identifier)
    }

    func nextEvent() async -> CLMonitor.Event? {
        system.enforce(waitingReader == nil, "a monitor's events must have only one reader")
        system.enforce(system.location.authorization != .notDetermined, "reading a monitor's events must not prompt")
        if queuedEvents.isEmpty {
            isAppHandlingEvent = false
            return await withCheckedContinuation { waitingReader = $0 }
        }
        isAppHandlingEvent = true
        return queuedEvents.removeFirst()
    }

    func setSession(_ requirement: CLServiceSession.AuthorizationRequirement?) {
        if requirement != nil {
            system.enforce(system.location.authorization == .authorizedAlways, "taking a session must not prompt")
        }
        session = requirement
    }

    // MARK: Events from the simulated phone

    /// Passes an event to the app if it is about one of the conditions, and returns whether it was.
    func deliver(_ event: Event) -> Bool {
        guard let monitorEvent = CLMonitor.Event(event), states[monitorEvent.identifier] != nil else { return false }
        states[monitorEvent.identifier] = monitorEvent.state
        if let reader = waitingReader {
            waitingReader = nil
            isAppHandlingEvent = true
            reader.resume(returning: monitorEvent)
        } else {
            queuedEvents.append(monitorEvent)
        }
        return true
    }
}

extension CLMonitor.Event {
    /// Nil for an event that is not about a region.
    fileprivate init?(_ event: HereaboutsEngine.Event) {
        switch event {
        case .entered(let id): self.init(id, .satisfied)
        case .exited(let id): self.init(id, .unsatisfied)
        case .regionFailed(let id): self.init(id, .unmonitored, isOverLimit: true)
        default: return nil
        }
    }
}
