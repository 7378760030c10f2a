import Foundation
import HereaboutsText

/// Remembers the reasons to doubt Core Motion when it says "walking", for the ``TravelEstimator``.
///
/// Core Motion says that for about half of a ride on a bicycle or a scooter, including the waits at red lights. So
/// while steps are in doubt they prove nothing, and GPS must show a walker's pace for several seconds.
struct StepDoubt: Equatable, Sendable {
    enum Level {
        /// The reader has lately moved faster than most people walk. They may be hurrying, or a fix may be wrong.
        case slight
        /// There have lately been *false steps*: steps over more ground than anyone walks, or a report of cycling.
        case strong

        /// For how long GPS must show a walker's pace.
        var paceSeconds: TimeInterval { self == .strong ? 6 : 4 }
        /// The mean speeds, in metres a second, that count as that pace. Noise gives a standing rider about 0.2.
        var walkingPaces: ClosedRange<Double> { self == .strong ? 0.6...1.8 : 0.4...2.4 }
    }

    /// How long each level of doubt lasts after its cause.
    private static let slightDoubtSeconds = 60.0
    private static let strongDoubtSeconds = 240.0
    /// False steps belong to a ride if they came within this long of its latest sign.
    private static let sameRideSeconds = 300.0
    /// Such a ride cannot be over until this long after its latest sign, which outlasts most waits at a junction.
    private static let bicycleRideEndSeconds = 75.0
    /// Steps at speed this soon after a vehicle are those of a passenger who is making for the door.
    private static let afterVehicleSeconds = 180.0

    var lastFalseStepsTime: Date?
    var lastHurryTime: Date?
    /// When Core Motion last reported a vehicle for long enough to be sure of it.
    var lastVehicleTime: Date?

    /// Nil if there is no reason for doubt.
    func level(at now: Date) -> Level? {
        if now.since(lastFalseStepsTime ?? .distantPast) < Self.strongDoubtSeconds { return .strong }
        if now.since(lastHurryTime ?? .distantPast) < Self.slightDoubtSeconds { return .slight }
        return nil
    }

    /// Whether there were false steps during a ride whose latest sign came at this time.
    func hadFalseSteps(inRideAt time: Date) -> Bool {
        time.since(lastFalseStepsTime ?? .distantPast) < Self.sameRideSeconds
    }

    /// Whether it is too soon for steps to end a ride whose latest sign came at this time.
    func isTooSoonToEnd(rideAt time: Date, now: Date) -> Bool {
        hadFalseSteps(inRideAt: time) && now.since(time) < Self.bicycleRideEndSeconds
    }

    /// Whether Core Motion was sure of a vehicle in the last few minutes.
    func isJustAfterVehicle(at time: Date) -> Bool {
        time.since(lastVehicleTime ?? .distantPast) < Self.afterVehicleSeconds
    }

    mutating func noteVehicle(at time: Date) {
        lastVehicleTime = max(lastVehicleTime ?? time, time)
    }

    mutating func noteHurry(at time: Date) {
        lastHurryTime = max(lastHurryTime ?? time, time)
    }

    mutating func noteFalseSteps(at time: Date) {
        if isJustAfterVehicle(at: time) {
            noteHurry(at: time)
        } else {
            lastFalseStepsTime = max(lastFalseStepsTime ?? time, time)
        }
    }
}
