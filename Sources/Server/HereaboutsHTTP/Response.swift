import HereaboutsText

/// A whole HTTP response, which a ``Responder`` makes and the server sends.
package struct Response: Sendable {
    /// Room for the headers that routes usually add, so that the array is allocated only once.
    private static let usualHeaderCount = 8

    /// 204 No Content.
    package static let empty = Response(status: 204, type: nil)

    package var status: Int
    /// The server adds `Content-Length` by itself.
    package var headers: [(name: String, value: String)]
    package var body: [UInt8]

    /// Makes a response from bytes. `type` is the `Content-Type`, and nil leaves that header out.
    package init(status: Int = 200, type: String? = "application/json", body: [UInt8] = []) {
        self.status = status
        self.body = body
        headers = []
        headers.reserveCapacity(Self.usualHeaderCount)
        if let type {
            headers.append(("Content-Type", type))
        }
    }

    package init(status: Int = 200, json: JSONValue) {
        self.init(status: status, body: json.bytes)
    }

    /// Renders a refusal as `{"error": {"code": ..., "message": ..., "field": ...}}`, which no cache may keep.
    package init(_ error: HTTPError) {
        let detail: JSONValue = ["code": error.code, "message": error.message, "field": error.field]
        self.init(status: error.status, json: ["error": detail])
        headers += error.headers
        headers.append(("Cache-Control", "no-store"))
    }

    /// Returns the response with one more header. An earlier header of the same name stays.
    package consuming func with(_ name: String, _ value: String) -> Response {
        headers.append((name, value))
        return self
    }
}
