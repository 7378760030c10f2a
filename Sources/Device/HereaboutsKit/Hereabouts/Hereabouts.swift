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
/// Hereabouts touches only regions and notifications whose identifiers start with `hereabouts.`.
@MainActor
public final class Hereabouts {
    // This file has the stored properties, and starting and stopping. Each feature is an extension in its own folder,
    // and `Hereabouts+Runtime.swift` connects the features to the engine's runtime.

    /// How many decisions wait for a slow reader of ``decisions``, before the oldest are dropped.
    private static let decisionBufferSize = 1000

    /// The configuration that this instance was made with.
    public let configuration: Configuration

    /// Called with the story when the reader taps its alert. A tap that comes before this is set waits for it.
    ///
    /// The story has only the place that the reader was at, and that place's own title, blurb and image.
    public var onOpen: (@MainActor (Story) -> Void)? {
        didSet { openTappedStory() }
    }

    /// Called in place of a notification while the app is in front, so that it can show the story in its own way.
    /// Without this handler, the reader gets a banner.
    public var onForegroundAlert: (@MainActor (Story) -> Void)? {
        didSet { conditionsMayHaveChanged() }
    }

    /// Whether ``start()`` has been called, and ``stop()`` has not since.
    public private(set) var isStarted = false

    /// The phone: iOS, or a simulated one.
    let platform: any Platform
    /// The reader's preferences, saved stories and history, on the disk.
    let notebook: NotebookFile
    let decisionBroadcast = Broadcast<Decision>(bufferSize: decisionBufferSize)
    /// A change carries no value, so one that is waiting stands for any number.
    let changeBroadcast = Broadcast<Void>(bufferSize: 1)

    /// A story whose alert was tapped before ``onOpen`` was set.
    var tappedStory: Story?
    /// Keeps `notificationDelegate` alive, since the notification centre holds its delegate weakly.
    var retainedNotificationDelegate: AnyObject?
    /// One handler for each push that has not been answered yet.
    var pushHandlers: [PushHandler] = []
    /// Whether the regions have been removed since the engine last ran, so that an opt-out removes them only once.
    var hasReleasedRegions = false

    // These are lazy because they refer back to this instance. The session also reads the app's places when it is made.
    private(set) lazy var session = makeSession()
    private(set) lazy var recorder = Recorder(file: platform.folder.appendingPathComponent("recording.jsonl"))
    private(set) lazy var systemTriggers = SystemTriggers(
        notifier: platform.notifier, notebook: notebook, delegate: self)
    private(set) lazy var usageReporter = UsageReporter(
        configuration: configuration, notebook: notebook, clock: platform.clock, network: platform.network,
        isStarted: { [weak self] in self?.isStarted ?? false })
    private(set) lazy var backgroundWork = BackgroundWork(platform: platform) { [weak self] in self?.runtime }
    private(set) lazy var registrar = InstallRegistrar(
        serverURL: configuration.places.serverURL, notebook: notebook,
        deletions: PendingDeletions(in: platform.folder.readerFolder, work: backgroundWork), work: backgroundWork,
        delegate: self)

    package init(_ configuration: Configuration, on platform: any Platform) {
        self.configuration = configuration
        self.platform = platform
        self.notebook = platform.notebook
        // This cannot wait for `start()`, since an app that has called `erase()` may never start again.
        registrar.sendPendingDeletions()
    }

    /// What becomes of each nearby story from now on, and why. Every sequence that you take gets every decision.
    ///
    /// ```swift
    /// for await decision in hereabouts.decisions { print(decision.storyID, decision.explanation) }
    /// ```
    public var decisions: AsyncStream<Decision> { decisionBroadcast.makeStream() }

    /// Begins watching for places. Call it at every launch, whatever caused the launch. It never prompts the reader.
    ///
    /// A started instance is kept alive. Only one runs at a time, so starting another stops this one.
    public func start() {
        guard !isStarted else { return }
        platform.connect(self)
        isStarted = true
        runEngineUnlessOptedOut()
    }

    /// Removes the SDK's regions and stops waking the app. What was told, saved and muted is remembered.
    ///
    /// For a switch that the reader controls, use `wantsAlerts` in ``preferences``, which holds across launches.
    public func stop() {
        isStarted = false
        stopEngine()
        platform.disconnect(self)
        for handler in pushHandlers {
            handler.finish(.noData)
        }
    }

    /// Stops, takes back the SDK's notifications, and deletes everything that it has stored, the reader's preferences
    /// too.
    ///
    /// Two things are kept. A reader who has turned alerts off stays opted out. And the server is asked to delete the
    /// install, at each launch and wake-up, until it confirms that it has.
    ///
    /// - Throws: A ``Problem`` if a file could not be read or deleted. Call it again later.
    public func erase() throws {
        stop()
        platform.notifier.removeAll()
        session = makeSession()
        tappedStory = nil
        defer { notifyOfChange() }
        do {
            // The cache and the engine's state go first. On a full phone, that makes room to queue the install's
            // deletion.
            try FileManager.default.removeIfPresent(platform.cacheFolder)
            try notebook.deleteOtherFilesInFolder()
            try notebook.requireReadable()
            try registrar.deleteInstall()
            try notebook.erase()
        } catch let error as StorageError {
            throw Problem.storage(error)
        } catch {
            throw Problem.storage(.unavailable(error.localizedDescription))
        }
    }

    /// Makes ``changes`` yield, so that views read their values again.
    func notifyOfChange() {
        changeBroadcast.send(())
    }
}
