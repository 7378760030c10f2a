import Foundation
import HereaboutsText

/// What APNs checks of a request, and some more that Apple only advises. It has the memory of one connection.
package struct APNsRules {
    package struct Refusal: Error, Equatable, Sendable {
        package let status: Int
        package let reason: String
        package var timestamp: Date?

        package init(_ status: Int, _ reason: String, timestamp: Date? = nil) {
            (self.status, self.reason, self.timestamp) = (status, reason, timestamp)
        }
    }

    /// What the service knows of a token.
    package enum Device: Sendable {
        case installed, otherApp
        /// It is not in the table of this environment.
        case unknown
        /// Pushes are accepted and lost until then, as they are for a while after an uninstall.
        case uninstalled(noticed: Date)
    }

    private let signer: ProviderToken
    private let topic: String
    private let foreignKeyID: String
    private var jwt: (text: String, issued: Date)?

    /// - Parameter foreignKeyID: Of a key that is for the other environment.
    package init(signer: ProviderToken, topic: String, foreignKeyID: String = "OTHERENV00") {
        (self.signer, self.topic, self.foreignKeyID) = (signer, topic, foreignKeyID)
    }

    /// Returns the device's token.
    package mutating func check(
        _ pairs: [(name: String, value: String)], body: [UInt8], at now: Date, device: (String) -> Device
    ) throws(Refusal) -> String {
        let headers = Dictionary(pairs) { $1 }
        let require = { (isMet: Bool, status: Int, reason: String) throws(Refusal) in
            if !isMet { throw Refusal(status, reason) }
        }
        try require(headers[":method"] == "POST", 405, "MethodNotAllowed")
        try require(headers[":path"]?.hasPrefix("/3/device/") == true, 404, "BadPath")
        let token = String(headers[":path"]?.dropFirst(10) ?? "")
        try require(!token.isEmpty, 400, "MissingDeviceToken")
        try require(headers.count == pairs.count, 400, "DuplicateHeaders")
        try authorize(headers["authorization"], at: now)

        let (type, priority) = (headers["apns-push-type"] ?? "", headers["apns-priority"] ?? "10")
        try require(headers["apns-topic"] != nil, 400, "MissingTopic")
        try require(headers["apns-topic"]?.hasPrefix(topic + ".") == false, 400, "BadTopic")
        try require(headers["apns-topic"] == topic, 400, "TopicDisallowed")
        try require(!["voip", "location", "liveactivity"].contains(type), 400, "BadTopic")
        try require(type == "alert" || type == "background", 400, "InvalidPushType")
        try require(type == "alert" ? ["1", "5", "10"].contains(priority) : priority == "5", 400, "BadPriority")
        try require(
            headers["apns-id"].map { UUID(uuidString: $0) != nil && $0 == $0.lowercased() } ?? true, 400, "BadMessageId"
        )
        try require(headers["apns-expiration"].map { UInt($0) != nil } ?? true, 400, "BadExpirationDate")
        try require(headers["apns-collapse-id"]?.utf8.count ?? 0 <= 64, 400, "BadCollapseId")
        try require(!body.isEmpty, 400, "PayloadEmpty")
        try require(body.count <= 4096, 413, "PayloadTooLarge")
        try require(type == "alert" || Self.json(body)?["aps"] == ["content-available": 1], 400, "InvalidPushType")
        try require(
            token.utf8.count.isMultiple(of: 2) && token.utf8.allSatisfy { $0.isDigit || (97...102).contains($0 | 32) },
            400, "BadDeviceToken")
        switch device(token) {
        case .unknown: throw Refusal(400, "BadDeviceToken")
        case .otherApp: throw Refusal(400, "DeviceTokenNotForTopic")
        case .uninstalled(let noticed) where noticed <= now: throw Refusal(410, "Unregistered", timestamp: noticed)
        case .installed, .uninstalled: return token
        }
    }

    private mutating func authorize(_ header: String?, at now: Date) throws(Refusal) {
        guard let header, header.hasPrefix("bearer ") else { throw Refusal(403, "MissingProviderToken") }
        if header != jwt?.text {
            let parts = header.dropFirst(7).split(separator: ".").map(String.init)
            let decoded = parts.map { part in
                let plain =
                    part.replacing("-", with: "+").replacing("_", with: "/") + "===".prefix((4 - part.count % 4) % 4)
                return Array(Data(base64Encoded: plain) ?? Data())
            }
            let (head, claims) = (decoded.first.flatMap(Self.json), decoded.dropFirst().first.flatMap(Self.json))
            if head?["kid"]?.text == foreignKeyID { throw Refusal(403, "BadEnvironmentKeyIdInToken") }
            if jwt != nil, head?["kid"]?.text != signer.keyID { throw Refusal(403, "UnrelatedKeyIdInToken") }
            guard parts.count == 3, !header.contains("="), head == ["alg": "ES256", "kid": signer.keyID],
                claims?["iss"]?.text == signer.teamID,
                case .number(let seconds)? = claims?["iat"], seconds <= now.timeIntervalSince1970,
                signer.key.verifies(decoded[2], of: Array("\(parts[0]).\(parts[1])".utf8))
            else { throw Refusal(403, "InvalidProviderToken") }
            // A connection's first token may be old already, so the age that counts is the token's own.
            if let jwt, now.since(jwt.issued) < 1200 { throw Refusal(429, "TooManyProviderTokenUpdates") }
            jwt = (header, Date(timeIntervalSince1970: seconds))
        }
        guard now.since(jwt?.issued ?? now) <= 3600 else { throw Refusal(403, "ExpiredProviderToken") }
    }

    private static func json(_ bytes: [UInt8]) -> JSONValue? {
        var parser = JSONParser(bytes)
        return try? parser.document(file: "")
    }
}
