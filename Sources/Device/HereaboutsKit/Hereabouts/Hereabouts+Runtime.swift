import Foundation
import HereaboutsModel

// How `Hereabouts` drives the runtime, which holds the engine: events go in from the platform, and each handled event
// comes back out to the features (history, deals, recording and system triggers).
extension Hereabouts {
    var runtime: Runtime { session.runtime }

    /// False while stopped or opted out, and until the saved state can be read.
    var isEngineRunning: Bool { runtime.engine != nil }

    /// The last position that the engine believed, or nil if it has none.
    package var lastFix: Fix? { runtime.engine?.state.lastFix }

    /// The engine's settings, from the app's configuration and the reader's preferences.
    var engineSettings: Settings {
        var settings = Settings(
            policy: configuration.policy, preferences: preferences, regionBudget: configuration.regionBudget)
        settings.policy.dailyPushes = 0
        guard let dealOptions = configuration.deals else {
            // An app that does not offer deals tells none, whatever the reader once agreed to.
            settings.preferences.deals = DealConsent()
            return settings
        }
        if settings.preferences.deals.allowsVisiblePushes {
            settings.policy.dailyPushes = min(dealOptions.dailyPushes, DealOptions.maxDailyPushes)
        }
        return settings
    }

    // MARK: Calls from the platform

    /// Takes everything that happens on the phone, such as a region's entry or a fix.
    package func receive(_ event: Event) {
        guard isStarted else { return }
        runEngineUnlessOptedOut()
        if runtime.isRunning {
            runtime.receive(event)
        }
        advanceDealWork()
    }

    /// Looks again at everything that can change with no event: a permission, or the platform's becoming ready.
    package func conditionsMayHaveChanged() {
        guard isStarted else { return }
        runEngineUnlessOptedOut()
        runtime.processQueue()
        advanceDealWork()
        updateSystemTriggers()
        notifyOfChange()
    }

    // MARK: Starting and stopping the engine

    /// Starts or stops the runtime to match the reader's opt-out. This is called at every event, since the opt-out
    /// cannot be read before the phone's first unlock.
    func runEngineUnlessOptedOut() {
        guard isStarted else { return }
        guard preferences.wantsAlerts else {
            if !hasReleasedRegions {
                stopEngine()
            }
            return
        }
        guard !runtime.isRunning else { return }
        hasReleasedRegions = false
        runtime.start()
        if platform.isActive {
            runtime.receive(.foregrounded)
        }
    }

    /// Stops the runtime, and removes the SDK's regions and system triggers.
    func stopEngine() {
        hasReleasedRegions = true
        runtime.stop()
        platform.releaseRegions()
        updateSystemTriggers()
        notifyOfChange()
    }

    /// Makes a runtime, and connects its hooks to this instance.
    func makeSession() -> RuntimeSession {
        let presenter = AlertPresenter(notifier: platform.notifier, clock: platform.clock, delegate: self)
        let session = RuntimeSession(configuration, on: platform, notifications: presenter)
        let runtime = session.runtime
        runtime.settingsForLaunch = { [weak self] in self?.prepareForEngineLaunch() }
        runtime.reservedRegionSlots = { [weak self] in self?.systemTriggerSlots ?? 0 }
        runtime.willHandleEvent = { [weak self] engine, library in
            guard let self, isRecording else { return }
            recorder.captureContext(engine: engine, library: library)
        }
        runtime.observer = { [weak self] step in self?.didHandle(step) }
        runtime.didSync = { [weak self] in
            self?.applyCorrections()
            self?.advanceDealWork()
        }
        runtime.sync?.didWakeRadio = { [weak self] in
            self?.usageReporter.sendCounts()
            self?.usageReporter.sendDealEvents()
        }
        return session
    }

    /// Returns the settings to launch the engine with, or nil if it must not launch yet.
    private func prepareForEngineLaunch() -> Settings? {
        // The platform is asked last, since it may open a `CLMonitor`, which must wait until files can be read.
        guard notebook.isOpen, preferences.wantsAlerts, platform.prepareForEngine() else { return nil }
        recorder.startNewRun()
        return engineSettings
    }

    // MARK: After each event

    private func didHandle(_ step: Step) {
        // The app may have stopped or erased from inside this step, in `onForegroundAlert`.
        guard isStarted else { return }
        if isRecording {
            recorder.write(step)
        }
        let decisions = step.madeDecisions
        if !decisions.isEmpty {
            notebook.edit { $0.addDecisions(decisions) }
        }
        for decision in decisions {
            decisionBroadcast.send(decision)
        }
        updateDeals(after: step)
        if case .launched = step.event {
            sendMarkedStoriesToEngine()
        }
        if mayChangeSystemTriggers(step) {
            updateSystemTriggers()
        }
        notifyOfChange()
    }

    private func mayChangeSystemTriggers(_ step: Step) -> Bool {
        switch step.event {
        case .launched, .foregrounded, .backgrounded, .conditionsChanged, .settingsChanged:
            true
        default:
            // A check that has ended may have found the phone somewhere new.
            step.effects.contains(.endCheck) && systemTriggerSlots > 0
        }
    }
}

extension Step {
    /// The decisions among the step's effects, in order.
    var madeDecisions: [Decision] {
        effects.compactMap { effect in
            guard case .decide(let decision) = effect else { return nil }
            return decision
        }
    }
}
