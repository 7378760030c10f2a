/// A location to open an app on, and where it came from.
///
/// Get one from ``best(fix:chosen:contacts:timeZone:locale:default:)``. It is only for choosing what to show, such as
/// where to centre a map. A wrong guess cannot cause a notification about a nearby story, because those depend only on
/// positions from Core Location.
public struct StartingPoint: Hashable, Sendable {
    /// Where a location came from, best first.
    public enum Source: String, Sendable {
        /// The device has measured its position, which is called a fix.
        case fix
        /// The person picked or typed it.
        case chosen
        /// The address book suggests it.
        case contacts
        /// The time zone suggests it.
        case timeZone = "time_zone"
        /// The country in the device's Language & Region settings suggests it.
        case locale
        /// It is the app's own default.
        case appDefault = "app_default"
    }

    /// The place.
    public let locality: Locality
    /// Where it came from.
    public let source: Source
    /// The chance that the person is within 50 km of the city of ``locality``, or in its region or country if it names
    /// no city. It is 0 for the app's default, which rests on no evidence about the person.
    public let confidence: Double
    /// One sentence in English that tells the person why this place was chosen.
    public let explanation: String

    /// Whether the place is only a guess. If so, tell the person, and offer to change it.
    public var isGuess: Bool { source != .fix && source != .chosen }

    package init(_ locality: Locality, source: Source, confidence: Double, explanation: String) {
        self.locality = locality
        self.source = source
        self.confidence = confidence
        self.explanation = explanation
    }
}
