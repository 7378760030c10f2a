import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// A position that the OwnTracks app has posted.
package struct OwnTracksLocation {
    /// OwnTracks leaves the accuracy out when it is zero, and when it is not known.
    private static let assumedAccuracyMeters = 50.0
    private static let kilometersPerHourInMeterPerSecond = 3.6

    let fix: Fix
    /// What the phone's motion sensors say that the person is doing. Nil if the message does not say.
    let motion: MotionActivity.Flags?

    /// Nil for any message but a valid location. A transition, for one, is followed by a location of its own.
    package init?(message: JSONValue) {
        func number(_ name: String) -> Double? {
            guard let number = message[name]?.text.flatMap(Double.init), number.isFinite else { return nil }
            return number
        }

        // A ping has the present time on an old position.
        let isPing = message["t"]?.text == "p"
        guard message["_type"]?.text == "location", !isPing else { return nil }
        guard let latitude = number("lat"), let longitude = number("lon"), let seconds = number("tst") else {
            return nil
        }

        let accuracyMeters = number("acc").flatMap { $0 > 0 ? $0 : nil }
        let speed = number("vel").flatMap { $0 >= 0 ? $0 / Self.kilometersPerHourInMeterPerSecond : nil }
        fix = Fix(
            time: Date(timeIntervalSince1970: seconds),
            coordinate: Coordinate(latitude: latitude, longitude: longitude),
            accuracyMeters: accuracyMeters ?? Self.assumedAccuracyMeters, speed: speed)
        guard fix.isValid else { return nil }

        motion = message["motionactivities"]?.elements.map { activities in
            let known = activities.compactMap(\.text).compactMap { MotionActivity.Flags(names: [$0]) }
            return MotionActivity.Flags(known)
        }
    }
}
