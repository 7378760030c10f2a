import Foundation
import HereaboutsModel
import HereaboutsStorage

/// Tells the reader about stories at the places that they concern.
///
/// Make one and start it at every launch, before any view exists, since iOS launches the app in the background when the
/// reader reaches a place. It asks for no permission until you call ``request(_:)``.
///
/// ```swift
/// let hereabouts = Hereabouts(places: .bundled("places.geojson"))
/// hereabouts.onOpen = { story in print(story.title) }
/// hereabouts.start()
/// ```
///
/// It touches only regions and notifications whose identifiers start with `hereabouts.`.
@MainActor
public final class Hereabouts {
    /// What it was made with.
    public let configuration: Configuration

    /// Called with the story when the reader taps its alert. A tap that comes before this is set waits for it.
    ///
    /// The story has only the place that the reader was at, and that place's own title, blurb and image.
    public var onOpen: (@MainActor (Story) -> Void)? {
        didSet { openWaitingStory() }
    }

    /// Called in place of a notification while the app is in front, so that it can show the story in its own way.
    /// Without it, the reader gets a banner.
    public var onForegroundAlert: (@MainActor (Story) -> Void)? {
        didSet { reconsider() }
    }

    /// Whether ``start()`` has been called, and ``stop()`` has not since.
    public private(set) var isStarted = false

    let platform: any Platform
    let notebook: NotebookFile
    let decisionStreams = Broadcast<Decision>(keeping: 1000)
    let changeStreams = Broadcast<Void>(keeping: 1)
    var waitingStory: Story?
    var keptDelegate: AnyObject?
    private(set) lazy var recorder = Recorder(file: platform.folder.appendingPathComponent("recording.jsonl"))
    private(set) lazy var triggers = SystemTriggers(owner: self)
    private(set) lazy var registrar = Registrar(owner: self)
    var pushes: [PushHandling] = []
    private(set) lazy var session = makeSession()
    private var hasReleasedRegions = false

    package init(_ configuration: Configuration, on platform: any Platform) {
        (self.configuration, self.platform) = (configuration, platform)
        notebook = platform.notebook
        // An app that has erased may never start again.
        registrar.retryDeletions()
    }

    /// Begins watching for places. Call it at every launch, whatever caused the launch. It never prompts the reader.
    ///
    /// A started instance is kept alive. Only one runs at a time, so starting another stops this one.
    public func start() {
        guard !isStarted else { return }
        platform.connect(self)
        isStarted = true
        followReader()
    }

    /// Removes its regions and stops waking the app. What was told, saved and muted is remembered.
    ///
    /// For a switch that the reader controls, use `wantsAlerts` in ``preferences``, which holds across launches.
    public func stop() {
        isStarted = false
        releaseRegions()
        platform.disconnect(self)
        for push in pushes { push.finish(.noData, self) }
    }

    /// Stops, takes back its notifications, and deletes everything that it has stored, the reader's preferences too.
    ///
    /// Two things are kept. A reader who has turned alerts off stays opted out. And the server is asked to delete the
    /// install, at each launch and wake-up, until it confirms that it has.
    ///
    /// - Throws: A ``Problem`` if a file could not be read or deleted. Call it again later.
    public func erase() throws {
        stop()
        platform.notifier.removeAll()
        session = makeSession()
        waitingStory = nil
        defer { changeStreams.send(()) }
        do {
            // These go first, since on a full phone that makes room to note the install's deletion.
            try FileManager.default.removeIfPresent(platform.cacheFolder)
            try notebook.deleteOtherFilesInFolder()
            try notebook.requireReadable()
            try registrar.deleteInstall()
            try notebook.erase()
        } catch {
            throw Problem.storage(error as? StorageError ?? .unavailable(error.localizedDescription))
        }
    }

    /// What becomes of each nearby story from now on, and why. Every sequence that you take gets every decision.
    ///
    /// ```swift
    /// for await decision in hereabouts.decisions { print(decision.storyID, decision.explanation) }
    /// ```
    public var decisions: AsyncStream<Decision> { decisionStreams.stream() }

    /// The way in for everything that happens on the phone.
    package func receive(_ event: Event) {
        guard isStarted else { return }
        followReader()
        if session.runtime.isRunning { session.runtime.receive(event) }
        followDeals()
    }

    /// Told that a permission may have changed, or that the platform has become ready.
    package func reconsider() {
        guard isStarted else { return }
        followReader()
        session.runtime.reconsider()
        followDeals()
        triggers.update()
        changeStreams.send(())
    }

    var settings: Settings {
        var settings = Settings(
            policy: configuration.policy, preferences: preferences, regionBudget: configuration.regionBudget)
        if configuration.deals == nil { settings.preferences.deals = DealConsent() }
        settings.policy.dailyPushes =
            settings.preferences.deals.allowsVisiblePushes ? min(configuration.deals?.dailyPushes ?? 0, 24) : 0
        return settings
    }

    /// Runs the engine unless the reader has opted out, which cannot be known before the first unlock.
    func followReader() {
        guard isStarted else { return }
        guard preferences.wantsAlerts else { return hasReleasedRegions ? () : releaseRegions() }
        guard !session.runtime.isRunning else { return }
        hasReleasedRegions = false
        session.runtime.start()
        if platform.isActive { session.runtime.receive(.foregrounded) }
    }

    private func releaseRegions() {
        hasReleasedRegions = true
        session.runtime.stop()
        platform.releaseRegions()
        triggers.update()
        changeStreams.send(())
    }

    private func makeSession() -> Session {
        let session = Session(configuration, on: platform, notifications: Announcer(owner: self))
        session.runtime.prepare = { [weak self] in
            // The monitor may not be opened until files can be read.
            guard let self, notebook.isOpen, preferences.wantsAlerts, platform.getReady() else { return nil }
            recorder.needsContext = true
            return settings
        }
        session.runtime.reservedSlots = { [weak self] in self?.triggers.slots ?? 0 }
        session.runtime.willStep = { [weak self] engine, library in
            if self?.isRecording == true { self?.recorder.prepare(engine, library) }
        }
        session.sync?.didReachHost = { [weak self] in
            self?.reportCounts()
            self?.reportDealEvents()
        }
        session.runtime.didSync = { [weak self] in
            self?.followCorrections()
            self?.followDeals()
        }
        session.runtime.observer = { [weak self] in self?.observe($0) }
        return session
    }

    private func observe(_ step: Step) {
        // The app may have stopped or erased from inside this step.
        guard isStarted else { return }
        if isRecording { recorder.write(step) }
        let decisions = step.effects.compactMap { if case .decide(let decision) = $0 { decision } else { nil } }
        if !decisions.isEmpty { notebook.edit { $0.note(decisions) } }
        decisions.forEach(decisionStreams.send)
        observeDeals(step, decisions)
        if case .launched = step.event { passOnMarkedStories() }
        switch step.event {
        case .launched, .foregrounded, .backgrounded, .conditionsChanged, .settingsChanged: triggers.update()
        default: if step.effects.contains(.endCheck), triggers.slots > 0 { triggers.update() }
        }
        changeStreams.send(())
    }
}
