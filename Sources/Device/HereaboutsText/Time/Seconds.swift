import Foundation

/// The lengths of the units of a clock, for this module's arithmetic on times. The server has its own type of this
/// name, in HereaboutsStories.
enum Seconds {
    static let perMinute: TimeInterval = 60
    static let perHour: TimeInterval = 3600
    /// A day in UTC. A day in another zone can be longer or shorter, because of daylight saving.
    static let perDay: TimeInterval = 86_400
}
