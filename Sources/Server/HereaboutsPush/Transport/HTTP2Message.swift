/// What the other side of an ``HTTP2Session`` has sent on one stream. The client for Apple's push service receives
/// responses, and the local server that stands in for that service receives requests.
struct HTTP2Message {
    /// A response's HTTP status. Zero for a request, and for a stream that closed with no response.
    var status = 0
    /// A request's headers, with pseudo-headers such as `:path`. A client has no use for a response's, and keeps none.
    var headers: [(name: String, value: String)] = []
    var body: [UInt8] = []

    var hasStatus: Bool { status != 0 }

    /// The value of the first header of a name. Nil if there is none.
    func header(_ name: String) -> String? {
        headers.first { $0.name == name }?.value
    }
}
