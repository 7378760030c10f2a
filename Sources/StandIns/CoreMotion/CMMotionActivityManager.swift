// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

@_exported import Foundation

public enum CMAuthorizationStatus: Int, Sendable {
    case notDetermined, restricted, denied, authorized
}

public enum CMMotionActivityConfidence: Int, Sendable {
    case low, medium, high
}

open class CMMotionActivity: NSObject {
    public let startDate: Date
    public let confidence: CMMotionActivityConfidence
    private let flags: [String]

    package init(startDate: Date, flags: [String], confidence: CMMotionActivityConfidence) {
        (self.startDate, self.flags, self.confidence) = (startDate, flags, confidence)
    }

    open var unknown: Bool { flags.contains("unknown") }
    open var stationary: Bool { flags.contains("stationary") }
    open var walking: Bool { flags.contains("walking") }
    open var running: Bool { flags.contains("running") }
    open var automotive: Bool { flags.contains("automotive") }
    open var cycling: Bool { flags.contains("cycling") }
}

public typealias CMMotionActivityHandler = (CMMotionActivity?) -> Void
public typealias CMMotionActivityQueryHandler = ([CMMotionActivity]?, (any Error)?) -> Void

open class CMMotionActivityManager: NSObject {
    open class func isActivityAvailable() -> Bool { motionDaemon?.isAvailable ?? false }
    open class func authorizationStatus() -> CMAuthorizationStatus { motionDaemon?.authorization ?? .notDetermined }

    open func startActivityUpdates(to queue: OperationQueue, withHandler handler: @escaping CMMotionActivityHandler) {
        motionDaemon?.listen(self, with: (queue, handler))
    }

    open func stopActivityUpdates() { motionDaemon?.listen(self, with: nil) }

    open func queryActivityStarting(
        from start: Date, to end: Date, to queue: OperationQueue,
        withHandler handler: @escaping CMMotionActivityQueryHandler
    ) {
        motionDaemon?.query(from: start, to: end, on: queue, handler)
    }
}

package protocol MotionDaemon: AnyObject {
    var isAvailable: Bool { get }
    var authorization: CMAuthorizationStatus { get }

    func listen(_ manager: CMMotionActivityManager, with listener: (OperationQueue, CMMotionActivityHandler)?)
    func count(for pedometer: CMPedometer, with listener: (Date, CMPedometerHandler)?)
    func querySteps(from start: Date, to end: Date, _ handler: @escaping CMPedometerHandler)
    func query(
        from start: Date, to end: Date, on queue: OperationQueue, _ handler: @escaping CMMotionActivityQueryHandler)
}

package nonisolated(unsafe) var motionDaemon: (any MotionDaemon)?
