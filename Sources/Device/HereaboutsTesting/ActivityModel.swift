import Foundation
import HereaboutsModel

/// Makes up what Core Motion would have said, for a trace that has no recording of it.
struct ActivityModel {
    /// A drive's flag comes and goes in spells of about this long.
    private static let spellSeconds = 10.0...50

    private let profile: PhoneProfile
    private var dice: Dice
    private var readings: [MotionActivity] = []

    static func activities(along trace: Trace, profile: PhoneProfile, dice: Dice) -> [MotionActivity] {
        var model = ActivityModel(profile: profile, dice: dice)
        var start = 0
        while start < trace.points.count {
            let mode = trace.points[start].mode
            let next = trace.points[start...].firstIndex { $0.mode != mode } ?? trace.points.count
            let end = next < trace.points.count ? trace.points[next].time : trace.end + 1
            model.add(mode, during: trace.points[start].time..<end, of: trace)
            start = next
        }
        return model.readings
    }

    private mutating func add(_ mode: Trace.Mode, during leg: Range<Date>, of trace: Trace) {
        let delay =
            mode.isVehicle || mode.isRiding ? profile.secondsToRecognizeDriving : profile.secondsToRecognizeWalking
        let recognized = leg.lowerBound + delay
        // The old reading lingers for as long as it takes to notice any change, and then no call is made.
        let noticed = readings.isEmpty ? leg.lowerBound : leg.lowerBound + profile.secondsToRecognizeWalking
        if noticed < min(recognized, leg.upperBound) { append([], at: noticed) }
        guard recognized < leg.upperBound else { return }
        guard mode.isVehicle else {
            return append(
                mode == .still ? .stationary : mode == .run ? .running : mode == .walk ? .walking : .cycling,
                at: recognized)
        }
        var (time, spellEnd, isFlagged) = (recognized, recognized, true)
        while time < leg.upperBound {
            if time >= spellEnd {
                (spellEnd, isFlagged) = (
                    time + dice.uniform(Self.spellSeconds), !dice.chance(profile.unflaggedDriveShare)
                )
            }
            let stopped: MotionActivity.Flags = trace.stretch(at: time).speed < 0.5 ? .stationary : []
            append(stopped.union(isFlagged ? .automotive : []), at: time)
            time += 5
        }
    }

    private mutating func append(_ flags: MotionActivity.Flags, at time: Date) {
        if flags != readings.last?.flags { readings.append(MotionActivity(start: time, flags: flags)) }
    }
}
