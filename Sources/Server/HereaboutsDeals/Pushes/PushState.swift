/// Where a queued push stands. All but the first two are outcomes, of the push and of each deal that it stood for.
///
/// The raw values are stored, and a deal's funnel shows them.
package enum PushState: String, Sendable {
    case waiting, sending
    case accepted, unknown, failed, expired, stopped, outranked
    case deadToken = "dead_token"
    case movedAway = "moved_away"
    case alreadyTold = "already_told"
    case quietHours = "quiet_hours"
    case dailyCap = "daily_cap"
    case tooSoon = "too_soon"
    case wokenEnough = "woken_enough"
    case switchedOff = "switched_off"

    /// Why the deal did not reach the phone. Nil if the engine has a reason of the same name, whose words will do.
    var explanation: String? {
        switch self {
        case .unknown: "it was sent, and no answer came"
        case .failed: "APNs refused it, or could not be reached"
        case .expired: "the deal ended before the push's turn came"
        case .stopped: "the deal was stopped first"
        case .outranked: "a better deal was pushed"
        case .deadToken: "the app is gone from the phone"
        case .movedAway: "the phone is no longer in the audience"
        case .wokenEnough: "the phone had been woken as often as Apple allows"
        default: nil
        }
    }
}
