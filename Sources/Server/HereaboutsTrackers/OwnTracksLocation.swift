import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// A position that has been posted by OwnTracks, an open-source app that reports where a phone is.
///
/// In its JSON, `tst` is the time in seconds since 1970, `acc` the accuracy in metres, `vel` the speed in km/h, and `t`
/// what triggered the message.
package struct OwnTracksLocation {
    /// The accuracy to assume if a message gives none. OwnTracks leaves it out when it is zero or not known.
    private static let assumedAccuracyMeters = 50.0
    /// One metre a second is 3.6 km/h.
    private static let kilometersPerHourPerMeterPerSecond = 3.6

    /// The position, with its time, accuracy and speed.
    let fix: Fix
    /// What the phone's motion sensors say that the person is doing. Nil if the message does not say.
    let motion: MotionActivity.Flags?

    /// Nil for any message but a valid location. Nothing is lost by ignoring a "transition" (entering or leaving one of
    /// the app's regions), since OwnTracks sends a location after each.
    package init?(message: JSONValue) {
        // `text` gives a JSON number as text too, so this accepts both 12 and "12".
        func number(_ name: String) -> Double? {
            guard let number = message[name]?.text.flatMap(Double.init), number.isFinite else { return nil }
            return number
        }

        // A ping is a periodic message that repeats an old position with the present time, so it is ignored.
        let isPing = message["t"]?.text == "p"
        guard message["_type"]?.text == "location", !isPing else { return nil }
        guard let latitude = number("lat"), let longitude = number("lon"), let unixTime = number("tst") else {
            return nil
        }

        // An accuracy of zero or less, or a negative speed, is treated as not given.
        let accuracyMeters = number("acc").flatMap { $0 > 0 ? $0 : nil }
        let metersPerSecond = number("vel").flatMap { $0 >= 0 ? $0 / Self.kilometersPerHourPerMeterPerSecond : nil }
        fix = Fix(
            time: Date(timeIntervalSince1970: unixTime),
            coordinate: Coordinate(latitude: latitude, longitude: longitude),
            accuracyMeters: accuracyMeters ?? Self.assumedAccuracyMeters, speed: metersPerSecond)
        guard fix.isValid else { return nil }

        motion = message["motionactivities"]?.elements.map { activities in
            // Each activity is a name such as "walking". One that has no flag is ignored.
            let known = activities.compactMap(\.text).compactMap { MotionActivity.Flags(names: [$0]) }
            return MotionActivity.Flags(known)
        }
    }
}
