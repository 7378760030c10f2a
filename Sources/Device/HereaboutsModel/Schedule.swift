import Foundation

/// When a story may be told: between two instants, and within them only at certain hours.
public struct Schedule: Hashable, Sendable {
    /// When the story goes live, or nil if it already is.
    public var start: Date?
    /// When the story expires, or nil if it never does.
    public var end: Date?
    /// The hours at which it is live. None means all hours.
    public var hours: [Hours]
    /// The zone of ``hours``, such as a shop's. Nil means the phone's.
    public var timeZone: TimeZone?

    /// Live at all times.
    public static let always = Schedule()

    /// Creates a schedule.
    public init(start: Date? = nil, end: Date? = nil, hours: [Hours] = [], timeZone: TimeZone? = nil) {
        (self.start, self.end, self.hours, self.timeZone) = (start, end, hours, timeZone)
    }

    /// The first instant from `date` on at which the story is live, or nil if it never is again.
    package func nextLive(from date: Date, phoneZone: TimeZone) -> Date? {
        let earliest = max(date, start ?? date)
        let live =
            hours.isEmpty ? earliest : hours.compactMap { $0.next(from: earliest, in: timeZone ?? phoneZone) }.min()
        return live.flatMap { $0 < end ?? .distantFuture ? $0 : nil }
    }
}
