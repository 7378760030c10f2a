import Foundation
import HereaboutsModel
import HereaboutsPush
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Synchronization
import Testing

@Suite final class APNsTests: Sendable {
    private let clock = TestServer.Shared()
    private let apns: APNsStandIn

    init() throws {
        apns = try APNsStandIn { [clock] in clock.now.withLock { $0 } }
    }

    deinit { apns.stop() }

    private func pushes(
        _ count: Int, payload: [UInt8] = DealPush(.wake(usesCachedFix: false, recalled: []), expires: .noon).payload
    ) -> [Push] {
        let message = Push.Message(payload: payload, isSilent: true, expires: .noon + 86_400, collapseID: "c")
        return (0..<count).map { Push(token: String(format: "%064x", $0), message: message) }
    }

    private func inject(_ faults: APNsStandIn.Fault?...) { apns.state.withLock { $0.faults = faults } }

    @Test func aBurstGoesOverOneConnectionThatStartsWithOneStream() {
        let client = apns.makeClient()
        for _ in 0..<2 { #expect(client.send(pushes(1500)).allSatisfy { $0 == .accepted }) }
        #expect(apns.state.withLock { ($0.connections, $0.accepted.count, $0.refusals) } == (1, 3000, []))
    }

    @Test func everySignatureHasItsFullLength() {
        let key = SigningKey()
        let signatures = (0..<1500).map { key.signature(of: [UInt8(truncatingIfNeeded: $0)]) }
        #expect(signatures.enumerated().allSatisfy { key.verifies($1, of: [UInt8(truncatingIfNeeded: $0)]) })
        #expect(!key.verifies(signatures[0], of: [1]) && !SigningKey().verifies(signatures[0], of: [0]))
    }

    /// R20.
    @Test func fiftyWorkersShareOneTokenThatIsRenewedBetweenTwentyAndSixtyMinutes() {
        let (client, batch) = (apns.makeClient(), pushes(1))
        clock.now.withLock { $0 += 45 * 60 }
        for _ in 0..<36 {
            DispatchQueue.concurrentPerform(iterations: 50) { _ in #expect(client.send(batch) == [.accepted]) }
            clock.now.withLock { $0 += 300 }
        }
        let starts = Dictionary(grouping: apns.accepted, by: \.authorization).values.map { $0[0].time }.sorted()
        #expect(
            starts.count == 4 && zip(starts, starts.dropFirst()).allSatisfy { (1200..<3600).contains($1.since($0)) })
    }

    @Test(arguments: [
        (400, "BadDeviceToken", PushOutcome.badToken("BadDeviceToken")),
        (400, "DeviceTokenNotForTopic", .badToken("DeviceTokenNotForTopic")),
        (400, "BadCollapseId", .failed("BadCollapseId")), (400, "TopicDisallowed", .halted("TopicDisallowed")),
        (400, "IdleTimeout", .accepted),
        (403, "ExpiredProviderToken", .accepted), (403, "UnrelatedKeyIdInToken", .accepted),
        (403, "InvalidProviderToken", .halted("InvalidProviderToken")),
        (403, "BadEnvironmentKeyIdInToken", .halted("BadEnvironmentKeyIdInToken")),
        (403, "Forbidden", .failed("Forbidden")), (404, "BadPath", .failed("BadPath")),
        (410, "ExpiredToken", .dead(since: .noon)), (413, "PayloadTooLarge", .failed("PayloadTooLarge")),
        (429, "TooManyRequests", .retry(afterSeconds: 60, "TooManyRequests")),
        (429, "TooManyProviderTokenUpdates", .halted("TooManyProviderTokenUpdates")),
        (500, "InternalServerError", .retry(afterSeconds: 900, "InternalServerError")),
        (503, "Shutdown", .retry(afterSeconds: 900, "Shutdown")), (400, "Novel", .failed("Novel")),
        (502, "Novel", .retry(afterSeconds: 900, "Novel")),
    ])
    func eachRefusalHasItsReaction(status: Int, reason: String, outcome: PushOutcome) {
        inject(.refuse(APNsRules.Refusal(status, reason, timestamp: .noon)))
        let outcomes = apns.makeClient().send(pushes(3))
        #expect(outcomes == [outcome] + Array(repeating: outcome == .halted(reason) ? outcome : .accepted, count: 2))
    }

    @Test func aTokenThatExpiresAgainMeansAWrongClock() {
        let expired = APNsStandIn.Fault.refuse(APNsRules.Refusal(403, "ExpiredProviderToken"))
        inject(expired, expired)
        #expect(apns.makeClient().send(pushes(1))[0].explanation.contains("clock"))
    }

    @Test func whatWasNotProcessedIsSentAgainOnceAndWhatMayHaveBeenIsNot() {
        var dice = Dice(seed: 2)
        let kinds: [APNsStandIn.Fault] = [
            .refuseStream, .goAway(reason: "Shutdown"), .refuse(APNsRules.Refusal(400, "BadDeviceToken")),
        ]
        apns.state.withLock { $0.faults = (0..<400).map { _ in dice.chance(0.03) ? kinds[dice.pick(0...2)] : nil } }
        let (client, batch) = (apns.makeClient(patience: .seconds(30)), pushes(400))
        let outcomes = client.send(batch)
        #expect(
            zip(batch, outcomes).filter { $1 == .accepted }.map(\.0.token).sorted()
                == apns.accepted.map(\.token).sorted())
        #expect(!outcomes.contains(.unknown) && apns.state.withLock { $0.connections } > 1)
        inject(.cut)
        #expect(client.send(pushes(1)) == [.unknown] && client.send(pushes(1)) == [.accepted])
        inject(.silence)
        #expect(apns.makeClient(patience: .milliseconds(300)).send(pushes(1)) == [.unknown])
    }

    @Test func nothingLeavesAfterItsExpiryOrOnceItIsNotWanted() {
        #expect(apns.makeClient().send(pushes(2)) { false } == [.unsent, .unsent])
        #expect(
            apns.makeClient().send(pushes(1, payload: Array(repeating: 32, count: 4097))) == [
                .failed("PayloadTooLarge")
            ])
        clock.now.withLock { $0 += 86_400 }
        #expect(apns.makeClient().send(pushes(1)) == [.unsent] && apns.accepted.isEmpty)
    }

    @Test func aCertificateThatIsNotTrustedOrIsForAnotherNameGetsNoToken() {
        let endpoints = [
            APNsClient.Endpoint(host: "127.0.0.1", port: apns.endpoint.port),
            .init(host: "127.0.0.1", port: apns.endpoint.port, authority: SigningKey().loopbackCertificate),
            .init(host: "localhost", port: apns.endpoint.port, authority: apns.endpoint.authority),
        ]
        for endpoint in endpoints {
            #expect(
                APNsClient(endpoint, token: apns.signer, topic: APNsStandIn.topic).send(pushes(1))[0].explanation
                    .contains("certificate is not trusted"))
        }
        #expect(apns.state.withLock { $0.connections } == 0)
    }

    @Test func theStandInRefusesEachBrokenRule() throws {
        let jwt = { (key: SigningKey, id: String, time: Date) in
            "bearer " + ProviderToken(key: key, keyID: id, teamID: self.apns.signer.teamID).text(at: time)
        }
        let (key, id) = (apns.signer.key, apns.signer.keyID)
        let good = [
            ":method": "POST", ":path": "/3/device/abcd", "authorization": jwt(key, id, .noon),
            "apns-topic": APNsStandIn.topic, "apns-push-type": "background", "apns-priority": "5",
        ]
        func reason(
            _ changes: [String: String?], body: String = #"{"aps":{"content-available":1}}"#,
            after earlier: Bool = false
        ) -> String {
            var rules = APNsRules(signer: apns.signer, topic: APNsStandIn.topic)
            do {
                for headers in (earlier ? [good] : []) + [
                    good.mapValues(Optional.some).merging(changes) { $1 }.compactMapValues { $0 }
                ] {
                    _ = try rules.check(headers.map { ($0, $1) }, body: Array(body.utf8), at: .noon) {
                        [
                            "dead": .uninstalled(noticed: .noon), "face": .otherApp,
                            "fade": .uninstalled(noticed: .noon + 1),
                        ][$0] ?? .installed
                    }
                }
                return "OK"
            } catch {
                return error.reason
            }
        }
        let cases: [([String: String?], String)] = [
            ([:], "OK"), ([":method": "GET"], "MethodNotAllowed"), ([":path": "/3/x"], "BadPath"),
            ([":path": "/3/device/"], "MissingDeviceToken"),
            ([":path": "/3/device/abc"], "BadDeviceToken"), ([":path": "/3/device/dead"], "Unregistered"),
            ([":path": "/3/device/fade"], "OK"), ([":path": "/3/device/face"], "DeviceTokenNotForTopic"),
            (["authorization": nil], "MissingProviderToken"),
            (["authorization": jwt(SigningKey(), id, .noon)], "InvalidProviderToken"),
            (["authorization": jwt(key, id, .noon + 9)], "InvalidProviderToken"),
            (["authorization": jwt(key, id, .noon - 3601)], "ExpiredProviderToken"),
            (["authorization": jwt(key, "OTHERENV00", .noon)], "BadEnvironmentKeyIdInToken"),
            (["apns-topic": nil], "MissingTopic"), (["apns-topic": "a.b"], "TopicDisallowed"),
            (["apns-topic": APNsStandIn.topic + ".voip"], "BadTopic"), (["apns-push-type": nil], "InvalidPushType"),
            (["apns-priority": nil], "BadPriority"),
            (["apns-id": "A0000000-0000-0000-0000-000000000000"], "BadMessageId"),
            (["apns-expiration": "1.5"], "BadExpirationDate"),
            (["apns-collapse-id": String(repeating: "a", count: 65)], "BadCollapseId"),
        ]
        #expect(cases.map { reason($0.0) } == cases.map(\.1))
        #expect(
            ["", #"{"aps":{"content-available":1,"badge":1}}"#, String(repeating: " ", count: 4097)].map {
                reason([:], body: $0)
            } == ["PayloadEmpty", "InvalidPushType", "PayloadTooLarge"])
        #expect(
            [id, "ANOTHERKEY"].map { reason(["authorization": jwt(key, $0, .noon - 1)], after: true) } == [
                "TooManyProviderTokenUpdates", "UnrelatedKeyIdInToken",
            ])
        _ = apns.makeClient().send(pushes(1) + pushes(1))
        #expect(apns.takeStored(for: pushes(1)[0].token) != nil && apns.accepted.isEmpty)
    }

    @Test func anyStoryFitsInAPushAndReadsBack() throws {
        var dice = Dice(seed: 4)
        for _ in 0..<60 {
            let text = { (most: Int) in
                String(repeating: ["a", "\"", "\u{1}", "𝄞"][dice.pick(0...3)], count: dice.pick(1...most))
            }
            var story = Story.at(0, id: text(200))
            (story.title, story.blurb, story.publisher, story.kind) = (
                text(300), text(4000), text(200), .deal(.presence)
            )
            (story.categories, story.link) = (
                (0..<30).map { _ in text(100) },
                URL(string: "https://example.org/" + String(repeating: "a", count: dice.pick(1...1980)))
            )
            let payload = DealPush(.alert(story, sent: .noon), expires: .noon).payload
            guard case .alert(let read, _) = try DealPush(payload: JSONValue(Data(payload))).content else {
                throw FieldError("no alert")
            }
            #expect(
                payload.count <= 4096 && read.id == story.id && story.title.hasPrefix(read.title.dropLast())
                    && DealPush.collapseID(for: story.id).utf8.count <= 64)
        }
    }

    @Test func theCommandSendsOnePushAndExplainsARefusal() throws {
        let (real, scratch) = (try APNsStandIn(), try Scratch())
        defer { real.stop() }
        for (name, text) in [
            ("AuthKey_STANDINKEY.p8", real.signer.key.pem), ("wrong.p8", SigningKey().pem),
            ("ca.pem", real.endpoint.authority ?? ""),
        ] { try scratch.write(name, text) }
        let push = { (words: String) in
            try scratch.hereabouts(
                "push \(words) --apns-team STANDINTEA --apns-topic \(APNsStandIn.topic) --apns-server 127.0.0.1:\(real.endpoint.port) --apns-ca ca.pem"
            )
        }
        #expect(
            try push("abcd --apns-key AuthKey_STANDINKEY.p8 --title \(String(repeating: "é", count: 5000))").status == 0
                && real.accepted.count == 1)
        for (words, cause) in [
            ("abc --apns-key AuthKey_STANDINKEY.p8", "other environment"),
            ("abcd --apns-key wrong.p8 --apns-key-id STANDINKEY", "does not accept the key"),
            ("abcd --apns-key ca.pem", "ca.pem: this is not an APNs key"),
            ("abcd --apns-key wrong.p8", "--apns-key-id"),
        ] {
            let outcome = try push(words)
            #expect(outcome.status == 1 && outcome.errors.contains(cause), "\(outcome.errors)")
        }
    }
}
