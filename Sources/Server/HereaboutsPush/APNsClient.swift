import Foundation
import HereaboutsText
import HereaboutsWire

/// One long-lived connection to one of Apple's two push services.
package final class APNsClient: PushSender, @unchecked Sendable {
    package struct Endpoint: Sendable {
        package static let production = Endpoint(host: "api.push.apple.com")
        package static let sandbox = Endpoint(host: "api.sandbox.push.apple.com")

        package var host: String
        package var port: Int
        /// Certificates to trust in place of the system's, in PEM.
        package var authority: String?

        package init(host: String, port: Int = 443, authority: String? = nil) {
            (self.host, self.port, self.authority) = (host, port, authority)
        }
    }

    /// The pushes of one call, and how far they have got.
    private struct Batch {
        let pushes: [Push]
        var outcomes: [PushOutcome]
        var queue: ArraySlice<Int>
        var flying: [Int32: Int] = [:]
        /// What a new connection or token has been tried for already.
        var remedies: Set<String> = []
        var needsNewConnection = false
        var refusals = 0
        var answers = 0

        mutating func halt(_ cause: String) {
            for index in queue { outcomes[index] = .halted(cause) }
            queue = []
        }
    }

    private static let mostStreams = 1000
    /// No push starts after this, so that the call ends inside the outbox's lease.
    private static let startingTime = Duration.seconds(10)

    private let endpoint: Endpoint
    private let token: ProviderToken
    private let topic: String
    private let patience: Duration
    private let now: @Sendable () -> Date
    private let lock = NSLock()
    private var session: HTTP2Session?
    private var lastHeard = ContinuousClock.now

    /// - Parameter patience: How long to wait for an answer.
    package init(
        _ endpoint: Endpoint, token: ProviderToken, topic: String, patience: Duration = .seconds(20),
        now: @escaping @Sendable () -> Date = { Date() }
    ) {
        (self.endpoint, self.token, self.topic, self.patience, self.now) = (endpoint, token, topic, patience, now)
    }

    package func send(_ pushes: [Push], while isWanted: () -> Bool = { true }) -> [PushOutcome] {
        let lastStart = ContinuousClock.now + Self.startingTime
        lock.lock()
        defer { lock.unlock() }
        var batch = Batch(pushes: pushes, outcomes: pushes.map { _ in .unsent }, queue: Array(pushes.indices)[...])
        var barren = 0
        while !batch.queue.isEmpty, .now < lastStart, isWanted() {
            let answers = batch.answers
            do {
                try run(&batch, on: connect(), until: lastStart, while: isWanted)
            } catch {
                if session == nil { batch.halt("APNs at \(endpoint.host) could not be reached: \(error)") }
                batch.needsNewConnection = true
            }
            for index in batch.flying.values { batch.outcomes[index] = .unknown }
            // Apple blocks a sender that connects again and again.
            barren += batch.answers == answers ? 1 : 0
            if barren == 3 { batch.halt(session?.farewell.flatMap(Self.reason) ?? "APNs keeps closing the connection") }
            if batch.needsNewConnection || session?.takesRequests != true { session = nil }
            (batch.flying, batch.needsNewConnection) = ([:], false)
        }
        return batch.outcomes
    }

    /// A connection that has been idle is tried with a ping, since a push into a dead one has an unknown outcome.
    private func connect() throws(TransportError) -> HTTP2Session {
        if let session, (try? session.exchange(waiting: 0)) != nil, session.takesRequests {
            guard lastHeard.duration(to: .now) > .seconds(15) else { return session }
            let pongs = session.pongs
            session.ping()
            if (try? wait(on: session, seconds: 3) { session.pongs > pongs }) != nil, session.takesRequests {
                return session
            }
        }
        session = nil
        let new = HTTP2Session(
            try TLSChannel(host: endpoint.host, port: endpoint.port, authority: endpoint.authority), isServer: false)
        // Until its settings come, the library would take the limit to be 100 streams. APNs starts at one.
        try wait(on: new, seconds: 5) { new.hasSettings }
        session = new
        return new
    }

    private func wait(on session: HTTP2Session, seconds: Int, until isDone: () -> Bool) throws(TransportError) {
        let deadline = ContinuousClock.now + .seconds(seconds)
        while !isDone() {
            guard .now < deadline else { throw TransportError("it did not answer") }
            _ = try session.exchange(waiting: 0.2)
        }
    }

    private func run(
        _ batch: inout Batch, on session: HTTP2Session, until lastStart: ContinuousClock.Instant,
        while isWanted: () -> Bool
    ) throws(TransportError) {
        let jwt = token.text(at: now())
        lastHeard = .now
        while true {
            let mayStart =
                !batch.queue.isEmpty && !batch.needsNewConnection && session.takesRequests && .now < lastStart
                && isWanted()
            if mayStart { start(&batch, on: session, jwt: jwt) }
            guard !batch.flying.isEmpty || mayStart && !batch.queue.isEmpty else { return }
            for case .closed(let stream, let answer, let isRefused) in try session.exchange(waiting: 0.05) {
                lastHeard = .now
                if let index = batch.flying.removeValue(forKey: stream) {
                    settle(index, answer, isRefused: isRefused, &batch, jwt: jwt)
                }
            }
            guard .now < min(lastHeard, lastStart) + patience else { throw TransportError("it did not answer") }
        }
    }

    private func start(_ batch: inout Batch, on session: HTTP2Session, jwt: String) {
        let (time, limit) = (now(), min(session.streamLimit, Self.mostStreams))
        var shared: (message: Push.Message, headers: HTTP2Session.Headers)?
        while batch.flying.count < limit, let index = batch.queue.popFirst() {
            let push = batch.pushes[index]
            guard push.message.expires > time else { continue }
            // APNs holds refusals against the connection, so it is not asked about what is plainly wrong.
            guard push.message.payload.count <= DealPush.largestBytes, !push.token.isEmpty,
                push.token.utf8.allSatisfy({ $0.isDigit || (97...102).contains($0 | 32) })
            else {
                batch.outcomes[index] =
                    push.message.payload.count > DealPush.largestBytes
                    ? .failed("PayloadTooLarge") : .badToken("BadDeviceToken")
                continue
            }
            if shared?.message !== push.message { shared = (push.message, headers(for: push.message, jwt: jwt)) }
            guard
                let stream = session.request(
                    path: "/3/device/" + push.token, shared?.headers ?? HTTP2Session.Headers(),
                    body: push.message.payload)
            else {
                batch.queue.append(index)
                batch.needsNewConnection = true
                return
            }
            batch.flying[stream] = index
        }
    }

    private func headers(for message: Push.Message, jwt: String) -> HTTP2Session.Headers {
        HTTP2Session.Headers([
            (":method", "POST"), (":scheme", "https"), (":authority", endpoint.host),
            ("authorization", "bearer " + jwt), ("apns-topic", topic),
            ("apns-push-type", message.isSilent ? "background" : "alert"),
            ("apns-priority", message.isSilent ? "5" : "10"),
            ("apns-expiration", "\(Int(message.expires.clampedToCalendar.timeIntervalSince1970))"),
            ("apns-collapse-id", message.collapseID),
        ])
    }

    private func settle(
        _ index: Int, _ answer: HTTP2Session.Message, isRefused: Bool, _ batch: inout Batch, jwt: String
    ) {
        guard answer.status != 0 else {
            batch.refusals += 1
            if !isRefused {
                batch.outcomes[index] = .unknown
            } else if batch.refusals <= 3 * batch.pushes.count {
                batch.queue.append(index)
            }
            return
        }
        let outcome = PushOutcome(status: answer.status, body: answer.body)
        batch.answers += 1
        if answer.status == 503 { batch.needsNewConnection = true }
        guard case .halted(let reason) = outcome else {
            batch.outcomes[index] = outcome
            return
        }
        batch.queue.append(index)
        // Each of these gets one more try, on a new connection, where a new token is not counted as a change.
        let isCurable = ["ExpiredProviderToken", "UnrelatedKeyIdInToken", "IdleTimeout"].contains(reason)
        guard isCurable, batch.remedies.insert(reason).inserted || batch.needsNewConnection else {
            return batch.halt(reason)
        }
        if reason == "ExpiredProviderToken" { token.discard(jwt) }
        batch.needsNewConnection = true
    }

    private static func reason(in farewell: [UInt8]) -> String? {
        if case .halted(let reason) = PushOutcome(status: 403, body: farewell), !farewell.isEmpty {
            reason
        } else {
            nil
        }
    }
}
