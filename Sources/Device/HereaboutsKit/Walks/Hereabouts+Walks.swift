import Foundation
import HereaboutsModel
import HereaboutsText

// A *walk* is a spell of continuous location updates that the reader asks for. The *engine*, which decides about
// alerts, runs it and ends it. This file lets the app start, stop and show one.
extension Hereabouts {
    /// The walk in progress, or nil if there is none. ``changes`` yields when a walk starts or ends.
    public var currentWalk: OngoingWalk? {
        guard let start = runtime.engine?.state.walkStart, let end = runtime.engine?.latestEndOfWalk else { return nil }
        return OngoingWalk(start: start, latestEnd: end)
    }

    /// Why the last walk ended. It is kept across launches, and is nil before the first walk and during any walk.
    public var lastWalkEnding: WalkEnding? {
        notebook.contents.lastWalkEnding.flatMap(WalkEnding.init(rawValue:))
    }

    /// Starts a walk, during which stories are told even with the phone in a pocket. Call it when the reader asks.
    ///
    /// It needs location only "While Using", and never prompts. GPS runs until ``stopWalk()``, or until the walk ends
    /// by itself: see ``WalkEnding``. If a walk is in progress, it goes on.
    ///
    /// ```swift
    /// await hereabouts.request(.location)
    /// await hereabouts.request(.notifications)
    /// try await hereabouts.startWalk()
    /// ```
    ///
    /// - Throws: A ``Problem`` if the walk could tell nothing. That is so if the app lacks the `location` background
    ///   mode, precise location or notifications, if alerts are off, or if the app is not in front.
    public func startWalk() async throws {
        guard currentWalk == nil else { return }
        try await requireWalkToBePossible()
        receive(.walkStarted)
    }

    /// Ends the walk in progress, if there is one, and turns GPS off. A tour is only paused by this.
    public func stopWalk() {
        receive(.walkStopped)
    }

    /// Keeps ``lastWalkEnding`` up to date with what the engine has just done.
    func recordWalkChanges(in effects: [Effect]) {
        for effect in effects {
            switch effect {
            case .beginWalk: notebook.edit { $0.lastWalkEnding = nil }
            case .endWalk(let ending): notebook.edit { $0.lastWalkEnding = ending.rawValue }
            default: break
            }
        }
    }

    /// Throws the reason why a walk could tell nothing, if there is one.
    func requireWalkToBePossible() async throws(Problem) {
        guard platform.hasLocationBackgroundMode else { throw Problem.missingLocationBackgroundMode }
        try await requireForWalk(.location)
        guard platform.location.isLocationPrecise else { throw Problem.approximateLocation }
        try await requireForWalk(.notifications)

        // The engine may not have heard yet of a permission that was just granted.
        conditionsMayHaveChanged()
        try requireEngineReadyForWalk()
    }

    private func requireForWalk(_ permission: Permission) async throws(Problem) {
        switch await authorization(for: permission) {
        case .granted: return
        case .notAsked: throw .notAsked(permission)
        case .denied, .unavailable: throw .denied(permission)
        }
    }

    private func requireEngineReadyForWalk() throws(Problem) {
        guard isStarted else { throw .notStarted }
        guard preferences.wantsAlerts else { throw .optedOut }
        guard fieldTestEnd == nil else { throw .fieldTestRunning }
        guard var engineCopy = runtime.engine else {
            let storageError = notebook.error ?? runtime.storageError
            throw storageError.map(Problem.storage) ?? .notInFront
        }

        // The engine is a value, so a copy shows what would come of the walk and changes nothing.
        let now = platform.clock.now
        _ = engineCopy.handle(.walkStarted, at: now)
        guard engineCopy.state.walkStart == now else { throw .notInFront }
        // The gap between two alerts soon passes. Any other pause that a walk does not lift may outlast the walk.
        if let pause = engineCopy.pause(at: now), pause.reason != .tooSoon {
            throw .paused(pause)
        }
    }
}
