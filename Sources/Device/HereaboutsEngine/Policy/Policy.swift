import Foundation
import HereaboutsModel

/// When a story is worth an interruption. The defaults suit a news app.
///
/// ```swift
/// var policy = Policy()
/// policy.dailyCap = 2
/// policy.quietHours = Hours(from: (21, 0), to: (8, 0))
/// ```
public struct Policy: Hashable, Sendable {
    /// How long before a story may be told again, on a later arrival. Nil, the default, means once only.
    public var repeatInterval: Duration?
    /// The most alerts in a calendar day of the phone's zone. The default is 4, and nil means no cap.
    public var dailyCap: Int? = 4
    /// The least time between two alerts. The default is 30 minutes.
    public var leastGap = Duration.seconds(1800)
    /// Hours with no alerts, by the phone's clock. The default is 22:00 to 07:00.
    public var quietHours: Hours? = Hours(from: (22, 0), to: (7, 0))
    /// Whether only the best story is told where several apply. The others wait for a later arrival. On by default.
    public var tellsOneStoryPerSpot = true
    /// How long a reader must stay at a place. None by default.
    ///
    /// iOS gives a suspended app no timers, so the alert comes at the first wake-up after this time.
    public var dwell = Duration.zero
    /// Whether a reader who was at a place before its story, or before the app, is told. On by default.
    public var alertsWhenAlreadyInside = true
    /// Whether cyclists are alerted. Off by default: their stories are held, as in a vehicle.
    public var alertsCyclists = false
    /// Whether stories passed in a vehicle are delivered silently, counting towards the cap. Off by default: they
    /// are withheld, and told if the reader gets out there.
    public var deliversSilentlyInVehicle = false
    /// The publisher has switched alerts off.
    package var isSwitchedOff = false
    /// How many alerts a day the reader lets the server push.
    package var dailyPushes = 0

    /// The phone and the server cannot ask each other before an alert, so each keeps to its own part of the cap.
    package var reservedForPushes: Int { max(min(dailyPushes, (dailyCap ?? .max) / 2), 0) }

    /// Creates the default policy.
    public init() {}

    /// No cap, gap, quiet hours or limit on a spot. Each story is still told once, and never in a vehicle.
    public static var unlimited: Policy {
        var policy = Policy()
        (policy.dailyCap, policy.leastGap, policy.quietHours, policy.tellsOneStoryPerSpot) = (nil, .zero, nil, false)
        return policy
    }
}
