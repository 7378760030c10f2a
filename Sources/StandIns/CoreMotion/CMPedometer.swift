// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

open class CMPedometerData: NSObject {
    public let startDate: Date
    public let endDate: Date
    public let numberOfSteps: NSNumber
    public let distance: NSNumber?
    public let currentPace: NSNumber? = nil
    public let currentCadence: NSNumber? = nil

    package init(from start: Date, to end: Date, steps: Int, meters: Double?) {
        (startDate, endDate, numberOfSteps, distance) = (
            start, end, NSNumber(value: steps), meters.map(NSNumber.init(value:))
        )
    }
}

public typealias CMPedometerHandler = (CMPedometerData?, (any Error)?) -> Void

open class CMPedometer: NSObject {
    open class func isStepCountingAvailable() -> Bool { motionDaemon?.isAvailable ?? false }

    open func startUpdates(from start: Date, withHandler handler: @escaping CMPedometerHandler) {
        motionDaemon?.count(for: self, with: (start, handler))
    }
    open func stopUpdates() { motionDaemon?.count(for: self, with: nil) }

    open func queryPedometerData(from start: Date, to end: Date, withHandler handler: @escaping CMPedometerHandler) {
        motionDaemon?.querySteps(from: start, to: end, handler)
    }
}
