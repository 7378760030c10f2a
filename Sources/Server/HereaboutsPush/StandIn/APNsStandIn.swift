import Foundation
import HereaboutsText
import Synchronization

/// A strict APNs on loopback, with real TLS and HTTP/2, for tests and the demo.
package final class APNsStandIn: Sendable {
    package struct Receipt: Sendable {
        package let token: String
        package let time: Date
        package let isSilent: Bool
        package let expires: Date
        package let collapseID: String?
        package let authorization: String
        let body: [UInt8]

        package var payload: JSONValue {
            (try? JSONValue(parsing: String(decoding: body, as: UTF8.self), file: "")) ?? .null
        }
    }

    /// What can go wrong with a request that is in order.
    package enum Fault: Sendable {
        case refuse(APNsRules.Refusal)
        case refuseStream
        /// This request is the first that is not processed.
        case goAway(reason: String)
        /// The push is accepted, and the connection is cut before the answer.
        case cut
        /// The push is accepted, and no answer ever comes.
        case silence
    }

    package struct State: Sendable {
        /// The pushes that were accepted, unless `onAccept` takes them.
        package var accepted: [Receipt] = []
        package var onAccept: (@Sendable (Receipt) -> Void)?
        package var refusals: [String] = []
        package var connections = 0
        /// Each meets one request, in turn. Nil lets one pass.
        package var faults: [Fault?] = []
        package var devices: [String: APNsRules.Device] = [:]
        /// What a token that is not listed is.
        package var otherDevices = APNsRules.Device.installed
        fileprivate var isStopped = false
    }

    package static let topic = "org.example.reader"

    package let state = Mutex(State())
    package let endpoint: APNsClient.Endpoint
    /// The key that it accepts.
    package let signer: ProviderToken
    private let identity = SigningKey()
    private let now: @Sendable () -> Date

    /// Serves until ``stop()``.
    package init(now: @escaping @Sendable () -> Date = { Date() }) throws(TransportError) {
        let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        var (address, length) = (sockaddr_in(), socklen_t(MemoryLayout<sockaddr_in>.size))
        (address.sin_family, address.sin_addr.s_addr) = (sa_family_t(AF_INET), INADDR_LOOPBACK.bigEndian)
        let isListening = withUnsafeMutablePointer(to: &address) { pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(listener, $0, length) == 0 && listen(listener, 64) == 0 && getsockname(listener, $0, &length) == 0
            }
        }
        guard isListening else { throw TransportError("the stand-in for APNs could not listen") }
        (self.now, signer) = (now, ProviderToken(key: SigningKey(), keyID: "STANDINKEY", teamID: "STANDINTEA"))
        endpoint = APNsClient.Endpoint(
            host: "127.0.0.1", port: Int(address.sin_port.bigEndian), authority: identity.loopbackCertificate)
        Thread.detachNewThread { [self] in
            while !isStopped {
                var watched = pollfd(fd: listener, events: Int16(POLLIN), revents: 0)
                guard poll(&watched, 1, 50) > 0, case let peer = accept(listener, nil, nil), peer >= 0 else { continue }
                _ = fcntl(peer, F_SETFD, FD_CLOEXEC)
                Thread.detachNewThread { [self] in try? serve(peer) }
            }
            close(listener)
        }
    }

    package func stop() { state.withLock { $0.isStopped = true } }

    package var accepted: [Receipt] { state.withLock { $0.accepted } }

    package func makeClient(patience: Duration = .seconds(20)) -> APNsClient {
        APNsClient(endpoint, token: signer, topic: Self.topic, patience: patience, now: now)
    }

    /// What a phone that has been out of reach is given: only the last push, which may be after its expiry.
    package func takeStored(for token: String) -> Receipt? {
        state.withLock { state in
            defer { state.accepted.removeAll { $0.token == token } }
            return state.accepted.last { $0.token == token }
        }
    }

    private var isStopped: Bool { state.withLock { $0.isStopped } }

    private func serve(_ socket: Int32) throws(TransportError) {
        let session = HTTP2Session(
            try TLSChannel(accepted: socket, key: identity, certificate: endpoint.authority ?? ""), isServer: true)
        state.withLock { $0.connections += 1 }
        var (rules, limit, isLeaving) = (APNsRules(signer: signer, topic: Self.topic), 1, false)
        while !isStopped {
            for case .request(let stream, let request) in try session.exchange(waiting: 0.05) where !isLeaving {
                var refusal: APNsRules.Refusal?
                switch judge(request, by: &rules) {
                case .refuse(let found): refusal = found
                case .refuseStream:
                    session.refuse(stream)
                    continue
                case .goAway(let reason):
                    session.goAway(after: max(stream - 2, 0), saying: (["reason": reason] as JSONValue).bytes)
                    isLeaving = true
                    continue
                case .cut: return
                case .silence: continue
                case nil: break
                }
                let answer = refusal.map {
                    [
                        "reason": $0.reason,
                        "timestamp": $0.timestamp.map { ($0.timeIntervalSince1970 * 1000).rounded() },
                    ] as JSONValue
                }
                let id = request.headers.first { $0.name == "apns-id" }?.value ?? UUID().uuidString.lowercased()
                session.respond(
                    on: stream, HTTP2Session.Headers([(":status", "\(refusal?.status ?? 200)"), ("apns-id", id)]),
                    body: answer?.bytes ?? [])
                // One stream until a good request, and again after a rejection. A dead token is none.
                if refusal?.status != 410, case let wanted = refusal == nil ? 1000 : 1, wanted != limit {
                    session.limitStreams(to: wanted)
                    limit = wanted
                }
            }
        }
    }

    private func judge(_ request: HTTP2Session.Message, by rules: inout APNsRules) -> Fault? {
        let (time, header) = (now(), { (name: String) in request.headers.first { $0.name == name }?.value })
        var (fault, token) = (Fault?.none, "")
        do {
            token = try rules.check(request.headers, body: request.body, at: time) { token in
                state.withLock { $0.devices[token] ?? $0.otherDevices }
            }
            fault = state.withLock { $0.faults.isEmpty ? nil : $0.faults.removeFirst() }
        } catch {
            fault = .refuse(error)
        }
        switch fault {
        case .refuse(let refusal): state.withLock { $0.refusals.append(refusal.reason) }
        case .refuseStream, .goAway: break
        case .cut, .silence, nil:
            let receipt = Receipt(
                token: token, time: time, isSilent: header("apns-push-type") == "background",
                expires: Date(timeIntervalSince1970: header("apns-expiration").flatMap(Double.init) ?? 0),
                collapseID: header("apns-collapse-id"),
                authorization: header("authorization") ?? "", body: request.body)
            if let onAccept = state.withLock({ $0.onAccept }) {
                onAccept(receipt)
            } else {
                state.withLock { $0.accepted.append(receipt) }
            }
        }
        return fault
    }
}
