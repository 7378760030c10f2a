import Foundation
import HereaboutsDeals
import HereaboutsPush
import HereaboutsText

/// The options that say how to reach APNs.
struct PushKeys {
    private static let key = Option(
        "--apns-key", "FILE", variable: "HEREABOUTS_APNS_KEY",
        summary: "The .p8 key from Apple. Without it, nothing is pushed.")
    private static let keyID = Option(
        "--apns-key-id", "ID", variable: "HEREABOUTS_APNS_KEY_ID",
        summary: "The default is from the name AuthKey_ID.p8.")
    private static let team = Option(
        "--apns-team", "ID", variable: "HEREABOUTS_APNS_TEAM", summary: "Your team's id, of 10 characters.")
    private static let topic = Option(
        "--apns-topic", "BUNDLE_ID", variable: "HEREABOUTS_APNS_TOPIC", summary: "The app's bundle id.")
    private static let sandboxKey = Option(
        "--apns-sandbox-key", "FILE", variable: "HEREABOUTS_APNS_SANDBOX_KEY",
        summary: "If the first is for production alone. Keep its name, AuthKey_ID.p8.")
    private static let server = Option(
        "--apns-server", "HOST:PORT", variable: "HEREABOUTS_APNS_SERVER",
        summary: "In place of Apple's two, for a stand-in.")
    private static let authority = Option(
        "--apns-ca", "FILE", variable: "HEREABOUTS_APNS_CA", summary: "Certificates to trust in place of the system's.")

    static let options = [key, keyID, team, topic, sandboxKey, server, authority]

    private let arguments: Arguments
    private let address: (host: String, port: Int)?

    init(_ arguments: Arguments) throws(UsageError) {
        self.arguments = arguments
        address = try arguments.value(Self.server, "a host and a port, such as 127.0.0.1:8443") { text in
            text.wholeMatch(of: /([-.A-Za-z0-9]+):(\d{1,5})/).flatMap { match in
                UInt16(match.2).map { (String(match.1), Int($0)) }
            }
        }
        for option in [Self.team, Self.keyID] {
            _ = try arguments.value(option, "10 capitals and digits") { $0.wholeMatch(of: /[A-Z0-9]{10}/) }
        }
        _ = try arguments.value(Self.topic, "a bundle id such as org.example.reader") {
            $0.wholeMatch(of: /[-A-Za-z0-9]+(\.[-A-Za-z0-9]+)+/)
        }
        let hasKey = (arguments[Self.key] ?? arguments[Self.sandboxKey]) != nil
        guard [Self.team, Self.topic].allSatisfy({ (arguments[$0] != nil) == hasKey }) else {
            throw UsageError("Push needs --apns-key, --apns-team and --apns-topic together.")
        }
    }

    func senders() throws -> PushSenders {
        let production = try arguments[Self.key].map { try token(in: $0, id: arguments[Self.keyID]) }
        let sandbox = try arguments[Self.sandboxKey].map { try token(in: $0, id: nil) } ?? production
        let trusted = try arguments[Self.authority].map { String(decoding: try TextFile.data(at: $0), as: UTF8.self) }
        let client = { (apple: APNsClient.Endpoint, token: ProviderToken) in
            APNsClient(
                APNsClient.Endpoint(
                    host: address?.host ?? apple.host, port: address?.port ?? apple.port, authority: trusted),
                token: token, topic: arguments[Self.topic] ?? "")
        }
        return PushSenders(
            production: production.map { client(.production, $0) }, sandbox: sandbox.map { client(.sandbox, $0) })
    }

    private func token(in path: String, id: String?) throws -> ProviderToken {
        let key = try SigningKey(pem: TextFile.data(at: path), file: path)
        guard let id = id ?? path.firstMatch(of: /AuthKey_([A-Z0-9]{10})[^\/]*$/).map({ String($0.1) }) else {
            throw InputError(
                file: path,
                "its name does not give the key's id. Name it AuthKey_ID.p8, as Apple did, or give --apns-key-id")
        }
        return ProviderToken(key: key, keyID: id, teamID: arguments[Self.team] ?? "")
    }
}
