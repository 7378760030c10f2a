import CoreLocation
import CoreMotion
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import UIKit

/// iOS, played by the simulated phone through the stand-in frameworks, with the shipping SDK as its app.
///
/// The phone runs on a thread of its own. It hands each event to the main queue, and waits until all that follows from
/// it has settled, so simulated time stands still while real queues and tasks do their work.
@MainActor
final class FakeSystem: ApplicationDaemon {
    private final class Process: PhoneApp, @unchecked Sendable {
        unowned let system: FakeSystem

        init(_ system: FakeSystem) {
            self.system = system
        }

        func start() { system.step { [system] in system.launch() } }
        func receive(_ event: Event) { system.step { [system] in system.deliver(event) } }
    }

    var configuration: Hereabouts.Configuration
    /// What the app does at launch, before it starts the SDK.
    var setUp: (Hereabouts) -> Void = { _ in }
    /// Delivered in the same turn as the next launch, before anything can be ready.
    var launchEvents: [Event] = []
    var info: [String: Any] = Dictionary(
        uniqueKeysWithValues: ["NSLocationWhenInUse", "NSLocationAlwaysAndWhenInUse", "NSMotion"].map {
            ($0 + "UsageDescription", "Why.")
        })
    var distort: (Fix) -> Fix = { $0 }
    /// Nil never answers.
    var network: (Download) -> Download.Reply?? = { _ in .some(nil) }
    var refusesBackgroundTime = false
    var state = UIApplication.State.background
    var refreshStatus = UIBackgroundRefreshStatus.available
    var isInLowPowerMode = false

    let scratch: Scratch
    nonisolated let notifications = FakeNotifications()
    private(set) lazy var location = FakeLocation(self)
    private(set) lazy var motion = FakeMotion(self)
    private(set) lazy var phone = makePhone(self)
    private(set) weak var app: Hereabouts?
    private(set) var host: AppHost?
    private(set) var downloads: [URL] = []
    private(set) var tasks: [UIBackgroundTaskIdentifier: @MainActor () -> Void] = [:]

    private let makePhone: (FakeSystem) -> SimulatedPhone
    private var timers: [Int: (time: Date, work: @MainActor () -> Void)] = [:]
    private var brokenRules: [String] = []
    private var serial = 0
    private var callsInFlight = 0
    private var isLaunching = false
    private var hasOpened = false

    init(
        _ places: PlaceSource, on trace: Trace, activities: [MotionActivity]? = nil, profile: PhoneProfile = .ideal,
        seed: UInt64 = 1
    ) throws {
        (configuration, scratch) = (Hereabouts.Configuration(places: places), try Scratch())
        configuration.policy = .unlimited
        makePhone = { system in
            SimulatedPhone(trace: trace, activities: activities, profile: profile, seed: seed) { [unowned system] _ in
                Process(system)
            }
        }
        notifications.now = { [phone] in phone.now }
        (locationDaemon, monitorDaemon, motionDaemon) = (location, location, motion)
        (notificationDaemon, applicationDaemon) = (notifications, self)
        UNUserNotificationCenter.current().delegate = nil
    }

    isolated deinit {
        host?.running = nil
        location.endProcess()
    }

    convenience init(_ stories: [Story], _ outing: Outing) throws { try self.init(.stories(stories), on: outing.trace) }

    /// The ids of the stories that the reader was shown.
    var alerts: [String] { notifications.shown.map { String($0.request.identifier.split(separator: ".")[2]) } }
    var sdk: Hereabouts { get throws { try unwrap(app) } }

    /// Opens the app if this is the start, and runs to some seconds from the start, or to the end.
    func run(to seconds: TimeInterval? = nil) async {
        let isStart = !hasOpened
        hasOpened = true
        await drive { phone in
            if isStart { phone.open() }
            phone.run(until: seconds.map { phone.start + $0 })
        }
        notifications.fireWhatIsDue()
    }

    /// Does something to the phone, from the phone's own thread, and waits for the app to settle.
    func drive(_ work: @escaping @Sendable (SimulatedPhone) -> Void = { _ in }) async {
        nonisolated(unsafe) let phone = phone
        await withCheckedContinuation { done in
            Thread.detachNewThread { [self] in
                step {}
                work(phone)
                done.resume()
            }
        }
        while let rule = brokenRules.popLast() { fail("iOS would not stand for \(rule)") }
    }

    /// Lets simulated seconds pass until the app's own call has returned.
    func waiting<Value: Sendable>(for call: @escaping @MainActor (Hereabouts) async throws -> Value) async throws
        -> Value
    {
        var result: Result<Value, any Error>?
        let app = try sdk
        Task { do { result = .success(try await call(app)) } catch { result = .failure(error) } }
        for _ in 0..<600 where result == nil { await drive { $0.run(until: $0.now + 1) } }
        return try unwrap(result).get()
    }

    /// The reader acts on a notification, and the centre tells its delegate away from the main queue.
    func respond(_ action: String = UNNotificationDefaultActionIdentifier, to request: UNNotificationRequest) async {
        await drive { if !$0.isAppAwake { $0.wake(with: .woken) } }
        nonisolated(unsafe) let response = UNNotificationResponse(
            notification: UNNotification(request: request), actionIdentifier: action)
        await withCheckedContinuation { done in
            UNUserNotificationCenter.queue.async {
                let center = UNUserNotificationCenter.current()
                guard let delegate = center.delegate else { return done.resume() }
                delegate.userNotificationCenter(center, didReceive: response) { done.resume() }
            }
        }
        await drive()
    }

    func require(_ isKept: Bool, _ rule: String) {
        if !isKept { brokenRules.append(rule) }
    }

    func later(on queue: OperationQueue = .main, _ work: @escaping () -> Void) {
        nonisolated(unsafe) let work = work
        callsInFlight += 1
        queue.addOperation {
            work()
            DispatchQueue.main.async { self.callsInFlight -= 1 }
        }
    }

    /// A prompt takes the screen, and gives it back.
    func interrupt(_ during: () -> Void) {
        post(UIApplication.willResignActiveNotification)
        during()
        post(UIApplication.didBecomeActiveNotification)
    }

    func registerForPushes() { later { [self] in app?.setDeviceToken(Data(repeating: 0xAB, count: 32)) } }

    func noteUse() { require(!isLaunching, "the application being used before it exists") }

    func beginTask(expiring handler: (@MainActor @Sendable () -> Void)?) -> UIBackgroundTaskIdentifier {
        guard !refusesBackgroundTime else { return .invalid }
        serial += 1
        tasks[UIBackgroundTaskIdentifier(rawValue: serial)] = handler ?? {}
        phone.setBackgroundTime(held: true)
        return UIBackgroundTaskIdentifier(rawValue: serial)
    }

    func endTask(_ identifier: UIBackgroundTaskIdentifier) {
        require(tasks.removeValue(forKey: identifier) != nil, "a task ended twice")
        phone.setBackgroundTime(held: !tasks.isEmpty)
    }

    private func launch() {
        // What the last process left behind goes now, since the phone does not say when it kills one.
        host?.running = nil
        (tasks, timers, state, isLaunching) = ([:], [:], .background, true)
        location.endProcess()
        motion.endProcess()
        let host = makeHost()
        let app = Hereabouts(configuration, in: host)
        require(self.app == nil, "an instance that outlives its process")
        (self.app, self.host) = (app, host)
        setUp(app)
        app.start()
        launchEvents.forEach(deliver)
        (launchEvents, isLaunching) = ([], false)
    }

    private func makeHost() -> AppHost {
        let host = AppHost()
        (host.folder, host.cacheFolder) = (scratch["kept"], scratch["cache"])
        (host.info, host.now, host.timeZone) = (
            { [unowned self] in info[$0] }, { [phone] in phone.now }, { [phone] in phone.timeZone }
        )
        host.schedule = { [unowned self] time, work in
            serial += 1
            setTimer(serial, (time, work))
            return { [unowned self, serial] in setTimer(serial, nil) }
        }
        host.download = { [unowned self] download, finish in
            downloads.append(download.url)
            guard let reply = network(download) else { return }
            phone.request { @Sendable [unowned self] in
                finish(reply)
                step {}
            }
        }
        return host
    }

    private func setTimer(_ id: Int, _ timer: (time: Date, work: @MainActor () -> Void)?) {
        timers[id] = timer
        phone.setTimer(timers.values.map(\.time).min())
    }

    private func deliver(_ event: Event) {
        notifications.fireWhatIsDue()
        switch event {
        case .foregrounded:
            state = .active
            post(UIApplication.didBecomeActiveNotification)
        case .backgrounded:
            state = .background
            post(UIApplication.didEnterBackgroundNotification)
        case .woken: post(UIApplication.protectedDataDidBecomeAvailableNotification)
        case .backgroundTimeExpired:
            for expire in tasks.values { expire() }
            require(tasks.isEmpty, "a task that outlasts its time")
        case .timerFired:
            for id in timers.keys.sorted() {
                guard let timer = timers[id], timer.time <= phone.now + 0.001 else { continue }
                setTimer(id, nil)
                timer.work()
            }
            setTimer(0, nil)
        default:
            location.deliver(event)
            motion.deliver(event)
        }
    }

    private func post(_ name: Notification.Name) { NotificationCenter.default.post(name: name, object: nil) }

    private nonisolated func step(_ work: @escaping @MainActor () -> Void) {
        DispatchQueue.main.sync(execute: work)
        var (quietRounds, calls) = (0, -1)
        while quietRounds < 3 {
            UNUserNotificationCenter.queue.sync {}
            let isQuiet = DispatchQueue.main.sync {
                callsInFlight == 0 && location.isSettled && host?.isSettled != false
            }
            let count = notifications.callCount.load(ordering: .relaxed)
            (quietRounds, calls) = (isQuiet && count == calls ? quietRounds + 1 : 0, count)
        }
    }
}

extension SimulatedPhone {
    /// Runs a launch again from nothing, as a region does after the system has ended the app.
    func relaunch() {
        kill()
        wake(with: .woken)
    }
}
