import Foundation
import HereaboutsText

/// One message to one device.
package struct Push: Sendable {
    /// Many pushes share one.
    package final class Message: Sendable {
        package let payload: [UInt8]
        package let isSilent: Bool
        package let expires: Date
        package let collapseID: String

        package init(payload: [UInt8], isSilent: Bool, expires: Date, collapseID: String) {
            (self.payload, self.isSilent, self.expires, self.collapseID) = (payload, isSilent, expires, collapseID)
        }
    }

    package let token: String
    package let message: Message

    package init(token: String, message: Message) {
        (self.token, self.message) = (token, message)
    }
}

/// Whatever takes pushes: APNs, or a simulation's phones.
package protocol PushSender: AnyObject, Sendable {
    /// Gives an outcome for each, within about 40 seconds. It asks `isWanted` as it goes, and starts no more once that is false.
    func send(_ pushes: [Push], while isWanted: () -> Bool) -> [PushOutcome]
}

/// What became of a push, by what the sender must do about it. The text is APNs's reason.
package enum PushOutcome: Equatable, Sendable {
    /// Which is not to say delivered.
    case accepted
    /// The app is gone, unless it has registered since.
    case dead(since: Date?)
    /// The token is wrong, or else the environment or the topic is.
    case badToken(String)
    /// This message will never be taken.
    case failed(String)
    case retry(afterSeconds: TimeInterval, String)
    /// Nothing will be taken until the operator or the network mends something.
    case halted(String)
    /// It never left.
    case unsent
    /// It left, and no answer came.
    case unknown

    /// A reason that is not known goes by its status.
    init(status: Int, body: [UInt8]) {
        let json = status == 200 ? nil : try? JSONValue(parsing: String(decoding: body, as: UTF8.self), file: "")
        let reason =
            json?["reason"]?.text.map { String($0.filter { $0.isASCII && $0.isLetter }.prefix(40)) }
            ?? "Status\(status)"
        self =
            switch (status, reason) {
            case (200, _): .accepted
            case (410, _):
                .dead(
                    since: json?["timestamp"]?.text.flatMap(Double.init).map { Date(timeIntervalSince1970: $0 / 1000) })
            case (400, "BadDeviceToken"), (400, "DeviceTokenNotForTopic"): .badToken(reason)
            case (400, "TopicDisallowed"), (400, "BadTopic"), (400, "MissingTopic"), (400, "IdleTimeout"),
                (429, "TooManyProviderTokenUpdates"):
                .halted(reason)
            case (403, "Forbidden"): .failed(reason)
            case (403, _): .halted(reason)
            case (429, _): .retry(afterSeconds: 60, reason)
            case (500..., _): .retry(afterSeconds: 900, reason)
            default: .failed(reason)
            }
    }

    /// What happened and what to do, for an operator.
    package var explanation: String {
        switch self {
        case .accepted: "APNs accepted it. That does not say that the phone has it."
        case .dead: "The app is no longer on that phone, or has another token (Unregistered)."
        case .unsent: "It was not sent: it had expired or been stopped, or APNs took no streams."
        case .unknown: "It was sent, and no answer came. It may or may not arrive."
        case .badToken(let reason), .failed(let reason), .retry(_, let reason), .halted(let reason):
            Self.advice[reason].map { "\($0) (\(reason))." }
                ?? (reason.contains(" ") ? "\(reason)." : "APNs refused it (\(reason)).")
        }
    }

    private static let advice = [
        "BadDeviceToken":
            "The token is malformed, or from the other environment. Xcode's builds use the sandbox, and TestFlight's production",
        "DeviceTokenNotForTopic": "The token is another app's. The topic must be the bundle id of the app that gave it",
        "TopicDisallowed": "The key may not push to this topic. Check the bundle id, the team and the key's topics",
        "BadTopic": "The topic is not a bundle id",
        "InvalidProviderToken":
            "APNs does not accept the key. Check the key's id, the team's id, and that the key has not been revoked",
        "ExpiredProviderToken": "APNs takes a new token for an old one, so this machine's clock is wrong",
        "BadEnvironmentKeyIdInToken":
            "The key is for the other environment. Give one key for production and one for the sandbox",
        "TooManyProviderTokenUpdates": "The key's token has changed too often. It is kept, and sending goes on shortly",
        "TooManyRequests": "This phone has had too many pushes. Try again in a minute",
        "PayloadTooLarge": "The payload is over 4,096 bytes",
        "Forbidden": "APNs does not allow this",
        "InternalServerError": "APNs has a fault. Try again in 15 minutes",
        "ServiceUnavailable": "APNs is unavailable. Try again in 15 minutes",
        "Shutdown": "That APNs server is shutting down. Try again in 15 minutes",
    ]
}
