// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

// A stand-in for Apple's motion activities, so that the SDK's iOS code compiles and runs on Linux.
// Public names are Apple's own, and mean what Apple's documentation says. Each call goes to `motionDaemon`, a fake of
// iOS's motion service, which a test provides.

@_exported import Foundation

public enum CMAuthorizationStatus: Int, Sendable {
    case notDetermined, restricted, denied, authorized
}

public enum CMMotionActivityConfidence: Int, Sendable {
    case low, medium, high
}

open class CMMotionActivity: NSObject {
    /// One of this class's Boolean properties, such as `walking`. Several may be true at once.
    package enum Flag: String {
        case unknown, stationary, walking, running, automotive, cycling
    }

    public let startDate: Date
    public let confidence: CMMotionActivityConfidence
    private let flags: Set<Flag>

    package init(startDate: Date, flags: Set<Flag>, confidence: CMMotionActivityConfidence) {
        self.startDate = startDate
        self.flags = flags
        self.confidence = confidence
    }

    open var unknown: Bool { flags.contains(.unknown) }
    open var stationary: Bool { flags.contains(.stationary) }
    open var walking: Bool { flags.contains(.walking) }
    open var running: Bool { flags.contains(.running) }
    open var automotive: Bool { flags.contains(.automotive) }
    open var cycling: Bool { flags.contains(.cycling) }
}

public typealias CMMotionActivityHandler = (CMMotionActivity?) -> Void
public typealias CMMotionActivityQueryHandler = ([CMMotionActivity]?, (any Error)?) -> Void

open class CMMotionActivityManager: NSObject {
    open class func isActivityAvailable() -> Bool { motionDaemon?.isAvailable ?? false }
    open class func authorizationStatus() -> CMAuthorizationStatus { motionDaemon?.authorization ?? .notDetermined }

    open func startActivityUpdates(to queue: OperationQueue, withHandler handler: @escaping CMMotionActivityHandler) {
        motionDaemon?.startActivityUpdates(for: self, on: queue, handler: handler)
    }

    open func stopActivityUpdates() { motionDaemon?.stopActivityUpdates(for: self) }

    open func queryActivityStarting(
        from start: Date, to end: Date, to queue: OperationQueue,
        withHandler handler: @escaping CMMotionActivityQueryHandler
    ) {
        motionDaemon?.queryActivities(from: start, to: end, on: queue, handler: handler)
    }
}

/// The part of the system that serves every activity manager and pedometer in the app. A test implements it.
package protocol MotionDaemon: AnyObject {
    var isAvailable: Bool { get }
    var authorization: CMAuthorizationStatus { get }

    func startActivityUpdates(
        for manager: CMMotionActivityManager, on queue: OperationQueue, handler: @escaping CMMotionActivityHandler)
    func stopActivityUpdates(for manager: CMMotionActivityManager)
    func queryActivities(
        from start: Date, to end: Date, on queue: OperationQueue, handler: @escaping CMMotionActivityQueryHandler)

    func startStepUpdates(for pedometer: CMPedometer, handler: @escaping CMPedometerHandler)
    func stopStepUpdates(for pedometer: CMPedometer)
    func querySteps(from start: Date, to end: Date, handler: @escaping CMPedometerHandler)
}

/// Set by a test. While it is nil, motion is unavailable.
package nonisolated(unsafe) var motionDaemon: (any MotionDaemon)?
