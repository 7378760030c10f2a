import Foundation
import HereaboutsModel

/// What the SDK is doing, for a debug screen. It shows where the reader is.
public struct Diagnostics: Sendable {
    /// One of the circles that iOS is watching.
    public struct WatchedRegion: Hashable, Identifiable, Sendable {
        /// Its identifier in Core Location.
        public let id: String
        /// `place`, `tripwire` or `horizon`.
        public let role: String
        /// The ground that it covers.
        public let circle: GeoCircle
    }

    /// Core Motion's latest reading.
    public let activity: MotionActivity?
    /// How the reader was travelling at the last check, such as `on_foot` or `in_vehicle`.
    public let travel: String?
    /// When the last check had a fix that it believed.
    public let lastFixTime: Date?
    /// The regions that are being watched.
    public let regions: [WatchedRegion]
    /// The last 200 decisions, newest first, from this launch and earlier ones.
    public let decisions: [Decision]
}
