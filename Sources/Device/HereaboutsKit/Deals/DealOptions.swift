/// What an app chooses about deals.
public struct DealOptions: Sendable {
    /// Which of Apple's two push services gave the device token.
    public enum Environment: Sendable {
        /// For TestFlight and the App Store.
        case production
        /// For builds that Xcode runs.
        case sandbox
    }

    /// Which of Apple's services to push through. With the wrong one, every push is refused.
    public var environment: Environment
    /// A city to register under, in place of the phone's tile. The server then knows less, and wakes the phone for every deal in
    /// that city.
    public var city: String?
    /// How many of the day's alerts are set aside for visible pushes, for readers who share their location or presence. The
    /// default is 2, and it is never more than half of the cap.
    public var dailyPushes = 2

    /// Creates options.
    public init(environment: Environment) {
        self.environment = environment
    }
}
