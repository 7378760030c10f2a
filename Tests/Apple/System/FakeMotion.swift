import CoreMotion
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

/// Core Motion, over the simulated phone. It answers on the queue that it was given.
@MainActor
final class FakeMotion: @preconcurrency MotionDaemon {
    var isAvailable = true
    var authorization = CMAuthorizationStatus.authorized
    var answer = CMAuthorizationStatus.authorized
    private(set) var promptCount = 0
    private(set) var listeners: [ObjectIdentifier: (OperationQueue, CMMotionActivityHandler)] = [:]

    private(set) var counters: [ObjectIdentifier: (start: Date, handler: CMPedometerHandler)] = [:]

    private unowned let system: FakeSystem
    private var queries: [(OperationQueue, CMMotionActivityQueryHandler)] = []

    init(_ system: FakeSystem) {
        self.system = system
    }

    func endProcess() { (listeners, queries) = ([:], []) }

    func listen(_ manager: CMMotionActivityManager, with listener: (OperationQueue, CMMotionActivityHandler)?) {
        if listener != nil { noteUse() }
        listeners[ObjectIdentifier(manager)] = listener
        system.phone.setActivityUpdates(on: !listeners.isEmpty)
    }

    func query(
        from start: Date, to end: Date, on queue: OperationQueue, _ handler: @escaping CMMotionActivityQueryHandler
    ) {
        system.require(start <= end && end <= system.phone.now, "a query that is not in the past")
        noteUse()
        queries.append((queue, handler))
        system.phone.recallActivities(since: start)
    }

    func count(for pedometer: CMPedometer, with listener: (Date, CMPedometerHandler)?) {
        counters[ObjectIdentifier(pedometer)] = listener
    }

    /// The person has always taken two steps a second. A pedometer answers on a queue of its own.
    func querySteps(from start: Date, to end: Date, _ handler: @escaping CMPedometerHandler) {
        system.require(start <= end && end <= system.phone.now, "a query that is not in the past")
        noteUse()
        let data =
            authorization == .authorized
            ? CMPedometerData(from: start, to: end, steps: 2 * Int(end.since(start)), meters: nil) : nil
        system.later(on: OperationQueue()) { handler(data, data == nil ? CancellationError() : nil) }
    }

    func deliver(_ event: Event) {
        switch event {
        case .activityChanged(let activity):
            for (queue, handler) in listeners.values { system.later(on: queue) { handler(CMMotionActivity(activity)) } }
        case .activitiesRecalled(let activities):
            let (queue, handler) = queries.removeFirst()
            let readings =
                activities.isEmpty || authorization != .authorized ? nil : activities.map(CMMotionActivity.init)
            system.later(on: queue) { handler(readings, readings == nil ? CancellationError() : nil) }
        default: break
        }
    }

    private func noteUse() {
        system.require(system.info["NSMotionUsageDescription"] != nil, "motion without its key")
        if authorization == .notDetermined { (authorization, promptCount) = (answer, promptCount + 1) }
    }
}

extension CMMotionActivity {
    convenience init(_ activity: MotionActivity) {
        let confidence: CMMotionActivityConfidence =
            activity.confidence == .high ? .high : activity.confidence == .low ? .low : .medium
        self.init(startDate: activity.start, flags: activity.flags.names, confidence: confidence)
    }
}
