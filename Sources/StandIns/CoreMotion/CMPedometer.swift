// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

// A stand-in for Apple's pedometer, so that the SDK's iOS code compiles and runs on Linux.
// Public names are Apple's own, and mean what Apple's documentation says. Each call goes to `motionDaemon`, a fake of
// iOS's motion service, which a test provides. `CMMotionActivityManager.swift` declares that variable.

open class CMPedometerData: NSObject {
    public let startDate: Date
    public let endDate: Date
    public let numberOfSteps: NSNumber
    public let distance: NSNumber?
    // The stand-in never reports a pace or a cadence, like a device that cannot measure them.
    public let currentPace: NSNumber? = nil
    public let currentCadence: NSNumber? = nil

    package init(from start: Date, to end: Date, steps: Int, meters: Double?) {
        startDate = start
        endDate = end
        numberOfSteps = NSNumber(value: steps)
        distance = meters.map(NSNumber.init(value:))
    }
}

public typealias CMPedometerHandler = (CMPedometerData?, (any Error)?) -> Void

open class CMPedometer: NSObject {
    open class func isStepCountingAvailable() -> Bool { motionDaemon?.isAvailable ?? false }

    /// The stand-in ignores `start`.
    open func startUpdates(from start: Date, withHandler handler: @escaping CMPedometerHandler) {
        motionDaemon?.startStepUpdates(for: self, handler: handler)
    }

    open func stopUpdates() { motionDaemon?.stopStepUpdates(for: self) }

    open func queryPedometerData(from start: Date, to end: Date, withHandler handler: @escaping CMPedometerHandler) {
        motionDaemon?.querySteps(from: start, to: end, handler: handler)
    }
}
