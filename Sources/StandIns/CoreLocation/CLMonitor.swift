// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

// A stand-in for Apple's `CLMonitor` and `CLServiceSession`, so that the SDK's iOS code compiles and runs on Linux.
// Public names are Apple's own, and mean what Apple's documentation says. Each call goes to `monitorDaemon`, a fake of
// iOS's location service, which a test provides. The daemon belongs to the main actor, so the monitor's synchronous
// methods reach it through `DispatchQueue.main.sync`.

import Foundation

public protocol CLCondition: Sendable {}

public actor CLMonitor {
    public struct CircularGeographicCondition: CLCondition {
        public let center: CLLocationCoordinate2D
        public let radius: CLLocationDistance

        public init(center: CLLocationCoordinate2D, radius: CLLocationDistance) {
            self.center = center
            self.radius = radius
        }
    }

    public struct Event: Sendable {
        public enum State: UInt, Sendable {
            case unknown, satisfied, unsatisfied, unmonitored
        }

        public let identifier: String
        public let state: State
        public let conditionLimitExceeded: Bool
        public let conditionUnsupported: Bool

        /// Makes an event for a test. `isOverLimit` says that the app is watching more conditions than iOS allows. The
        /// stand-in never reports a condition as unsupported.
        package init(_ identifier: String, _ state: State, isOverLimit: Bool = false) {
            self.identifier = identifier
            self.state = state
            self.conditionLimitExceeded = isOverLimit
            self.conditionUnsupported = false
        }
    }

    public struct Record: Sendable {
        public let lastEvent: Event
    }

    public struct Events: AsyncSequence, Sendable {
        public typealias Element = Event

        public struct Iterator: AsyncIteratorProtocol {
            public mutating func next() async throws -> Event? { await monitorDaemon?.nextEvent() }
        }

        public func makeAsyncIterator() -> Iterator { Iterator() }
    }

    public let events = Events()

    public init(_ name: String) async { await monitorDaemon?.open(name) }

    public var identifiers: [String] { Array(states.keys) }

    public func add(_ condition: any CLCondition, identifier: String, assuming state: Event.State) {
        DispatchQueue.main.sync { monitorDaemon?.add(condition, identifier: identifier, assuming: state) }
    }

    public func remove(_ identifier: String) { DispatchQueue.main.sync { monitorDaemon?.remove(identifier) } }

    public func record(for identifier: String) -> Record? {
        states[identifier].map { Record(lastEvent: Event(identifier, $0)) }
    }

    private var states: [String: CLMonitor.Event.State] { DispatchQueue.main.sync { monitorDaemon?.states ?? [:] } }
}

/// Unlike Apple's, this must be created and invalidated on the main actor, since it calls the daemon directly.
public final class CLServiceSession: Sendable {
    public enum AuthorizationRequirement: Sendable {
        case none, whenInUse, always
    }

    public init(authorization: AuthorizationRequirement) {
        MainActor.assumeIsolated { monitorDaemon?.setSession(authorization) }
    }

    public func invalidate() { MainActor.assumeIsolated { monitorDaemon?.setSession(nil) } }
}

/// The part of the system that watches a `CLMonitor`'s conditions. A test implements it.
@MainActor
package protocol MonitorDaemon: AnyObject, Sendable {
    /// The last state of each condition, by its identifier.
    var states: [String: CLMonitor.Event.State] { get }

    /// Called when the app creates a monitor with this name.
    func open(_ name: String)
    /// Starts to watch a condition, which is taken to be in `state` to begin with.
    func add(_ condition: any CLCondition, identifier: String, assuming state: CLMonitor.Event.State)
    func remove(_ identifier: String)
    /// Waits for an event. Nil ends the sequence.
    func nextEvent() async -> CLMonitor.Event?
    /// Called when the app creates a `CLServiceSession`, by which it declares the location permission that it needs.
    /// Called with nil when the app invalidates the session.
    func setSession(_ requirement: CLServiceSession.AuthorizationRequirement?)
}

/// Set by a test. While it is nil, a monitor keeps no conditions and gives no events.
package nonisolated(unsafe) var monitorDaemon: (any MonitorDaemon)?
