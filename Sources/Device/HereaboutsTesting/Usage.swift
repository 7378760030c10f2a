/// What an app has cost the phone.
package struct Usage: Equatable, Sendable {
    /// Times that the app was woken or launched.
    package var wakeups = 0
    /// How many of those were launches.
    package var launches = 0
    package var awakeSeconds = 0
    package var gpsSeconds = 0
    /// Positions from Wi-Fi or cell towers.
    package var coarseFixes = 0
    /// Requests within 10 seconds of each other count once, since they share one waking of the radio.
    package var requests = 0
    /// The most regions that the app held at once.
    package var mostRegions = 0

    package init() {}

    /// The cost in seconds of GPS.
    package func energy(at prices: PhoneProfile.Prices) -> Double {
        let waking = Double(wakeups - launches) * prices.wake + Double(launches) * prices.launch
        let locating = Double(gpsSeconds) + Double(coarseFixes) * prices.coarseFix
        return waking + locating + Double(awakeSeconds) * prices.awakeSecond + Double(requests) * prices.request
    }
}
