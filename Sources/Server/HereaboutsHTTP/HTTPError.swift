/// A refusal of a request, with a code that programs can rely on and a sentence for people.
///
/// Routes and the server throw it, and `Response.init(_:)` turns it into JSON for the client.
package struct HTTPError: Error {
    package let status: Int
    /// A stable name for the kind of refusal, such as `too_large`.
    package let code: String
    package let message: String
    /// The parameter or JSON member at fault, such as `places[0].lat`. Nil if no single one is.
    package let field: String?
    /// Headers to add to the response, such as `Retry-After`.
    package var headers: [(name: String, value: String)]

    package init(
        _ status: Int, _ code: String, _ message: String, field: String? = nil,
        headers: [(name: String, value: String)] = []
    ) {
        self.status = status
        self.code = code
        self.message = message
        self.field = field
        self.headers = headers
    }
}

// The refusals that the server makes by itself, before any route sees the request.
extension HTTPError {
    static let busy = HTTPError(503, "busy", "the server is busy or stopping", headers: [("Retry-After", "1")])

    static func malformed(_ message: String) -> HTTPError {
        HTTPError(400, "malformed_request", message)
    }

    static func tooSlow(limit: Duration) -> HTTPError {
        HTTPError(408, "too_slow", "the request did not arrive within \(limit)")
    }

    static func bodyTooLarge(limitBytes: Int) -> HTTPError {
        HTTPError(413, "too_large", "the body is larger than the limit of \(limitBytes) bytes")
    }

    /// The *target* is HTTP's name for the path and query of a request.
    static func targetTooLarge(limitBytes: Int, parameterLimit: Int) -> HTTPError {
        HTTPError(
            414, "too_large", "the address passes the limit of \(limitBytes) bytes or \(parameterLimit) parameters")
    }
}
