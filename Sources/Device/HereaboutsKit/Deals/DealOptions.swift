/// What an app chooses about deals. Setting ``Hereabouts/Configuration/deals`` to these turns deals on.
public struct DealOptions: Sendable {
    /// Which of Apple's two push services gave the device token.
    public enum Environment: Sendable {
        /// For TestFlight and the App Store.
        case production
        /// For builds that Xcode runs.
        case sandbox
    }

    /// The server refuses a registration that allows more visible pushes a day than this.
    static let maxDailyPushes = 24

    /// Which of Apple's services to push through. With the wrong one, every push is refused.
    public var environment: Environment

    /// A city to register under, in place of the phone's map tile. The server then knows less, and wakes the phone for
    /// every deal in that city. Nil, the default, registers the tile.
    public var city: String?

    /// How many of the day's alerts are set aside for visible pushes, for readers who share their location or presence.
    /// The default is 2, and the share is never more than half of the daily cap.
    public var dailyPushes = 2

    /// Creates options for one of Apple's push services.
    public init(environment: Environment) {
        self.environment = environment
    }
}
