import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStorage
import HereaboutsText

/// Feeds the engine its events in order, saves its state, and carries out its effects through the ports.
///
/// The runtime is synchronous and not `Sendable`: its owner keeps it and its ports in one isolation domain. A port may
/// call ``receive(_:)`` from within one of the runtime's own calls.
package final class Runtime {
    /// Events that can wait for the state to become readable. Past this the oldest go, since any one prompts a check.
    private static let longestBacklog = 100
    /// Metres a second above which the next tile will soon be reached.
    private static let ridingSpeed = 5.0

    /// Sees each event with the effects that were carried out for it.
    package var observer: ((Step) -> Void)?
    /// Sees the engine as it is before each event.
    package var willStep: ((Engine, Library) -> Void)?
    /// Asked for the settings before the state is read. While it gives none, events wait.
    var prepare: (() -> Settings?)?
    var didSync: () -> Void = {}
    /// Slots that something other than a region is using.
    var reservedSlots: () -> Int = { 0 }
    /// Set while the state cannot be read or saved, and after a damaged one was replaced.
    package private(set) var storageError: StorageError?

    private let ports: Ports
    private let sync: PlaceSync?
    private(set) var library: Library
    /// The app's own, before the publisher's config is laid over them.
    private var appSettings: Settings
    private var isChecking = false
    /// Where the places in memory were loaded for.
    private var viewpoint: Coordinate?
    /// Work of the owner's that needs the app awake.
    var errands: Set<UUID> = [] {
        didSet { holdBackgroundTime() }
    }
    /// What a silent push leaves to do once its tile has come.
    private var afterSync: Event?
    /// Nil until the state has been read.
    package private(set) var engine: Engine?
    private var backlog: [Event] = []
    private(set) var isRunning = false
    private var isDraining = false

    package init(library: Library, settings: Settings = Settings(), ports: Ports) {
        (self.library, sync, appSettings, self.ports) = (library, nil, settings, ports)
    }

    /// A runtime that fetches its own places.
    package init(sync: PlaceSync, settings: Settings = Settings(), ports: Ports) {
        (library, self.sync, appSettings, self.ports) = (Library([]), sync, settings, ports)
        sync.didEndRound = { [weak self] in self?.finishSync() }
    }

    /// Why places could not be fetched the last time that they were due. Alerts go on with those that are held.
    package var syncFailure: String? { sync?.failure }

    /// Nil until one has been fetched.
    var publisherConfig: PublisherConfig? { sync?.hasConfig == true ? sync?.config : nil }

    package var status: Status? { engine?.state.status }

    /// Call at every launch, whatever caused it. Events received before this are kept for it.
    package func start() {
        guard !isRunning else { return }
        isRunning = true
        ports.location.setSignificantChanges(on: true)
        ports.location.setVisits(on: true)
        drain()
    }

    /// Removes our regions, and no others. What was told is remembered.
    package func stop() {
        if let story = engine?.state.scheduledStoryID { ports.notifications.unschedule(story: story) }
        (isRunning, engine, backlog, afterSync) = (false, nil, [], nil)
        sync?.cancel()
        perform(.endCheck)
        for id in ownRegionIDs { ports.location.stopMonitoring(id) }
        ports.location.setSignificantChanges(on: false)
        ports.location.setVisits(on: false)
    }

    package func receive(_ event: Event) {
        if engine == nil, backlog.count >= Self.longestBacklog { backlog.removeFirst() }
        backlog.append(event)
        drain()
    }

    /// Fetches the deals that the phone could be in, and judges.
    func answerPush(usesCachedFix: Bool) {
        let event = Event.dealsAnnounced(usesCachedFix: usesCachedFix)
        sync?.announcedAt = ports.clock.now
        if let fix = engine?.state.lastFix { sync?.refreshDeals(at: fix.coordinate, now: ports.clock.now) }
        holdBackgroundTime()
        // A fresh fix takes longer than the tile does, so the two go side by side.
        if usesCachedFix, sync?.isBusy == true { afterSync = event } else { receive(event) }
    }

    var isIdle: Bool { engine != nil && !isChecking && sync?.isBusy != true && afterSync == nil && backlog.isEmpty }

    /// Looks again at permissions, and at whether the state can be read.
    func reconsider() { drain() }

    package func update(_ settings: Settings) {
        appSettings = settings
        receive(.settingsChanged(self.settings))
    }

    var settings: Settings {
        var settings = sync?.config.applied(to: appSettings) ?? appSettings
        settings.policy.quietHours = settings.preferences.quietHours ?? settings.policy.quietHours
        return settings
    }

    private var ownRegionIDs: [Region.ID] { ports.location.monitoredRegionIDs.filter { $0.hasPrefix(Region.idPrefix) } }

    private var conditions: Conditions {
        var conditions = Conditions()
        conditions.locationAccess = ports.location.locationAccess
        conditions.isLocationPrecise = ports.location.isLocationPrecise
        conditions.hasMotion = ports.motion.hasMotion
        conditions.mayNotify = ports.notifications.mayNotify
        conditions.regionSlots -= ports.location.monitoredRegionIDs.count { !$0.hasPrefix(Region.idPrefix) }
        conditions.regionSlots -= reservedSlots()
        conditions.timeZone = ports.clock.timeZone
        return conditions
    }

    private func drain() {
        guard isRunning, !isDraining else { return }
        isDraining = true
        defer { isDraining = false }
        if engine == nil {
            guard let prepared = prepare.map({ $0() }) ?? appSettings, let saved = readState() else { return }
            appSettings = prepared
            engine = Engine(catalog: library.catalog, state: saved.engine)
            loadPlaces(round: saved.engine.lastFix?.coordinate)
            step(.launched(regions: ownRegionIDs, settings: settings))
        }
        // Asking each time costs little, and no change of permission or time zone can be missed.
        let conditions = conditions
        if conditions != engine?.state.conditions { step(.conditionsChanged(conditions)) }
        while let event = backlog.first, !holdsForRound(event) { step(backlog.removeFirst()) }
    }

    /// Starts a round and returns true, if the event would alert from overdue stories. They may have been withdrawn since.
    private func holdsForRound(_ event: Event) -> Bool {
        guard let sync else { return false }
        let now = ports.clock.now
        if case .located(let fix) = event, fix.isValid { loadPlaces(round: fix.coordinate) }
        guard sync.needsRoundBeforeAlert(at: now), var trial = engine else { return false }
        let wouldAlert = trial.handle(event, at: now).contains(where: \.showsAlert)
        guard wouldAlert, let point = viewpoint ?? trial.state.lastFix?.coordinate else { return false }
        guard !backlog.contains(.backgroundTimeExpired) else {
            sync.giveUpRound(at: now)
            loadPlaces(round: point)
            // The config may have come, even though the rest did not.
            if settings != engine?.settings { backlog.insert(.settingsChanged(settings), at: 0) }
            return false
        }
        sync.startRound(at: point, heading: nil, now: now)
        holdBackgroundTime()
        return true
    }

    /// Nil while the state must be left alone. The next event tries again.
    private func readState() -> SavedState? {
        do throws(StorageError) {
            storageError = nil
            return try ports.storage.load() ?? SavedState()
        } catch {
            storageError = error
            guard case .damaged = error, (try? ports.storage.setAsideDamagedState()) != nil else { return nil }
            return SavedState(engine: EngineState(historyLostAt: ports.clock.now))
        }
    }

    private func step(_ event: Event) {
        let now = ports.clock.now
        if case .located(let fix) = event, fix.isValid { loadPlaces(round: fix.coordinate) }
        if event == .backgroundTimeExpired {
            sync?.cancel()
            (afterSync, errands) = (nil, [])
        }
        if let engine { willStep?(engine, library) }
        guard var effects = engine?.handle(event, at: now) else { return }
        // Saving comes first: a kill in between then costs one alert, where the other order would repeat it.
        if !save() {
            effects.removeAll { effect in
                if case .schedule(let key, _) = effect {
                    backlog.insert(.alertFailed(story: key.story), at: 0)
                    return true
                }
                guard case .decide(let decision) = effect, decision.needsShowing else { return false }
                backlog.insert(.alertFailed(story: decision.storyID), at: 0)
                return true
            }
        }
        // A round starts before the check ends, so that background time is held without a break.
        refreshPlaces(after: event, at: now)
        for effect in effects where isRunning { perform(effect) }
        if event == .backgroundTimeExpired { holdBackgroundTime() }
        observer?(Step(time: now, event: event, effects: effects))
    }

    private func refreshPlaces(after event: Event, at now: Date) {
        let position: Fix
        switch event {
        case .located(let fix) where fix == engine?.state.lastFix: position = fix
        // This is the only wake-up of a long walk far from any place, and is exact enough to name a tile.
        case .movedSignificantly(let fix) where fix.isValid && abs(now.since(fix.time)) < 60: position = fix
        default: return
        }
        let heading = position.speed ?? 0 > Self.ridingSpeed ? engine?.state.heading : nil
        sync?.refresh(at: position.coordinate, heading: heading, now: now)
        if appSettings.preferences.deals.wantsDeals, position.speed ?? 0 <= Self.ridingSpeed {
            sync?.refreshDeals(at: position.coordinate, now: now)
        }
        if sync?.isBusy == true { holdBackgroundTime() }
    }

    /// Returns whether the engine was given other places.
    @discardableResult
    private func loadPlaces(round point: Coordinate?) -> Bool {
        viewpoint = point
        guard let library = sync?.library(round: point) else { return false }
        self.library = library
        engine?.catalog = library.catalog
        return true
    }

    private func finishSync() {
        guard engine != nil else { return }
        let hasNewPlaces = loadPlaces(round: viewpoint)
        var news: [Event] = []
        if settings != engine?.settings { news.append(.settingsChanged(settings)) }
        // New places would otherwise start the receiver, which a push for a cached fix is there to avoid.
        if let event = afterSync ?? (hasNewPlaces ? .placesChanged : nil) { news.append(event) }
        afterSync = nil
        // Events that were held for this round are judged by what it brought.
        backlog.insert(contentsOf: news, at: 0)
        if !backlog.isEmpty { drain() }
        didSync()
        holdBackgroundTime()
    }

    private func holdBackgroundTime() {
        ports.background.setBackgroundTime(held: isChecking || sync?.isBusy == true || !errands.isEmpty)
    }

    private func save() -> Bool {
        guard let engine else { return false }
        do {
            try ports.storage.save(SavedState(engine: engine.state))
            if case .unavailable = storageError { storageError = nil }
            return true
        } catch {
            storageError = error
            return false
        }
    }

    private func perform(_ effect: Effect) {
        switch effect {
        case .watch(let region): ports.location.startMonitoring(region)
        case .unwatch(let id): ports.location.stopMonitoring(id)
        case .beginCheck:
            isChecking = true
            holdBackgroundTime()
            if ports.motion.hasMotion { ports.motion.setActivityUpdates(on: true) }
        case .endCheck:
            ports.location.cancelFix()
            ports.motion.setActivityUpdates(on: false)
            ports.clock.setTimer(nil)
            isChecking = false
            holdBackgroundTime()
        case .requestFix: ports.location.requestFix()
        case .recallActivities(let start):
            if ports.motion.hasMotion {
                ports.motion.recallActivities(since: start)
            } else {
                receive(.activitiesRecalled([]))
            }
        case .setTimer(let time): ports.clock.setTimer(time)
        case .decide(let decision) where decision.needsShowing:
            if let alert = library.alert(for: decision.key, isSilent: decision.isSilent) {
                ports.notifications.post(alert)
            }
        case .schedule(let key, let time):
            if let alert = library.alert(for: key) { ports.notifications.schedule(alert, at: time) }
        case .unschedule(let story): ports.notifications.unschedule(story: story)
        case .decide, .arrive, .leave, .report: break
        }
    }
}
