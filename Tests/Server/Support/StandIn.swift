import Foundation
import HereaboutsHTTP
import Synchronization

/// A mock HTTP server on loopback that plays someone else's service, such as a geocoder, a feed or a WordPress site.
///
/// It answers with the test's closure, and records every request.
final class StandIn: Sendable {
    /// Makes the response to a request. It runs on a worker thread, and so may block to play a slow service.
    typealias Answering = @Sendable (Request) -> Response

    private final class RecordingResponder: Responder {
        struct State {
            var handler: Answering
            var requests: [Request] = []
        }

        let state: Mutex<State>

        init(_ handler: @escaping Answering) {
            state = Mutex(State(handler: handler))
        }

        func reply(to request: Request) -> Reply {
            let currentHandler = state.withLock { state in
                state.requests.append(request)
                return state.handler
            }
            let work = WorkKind("stand-in", workers: 8, capacity: 256)
            return .later(work, client: nil) { currentHandler(request) }
        }

        func noteRefusal(_ error: HTTPError) {}
    }

    private let responder: RecordingResponder
    private let http: HTTPServer

    init(_ handler: @escaping Answering) throws {
        responder = RecordingResponder(handler)
        http = try HTTPServer(host: "127.0.0.1", port: 0, responder: responder)
    }

    deinit { http.stop() }

    var address: String { "http://127.0.0.1:\(http.port)" }

    /// Every request so far, including any that is still being answered.
    var requests: [Request] { responder.state.withLock { $0.requests } }

    /// Changes how later requests are answered.
    func answer(with handler: @escaping Answering) { responder.state.withLock { $0.handler = handler } }
}

extension Request {
    /// The first value of a query parameter.
    subscript(name: String) -> String? { query.first { $0.name == name }?.value }
}

extension Response {
    /// A successful response in plain text.
    init(text: String) {
        self.init(type: "text/plain", body: Array(text.utf8))
    }
}
