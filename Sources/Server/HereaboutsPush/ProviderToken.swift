import Foundation
import HereaboutsText
import Synchronization

/// The JWT that every request with one key shares. APNs refuses one that is an hour old, and one that changes within 20 minutes.
package final class ProviderToken: Sendable {
    private static let renewalSeconds = 45 * 60.0

    package let key: SigningKey
    package let keyID: String
    package let teamID: String
    private let current = Mutex<(text: String, issued: Date)?>(nil)

    package init(key: SigningKey, keyID: String, teamID: String) {
        (self.key, self.keyID, self.teamID) = (key, keyID, teamID)
    }

    /// Its age counts from its making, which is at its first use.
    package func text(at now: Date) -> String {
        current.withLock { current in
            if let current, (-60..<Self.renewalSeconds).contains(now.since(current.issued)) { return current.text }
            let parts: [JSONValue] = [
                ["alg": "ES256", "kid": keyID], ["iss": teamID, "iat": now.timeIntervalSince1970.rounded(.down)],
            ]
            let signed = parts.map(\.bytes.base64URL).joined(separator: ".")
            let text = signed + "." + key.signature(of: Array(signed.utf8)).base64URL
            current = (text, now)
            return text
        }
    }

    /// For when APNs says that it has expired. Only the first to say so of a token has it renewed.
    func discard(_ text: String) {
        current.withLock { if $0?.text == text { $0 = nil } }
    }
}

extension [UInt8] {
    var base64URL: String {
        String(Data(self).base64EncodedString().compactMap { $0 == "=" ? nil : $0 == "+" ? "-" : $0 == "/" ? "_" : $0 })
    }
}
