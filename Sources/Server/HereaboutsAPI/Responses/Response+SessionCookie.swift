import Foundation
import HereaboutsHTTP

extension Response {
    /// The elements are optional so that a URL's host, which may be nil, can be looked up directly.
    private static let localHosts: Set<String?> = ["localhost", "127.0.0.1", "::1"]
    /// The header in which the editor's page says where the server's root is, such as "/places/". A proxy may have
    /// stripped that from the request.
    private static let rootHeader = "x-server-root"
    /// Every route that takes a session is under one of these. "v1/config" does not match "v1/config.json".
    private static let sessionPaths = ["editor/api", "v1/stories", "v1/config"]

    /// The response, with the headers that give a browser a session.
    ///
    /// The cookie is marked `Secure` (for https only), except on plain http to this machine, where Safari would refuse
    /// a `Secure` cookie.
    consuming func withSessionCookie(secret: String, seconds: Int, for request: Request) -> Response {
        // The Origin header is preferred, since a proxy may have rewritten the Host header.
        let origin = URL(string: request.header("origin") ?? "http://" + (request.header("host") ?? ""))
        let isLocal = origin?.scheme == "http" && Self.localHosts.contains(origin?.host)
        let attributes = "Max-Age=\(seconds); HttpOnly; SameSite=Strict" + (isLocal ? "" : "; Secure")
        for path in Self.cookiePaths(for: request) {
            headers.append(("Set-Cookie", "\(Access.sessionCookie)=\(secret); Path=\(path); \(attributes)"))
        }
        return self
    }

    /// A cookie has one path, so the browser is given a copy for each. It then sends none to the public site's pages,
    /// or to anything else on the host. A client that does not say where the root is gets one cookie for the whole host.
    private static func cookiePaths(for request: Request) -> [String] {
        // A semicolon would end the path and start another attribute.
        guard let root = request.header(rootHeader), root.hasPrefix("/"), root.hasSuffix("/"), !root.contains(";")
        else { return ["/"] }
        return sessionPaths.map { root + $0 }
    }
}
