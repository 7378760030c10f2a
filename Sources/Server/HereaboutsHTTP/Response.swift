import HereaboutsText

package struct Response: Sendable {
    package var status: Int
    package var headers: [(name: String, value: String)]
    package var body: [UInt8]

    package static let empty = Response(status: 204, type: nil)

    package init(status: Int = 200, type: String? = "application/json", body: [UInt8] = []) {
        (self.status, self.body) = (status, body)
        headers = []
        headers.reserveCapacity(8)
        if let type { headers.append(("Content-Type", type)) }
    }

    package init(status: Int = 200, json: JSONValue) {
        self.init(status: status, body: json.bytes)
    }

    package init(_ error: HTTPError) {
        let detail: JSONValue = ["code": error.code, "message": error.message, "field": error.field]
        self.init(status: error.status, json: ["error": detail])
        headers += error.headers + [("Cache-Control", "no-store")]
    }

    package consuming func with(_ name: String, _ value: String) -> Response {
        headers.append((name, value))
        return self
    }
}

/// A refusal, with a code that programs can rely on and a sentence for people.
package struct HTTPError: Error {
    package let status: Int
    package let code: String
    package let message: String
    /// The parameter or JSON member at fault, such as `places[0].lat`.
    package let field: String?
    package var headers: [(name: String, value: String)]

    package init(
        _ status: Int, _ code: String, _ message: String, field: String? = nil,
        headers: [(name: String, value: String)] = []
    ) {
        (self.status, self.code, self.message, self.field, self.headers) = (status, code, message, field, headers)
    }

    static func malformed(_ message: String) -> HTTPError { HTTPError(400, "malformed_request", message) }
}

/// An answer, or the work of getting one.
package enum Reply: Sendable {
    case now(Response)
    /// Runs on a worker of its kind, so that it may wait without holding up other connections. The client is nil if it
    /// cannot be told from others.
    case later(WorkKind, client: String?, @Sendable () -> Response)
}

/// Whatever answers requests. This is all that the rest of the server knows of the HTTP library.
package protocol Responder: Sendable {
    /// Called on one of the threads that serve connections, so it must not wait.
    func reply(to request: Request) -> Reply
    /// Told of a request that was refused before it was whole.
    func noteRefusal(_ error: HTTPError)
}
