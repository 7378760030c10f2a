import Foundation
import HereaboutsKit
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// The simulated phone, as `Hereabouts` needs it. Its files are real, in a folder that goes when it does.
@MainActor
final class SimulatedPlatform: Platform, Notifier, @preconcurrency NetworkPort {
    /// The process never dies, so that a test can hold on to its instance.
    private final class App: PhoneApp {
        var deliver: (Event) -> Void = { _ in }

        func start() {}
        func receive(_ event: Event) { deliver(event) }
    }

    let phone: SimulatedPhone
    let notebook: NotebookFile
    var keep: (Hereabouts?) -> Void = { _ in }
    weak var installed: Hereabouts?
    private(set) var notifications: [(time: Date, story: Story)] = []
    /// Those that have not been taken back.
    private(set) var delivered: [Story] = []
    private(set) var pushResults: [PushResult] = []
    var deviceToken = Data((0..<32).map { _ in .random(in: 0...255) })
    var permissions = Dictionary(uniqueKeysWithValues: Permission.allCases.map { ($0, Authorization.granted) }) {
        didSet { followPermissions() }
    }

    private let root = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-phone-\(UUID())")
    private weak var owner: Hereabouts?
    private var isRunning = false
    /// Requests that were made between runs.
    private var unanswered: [() -> Void] = []

    init(trace: Trace, profile: PhoneProfile, seed: UInt64) {
        let app = App()
        phone = SimulatedPhone(trace: trace, profile: profile, seed: seed) { _ in app }
        notebook = NotebookFile(in: root.appendingPathComponent("kept"))
        app.deliver = { [weak self] in self?.owner?.receive($0) }
        phone.network = { Downloader.shared.reply(to: $0) }
    }

    deinit { try? FileManager.default.removeItem(at: root) }

    var location: any LocationPort { phone }
    var motion: any MotionPort { phone }
    var clock: any ClockPort { phone }
    var background: any BackgroundPort { phone }
    var network: any NetworkPort { self }
    var notifier: any Notifier { self }
    var folder: URL { root.appendingPathComponent("kept") }
    var cacheFolder: URL { root.appendingPathComponent("cache") }
    var isActive: Bool { phone.foregroundUntil != nil }
    var mayNotify: Bool { phone.mayNotify }

    func run(seconds: TimeInterval?) {
        // A test that never awaits gives their tasks no turn.
        answer()
        isRunning = true
        phone.run(until: seconds.map { phone.now + min(max($0, 0), 1e9) })
        isRunning = false
    }

    func connect(_ owner: Hereabouts) {
        self.owner?.stop()
        if !phone.isAppAwake { phone.wake(with: .woken) }
        self.owner = owner
        keep(owner)
    }

    func disconnect(_ owner: Hereabouts) {
        let running = self.owner
        self.owner = nil
        if running !== owner { running?.stop() }
        keep(nil)
    }

    func getReady() -> Bool { true }
    func releaseRegions() {}
    func authorization(for permission: Permission) -> Authorization { permissions[permission] ?? .notAsked }

    func request(_ permission: Permission) {
        if authorization(for: permission) == .notAsked { permissions[permission] = .granted }
    }

    func locate() -> Fix? {
        Fix(time: phone.now, coordinate: phone.trace.coordinate(at: phone.now), accuracyMeters: 10)
    }

    func activities() -> AsyncStream<MotionActivity> {
        AsyncStream { stream in
            if phone.hasMotion, let current = phone.activities.last(where: { $0.start <= phone.now }) {
                stream.yield(current)
            }
            stream.finish()
        }
    }

    func problems() -> [Problem] { [] }

    /// Between runs no simulated time passes, so a reply that waited for it would never come.
    func get(_ download: Download, completion: @escaping (Download.Reply?) -> Void) {
        if isRunning {
            phone.get(download, completion: completion)
        } else {
            unanswered.append { [phone] in completion(phone.network(download)) }
            Task { answer() }
        }
    }

    private func answer() {
        while !unanswered.isEmpty { unanswered.removeFirst()() }
    }

    func post(_ story: Story, isSilent: Bool, afterSeconds: TimeInterval, failed: @escaping @MainActor () -> Void) {
        guard mayNotify else { return failed() }
        notifications.append((phone.now, story))
        delivered.append(story)
    }

    func schedule(_ story: Story, at time: Date, failed: @escaping @MainActor () -> Void) {
        phone.scheduled[story.id] = (time, { [weak self] in self?.post(story, isSilent: false, afterSeconds: 0) {} })
    }

    func remove(_ storyIDs: [String], isPendingOnly: Bool) {
        storyIDs.forEach(phone.unschedule)
        if !isPendingOnly { delivered.removeAll { storyIDs.contains($0.id) } }
    }

    func after(_ seconds: TimeInterval, _ work: @escaping @MainActor () -> Void) -> () -> Void {
        let id = UUID()
        phone.process?.deadlines[id] = (phone.second + Int(seconds), { work() })
        return { [weak phone] in phone?.process?.deadlines[id] = nil }
    }

    func registerForPushes() { owner?.setDeviceToken(deviceToken) }

    /// A visible push is shown at once, and is assumed never to be lost. Its waking the app is as chancy as a silent one's.
    func receive(push payload: JSONValue) {
        if case .alert(let story, _)? = try? DealPush(payload: payload).content {
            post(story, isSilent: false, afterSeconds: 0) {}
        }
        phone.sendSilentPush { [weak self] in _ = self?.installed?.handlePush(payload) { self?.pushResults.append($0) }
        }
    }

    func pendingTriggers(then finish: @escaping @MainActor (Set<String>) -> Void) { finish([]) }
    func addTrigger(for story: Story, failed: @escaping @MainActor () -> Void) { failed() }
    func removeTriggers(of storyIDs: [String]) {}

    func removeAll() {
        notifications = []
        delivered = []
    }

    private func followPermissions() {
        let isGranted = { [permissions] (permission: Permission) in permissions[permission] == .granted }
        phone.locationAccess = !isGranted(.location) ? .denied : isGranted(.backgroundLocation) ? .always : .whenInUse
        (phone.hasMotion, phone.mayNotify) = (isGranted(.motion), isGranted(.notifications))
        if phone.isAppAwake { owner?.reconsider() }
    }
}
