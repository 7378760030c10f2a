import HereaboutsText

/// An HTTP request, checked and decoded. The server hands one to its ``Responder`` once the whole body has arrived.
package struct Request: Sendable {
    package let method: String
    /// The segments of the path, decoded. `/v1/stories` gives `["v1", "stories"]`.
    package var path: [String]
    /// Whether the path ends with a slash, which changes what a page's relative links mean.
    package let endsWithSlash: Bool
    /// The query's parameters, decoded and in order. One that has no `=` has an empty value.
    package let query: [(name: String, value: String)]
    /// The headers in order, with their names in lower case.
    package let headers: [(name: String, value: String)]
    /// The IP address at the other end of the socket, which may be a proxy's. See ``ClientAddress``.
    package let peer: String
    /// False for HTTP/1.0.
    package let isHTTP11: Bool
    /// The port that the server listens on, by which an admin's page can recognise a visit that came through no proxy.
    /// The server sets it just after making the request.
    package var localPort = 0
    /// Empty at first, since a request is made from its headers. The server appends the body as it arrives.
    package var body: [UInt8] = []

    /// Checks the headers, and decodes `target`, which is the path and query as they were sent.
    ///
    /// It refuses ambiguous requests, such as one that gives two lengths for its body, which the HTTP library
    /// (libmicrohttpd 0.9) lets through. A proxy in front might read such a request differently, and so let an attacker
    /// hide a second request inside it.
    package init(
        method: String, target: [UInt8], isHTTP11: Bool, headers: [(name: String, value: String)], peer: String
    ) throws(HTTPError) {
        try Self.checkNames(of: headers)
        try Self.checkHost(in: headers, isHTTP11: isHTTP11)
        try Self.checkBodyLength(in: headers)
        let decoded = try RequestTarget(target)

        self.method = method
        self.path = decoded.path
        self.endsWithSlash = decoded.endsWithSlash
        self.query = decoded.query
        self.headers = headers
        self.peer = peer
        self.isHTTP11 = isHTTP11
    }

    /// The value of the last header of a name, which must be given in lower case. Nil if there is none.
    package func header(_ name: String) -> String? {
        headers.last { $0.name == name }?.value
    }

    /// What follows a scheme, such as `bearer`, in the Authorization header. Give the scheme in lower case.
    ///
    /// Nil if the header is missing, malformed or of another scheme.
    package func credentials(scheme: String) -> String? {
        guard let words = header("authorization")?.split(separator: " ") else { return nil }
        guard words.count == 2, words[0].lowercased() == scheme else { return nil }
        return String(words[1])
    }

    /// The values of the cookies of a name, in order. A browser may have several, each for a different path.
    package func cookies(named name: String) -> [String] {
        let prefix = name + "="
        let cookies = headers.filter { $0.name == "cookie" }.flatMap { $0.value.split(separator: ";").map(\.trimmed) }
        return cookies.filter { $0.hasPrefix(prefix) }.map { String($0.dropFirst(prefix.count)) }
    }

    private static func checkNames(of headers: [(name: String, value: String)]) throws(HTTPError) {
        let visibleASCII = UInt8(ascii: "!")...UInt8(ascii: "~")
        for header in headers {
            guard !header.name.isEmpty, header.name.utf8.allSatisfy({ visibleASCII.contains($0) }) else {
                throw .malformed("a header's name has a space or an odd character in it")
            }
        }
    }

    private static func checkHost(in headers: [(name: String, value: String)], isHTTP11: Bool) throws(HTTPError) {
        // HTTP/1.0 may leave the header out.
        let allowedCounts = isHTTP11 ? 1...1 : 0...1
        let hostCount = headers.count { $0.name == "host" }
        guard allowedCounts.contains(hostCount) else {
            throw .malformed("a request needs exactly one Host header")
        }
    }

    /// Requires that there be only one way to tell where the body ends.
    private static func checkBodyLength(in headers: [(name: String, value: String)]) throws(HTTPError) {
        let lengthHeaders = headers.filter { $0.name == "content-length" || $0.name == "transfer-encoding" }
        guard lengthHeaders.count <= 1 else {
            throw .malformed("a request may have only one Content-Length or Transfer-Encoding header")
        }
        guard let header = lengthHeaders.first else { return }
        let isValid =
            if header.name == "content-length" {
                !header.value.isEmpty && header.value.utf8.allSatisfy(\.isDigit)
            } else {
                header.value.lowercased() == "chunked"
            }
        guard isValid else {
            throw .malformed("Content-Length must be a number, and Transfer-Encoding chunked")
        }
    }
}
