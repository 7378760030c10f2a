import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

/// An app's process on a simulated phone. A kill releases it, and a launch makes another.
package protocol PhoneApp: AnyObject {
    func start()
    func receive(_ event: Event)
}

extension Runtime: PhoneApp {}

/// An iPhone carried along a trace, one second at a time.
///
/// The app sees only what a phone would tell it, and runs only when a phone would let it: a suspended app gets no
/// timers, fixes or motion. The same seed gives the same run.
///
/// ```swift
/// let phone = SimulatedPhone(trace: trace, profile: .typical, seed: 1) { Runtime(library: library, ports: $0.ports) }
/// phone.open()
/// phone.run()
/// print(phone.alerts, phone.usage)
/// ```
package final class SimulatedPhone {
    /// What the process has asked for. All of it dies with the process.
    struct Process {
        var app: any PhoneApp
        var isAwake = false
        var wokeAt = 0
        /// The second at which the app is suspended if it holds no background time.
        var allowedUntil = 0
        var wasWokenBySignificantChange = false
        var holdsBackgroundTime = false
        var isUpdating = false
        /// Location updates were started at a moment that lets them keep the app awake.
        var updatesPersist = false
        var timer: Int?
        var listensToMotion = false
        var lastActivity: Int?
        var replies: [(due: Int, deliver: () -> Void)] = []
        /// Timers that do not keep the app awake.
        var deadlines: [UUID: (due: Int, work: () -> Void)] = [:]
    }

    package let profile: PhoneProfile
    package let storage = SimulatedStorage()
    package let cache = SimulatedCache()
    /// Answers the app's downloads. Nil plays being offline.
    package var network: (Download) -> Download.Reply? = { _ in nil }
    package internal(set) var downloads: [(time: Date, download: Download)] = []
    package internal(set) var usage = Usage()
    package internal(set) var alerts: [(time: Date, alert: Alert)] = []
    /// Every region that the app has held, and when.
    package internal(set) var regionLog: [(region: Region, from: Date, to: Date?)] = []
    /// Notifications that the system discarded because 64 were pending.
    package internal(set) var discardedAlerts = 0

    // The phone's settings, which a test may change at any time.
    package var locationAccess = Conditions.LocationAccess.always
    package var isLocationPrecise = true
    package var hasMotion = true
    package var mayNotify = true
    package var timeZone = TimeZone.gmt
    package var isInLowPowerMode = false {
        didSet { monitor.delayFactor = isInLowPowerMode ? profile.lowPowerDelayFactor : 1 }
    }
    /// Regions that the rest of the app holds.
    package var hostRegionIDs: [Region.ID]
    /// The chance that the system kills the process after any one event.
    package var killRate = 0.0
    /// Asked after each event, with how many there have been.
    package var killsAfter: (Int) -> Bool = { _ in false }
    package private(set) var deliveries = 0
    /// What the system will show with no help from the app, by story.
    var scheduled: [String: (time: Date, show: () -> Void)] = [:]

    let trace: Trace
    let activities: [MotionActivity]
    var second = 0
    var stretch: Trace.Stretch
    var process: Process?
    package var monitor: RegionMonitor
    var significantChanges: SignificantChanges
    var receiver: Receiver
    var reportsSignificantChanges = false
    var reportsVisits = false
    var foregroundUntil: Int?
    var lastRequest: Int?
    var pendingAlerts = 0
    /// For the app's own randomness.
    var appDice: Dice
    var regionLogPositions: [Region.ID: Int] = [:]

    private let launch: (SimulatedPhone) -> any PhoneApp
    private var visits: VisitDetector
    private var pushes: PushService
    private var killDice: Dice
    private var isForceQuit = false
    private var handlePush: (() -> Void)?

    /// - Parameters:
    ///   - activities: What Core Motion reported, in order. Without it, readings are modelled from the trace's modes.
    ///   - launch: Makes the app, each time that its process starts.
    package init(
        trace: Trace, activities: [MotionActivity]? = nil, profile: PhoneProfile, seed: UInt64,
        launch: @escaping (SimulatedPhone) -> any PhoneApp
    ) {
        // The start is mixed in, so that the traces of one run do not all share the same errors.
        var dice = Dice(seed: Dice(seed: seed).firstValue ^ trace.start.timeIntervalSince1970.bitPattern)
        (self.trace, self.profile, self.launch) = (trace, profile, launch)
        stretch = trace.stretch(at: trace.start)
        monitor = RegionMonitor(profile: profile, at: stretch.position(at: trace.start), dice: dice.split())
        significantChanges = SignificantChanges(profile: profile, dice: dice.split())
        receiver = Receiver(profile: profile, dice: dice.split())
        visits = VisitDetector(dice: dice.split())
        pushes = PushService(profile: profile, dice: dice.split())
        killDice = dice.split()
        self.activities = activities ?? ActivityModel.activities(along: trace, profile: profile, dice: dice.split())
        appDice = dice.split()
        hostRegionIDs = (0..<Region.systemLimit - profile.freeRegions).map { "host.\($0)" }
        _ = significantChanges.advance(to: 0, truth: stretch.position(at: trace.start), time: trace.start)
    }

    package var start: Date { trace.start }
    package var now: Date { trace.start + Double(second) }
    package var isAppAwake: Bool { process?.isAwake ?? false }
    package var isReceiverOn: Bool { receiver.isOn }

    /// The reader opens the app, and looks at it for a while.
    package func open(forSeconds seconds: Int = 30) {
        (isForceQuit, foregroundUntil) = (false, second + seconds)
        wake(with: .foregrounded)
    }

    /// The system ends the process without warning. Regions stay, and relaunch it.
    package func kill() {
        (process, foregroundUntil) = (nil, nil)
        receiver.stop()
    }

    /// The reader swipes the app away.
    package func forceQuit() {
        kill()
        pushes.discard()
        isForceQuit = true
    }

    /// Nothing reaches the app from now until ``unlock()``.
    package func restart() {
        kill()
        storage.isLocked = true
    }

    package func unlock() {
        storage.isLocked = false
        if isAppAwake { deliver(.woken) }
    }

    /// - Parameter handle: Runs once the push has woken the app. Without it the app is only told that it was woken.
    package func sendSilentPush(handledBy handle: (() -> Void)? = nil) {
        if !isForceQuit, pushes.send(at: second) { handlePush = handle }
    }

    /// Hands the app an event as the system would, launching it if need be.
    package func wake(with event: Event?, forSeconds seconds: Int? = nil) {
        let isLaunch = process == nil
        if !isAppAwake {
            usage.wakeups += 1
            usage.launches += isLaunch ? 1 : 0
            var process = process ?? Process(app: launch(self))
            // Time that an earlier wake-up left unused is gone.
            (process.isAwake, process.wokeAt, process.allowedUntil) = (true, second, second)
            process.wasWokenBySignificantChange = false
            self.process = process
        }
        let allowedUntil = max(process?.allowedUntil ?? 0, second + (seconds ?? profile.awakeSeconds))
        process?.allowedUntil = allowedUntil
        if case .movedSignificantly = event { process?.wasWokenBySignificantChange = true }
        if isLaunch { process?.app.start() }
        event.map(deliver)
    }

    /// Runs to a time, or to the end of the trace.
    package func run(until end: Date? = nil) {
        let last = Int((end ?? trace.end).since(trace.start))
        while second < last {
            if isAppAwake { runApp() }
            second += 1
            pendingAlerts = 0
            senseWorld()
        }
    }

    private func senseWorld() {
        let now = now
        if now >= stretch.end, stretch.end < trace.end { stretch = trace.stretch(at: now) }
        let truth = stretch.position(at: now)
        var events = monitor.advance(to: second, truth: truth)
        if !isLocationPrecise { events = [] }
        if let fix = significantChanges.advance(to: second, truth: truth, time: now), reportsSignificantChanges {
            events.append(.movedSignificantly(blurred(fix)))
        }
        if let visit = visits.advance(to: second, truth: truth), reportsVisits { events.append(visit) }
        for (story, alert) in scheduled where alert.time <= now {
            scheduled[story] = nil
            alert.show()
        }
        guard !storage.isLocked else { return }
        if pushes.advance(to: second) {
            wake(with: handlePush == nil ? .woken : nil, forSeconds: PhoneProfile.pushHandlingSeconds)
            handlePush?()
        }
        guard !events.isEmpty, mayLocate, !isForceQuit || profile.relaunchesAfterForceQuit else { return }
        for event in events { wake(with: event) }
    }

    var mayLocate: Bool { locationAccess == .always || locationAccess == .whenInUse && foregroundUntil != nil }

    /// With Precise Location off, a position is the middle of an area some 5 km across.
    func blurred(_ fix: Fix) -> Fix {
        guard !isLocationPrecise else { return fix }
        let snap = { (degrees: Double) in (degrees * 20).rounded() / 20 }
        let area = Coordinate(latitude: snap(fix.coordinate.latitude), longitude: snap(fix.coordinate.longitude))
        return Fix(time: fix.time, coordinate: area, accuracyMeters: 3000)
    }

    /// Gives the awake app what is due, and then charges it for another second or suspends it.
    private func runApp() {
        if let until = foregroundUntil, second >= until {
            foregroundUntil = nil
            process?.wokeAt = second
            process?.allowedUntil = second + profile.awakeSeconds
            deliver(.backgrounded)
        }
        while deliverNext() {}
        guard let process else { return }
        let isBusy =
            process.holdsBackgroundTime || process.isUpdating || process.timer != nil || receiver.isOn
            || !process.replies.isEmpty
        let limit = max(
            process.allowedUntil, process.holdsBackgroundTime ? process.wokeAt + profile.awakeSecondsWithTask : 0)
        if isBusy, foregroundUntil != nil || process.updatesPersist || second < limit {
            usage.awakeSeconds += 1
            usage.gpsSeconds += receiver.isOn ? 1 : 0
        } else if foregroundUntil == nil {
            suspend()
        }
    }

    private func suspend() {
        if process?.holdsBackgroundTime == true { deliver(.backgroundTimeExpired) }
        // iOS kills an app that does not give its background time back.
        if process?.holdsBackgroundTime == true { return kill() }
        receiver.stop()
        process?.isAwake = false
        process?.isUpdating = false
    }

    private func deliverNext() -> Bool {
        guard let process else { return false }
        if process.listensToMotion, hasMotion {
            let current = activities.partitionPoint { $0.start > now } - 1
            if current != process.lastActivity {
                self.process?.lastActivity = current
                deliver(
                    .activityChanged(
                        current >= 0 ? activities[current] : MotionActivity(start: trace.start, flags: .unknown))
                )
                return true
            }
        }
        if let index = process.replies.firstIndex(where: { $0.due <= second }) {
            self.process?.replies.remove(at: index)
            process.replies[index].deliver()
        } else if let result = receiver.result(at: second, time: now, on: stretch) {
            if case .located(let fix) = result, mayLocate {
                deliver(.located(blurred(fix)))
            } else {
                deliver(.locationFailed)
            }
        } else if let (id, deadline) = process.deadlines.first(where: { $1.due <= second }) {
            self.process?.deadlines[id] = nil
            deadline.work()
        } else if let timer = process.timer, timer <= second {
            self.process?.timer = nil
            deliver(.timerFired)
        } else {
            return false
        }
        return true
    }

    func deliver(_ event: Event) {
        process?.app.receive(event)
        deliveries += 1
        if killsAfter(deliveries) || killRate > 0 && killDice.chance(killRate) { kill() }
    }
}

extension Dice {
    fileprivate var firstValue: UInt64 {
        var dice = self
        return dice.next()
    }
}
