/// What an app has cost a ``SimulatedPhone`` so far. The simulator compares strategies by it.
package struct Usage: Equatable, Sendable {
    /// How many times the app was woken or launched.
    package var wakeups = 0
    /// How many of those were launches.
    package var launches = 0
    /// Seconds in which the app was awake and had work outstanding.
    package var awakeSeconds = 0
    /// Seconds in which the GPS receiver was on.
    package var gpsSeconds = 0
    /// Positions from Wi-Fi or cell towers.
    package var coarseFixes = 0
    /// Network requests. Those within 10 seconds of each other count once, since they share one waking of the radio.
    package var requests = 0
    /// The most regions that the app held at once.
    package var mostRegions = 0

    package init() {}

    /// Returns the whole cost, in seconds of GPS.
    package func energy(at prices: PhoneProfile.Prices) -> Double {
        let waking = Double(wakeups - launches) * prices.wake + Double(launches) * prices.launch
        let locating = Double(gpsSeconds) + Double(coarseFixes) * prices.coarseFix
        let stayingAwake = Double(awakeSeconds) * prices.awakeSecond
        let networking = Double(requests) * prices.request
        return waking + locating + stayingAwake + networking
    }
}
