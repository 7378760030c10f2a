import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsSite

/// Who may call a ``Route``. ``API`` checks this before it calls the handler.
///
/// A *scope* is a level of rights: read, draft, publish or admin, each including those before it. An API key has one,
/// and so does the role of each person, except a retailer. The *editor* is the newsroom's web app.
enum Access: Equatable {
    /// Anyone, including a web page on another site. The handler may still ask for a secret of its own, such as the one
    /// with which a phone registered.
    case anyone
    /// Nothing is checked here, since the handler makes its own check. The route `/metrics` is an example. Unlike with
    /// `anyone`, a web page on another site may not read the answer.
    case decidedByHandler
    /// Requests from the editor's own pages, whether or not anyone is signed in.
    case editorPage
    /// A person who is signed in to the editor, and whose role has the scope. API keys are not accepted: these routes
    /// serve only the editor's pages, and may change in any release.
    case person(APIKey.Scope)
    /// A signed-in person whose role has the scope, or any signed-in retailer. A retailer's role has no scope at all.
    case personOrRetailer(APIKey.Scope)
    /// A program whose API key has the scope, or a person whose role has it.
    case keyOrPerson(APIKey.Scope)

    /// The cookie that holds the secret of a person's session.
    static let sessionCookie = "hereabouts_session"
    /// A browser may have one for the editor's paths and one for the whole host, and either may be out of date.
    private static let mostSessionCookies = 2
    /// The header that guards against cross-site request forgery (CSRF), in which another site makes a signed-in
    /// browser send a request. No other site can send this header: its forms cannot set headers, and browsers let its
    /// scripts do so only on routes that allow other origins, which the guarded routes do not.
    private static let csrfHeader = "x-csrf-token"

    private static let notSignedIn = HTTPError(401, "unauthorized", "sign in first")
    private static let noValidKey = HTTPError(
        401, "unauthorized", "send a valid API key as \"Authorization: Bearer KEY\"",
        headers: [("WWW-Authenticate", "Bearer")])
    private static let forged = HTTPError(
        403, "csrf", "this request did not come from the editor's page. Load the page again")

    var needsSignIn: Bool {
        switch self {
        case .anyone, .decidedByHandler, .editorPage: false
        case .person, .personOrRetailer, .keyOrPerson: true
        }
    }

    /// Finds out who a request is from, and throws unless they may make it.
    ///
    /// - Parameter isRead: False for a write, which must show that another site did not make the browser send it.
    /// - Returns: The caller. It is always nil for `anyone` and `decidedByHandler`, and is nil for `editorPage` if
    ///   nobody is signed in.
    func admit(_ request: Request, to site: Site, isRead: Bool) throws -> Caller? {
        switch self {
        case .anyone, .decidedByHandler:
            return nil

        case .editorPage:
            // These routes include signing in, before which there is no token to compare. So the header need only be
            // present, which already shows that the request is from our own page.
            guard isRead || request.header(Self.csrfHeader) != nil else { throw Self.forged }
            return try Self.session(of: request, site).map(Caller.person)

        case .person(let scope), .personOrRetailer(let scope):
            guard let caller = try Self.person(behind: request, site, isRead: isRead) else { throw Self.notSignedIn }
            let admitsRetailers = self == .personOrRetailer(scope)
            let isAdmittedAsRetailer = admitsRetailers && caller.retailerID != nil
            if !isAdmittedAsRetailer { try caller.require(scope) }
            return caller

        case .keyOrPerson(let scope):
            // A request with a key is judged by the key alone. It needs no CSRF token, since a browser never adds a key
            // by itself, as it does a cookie.
            let hasKey = request.credentials(scheme: "bearer") != nil
            let caller =
                try hasKey
                ? Self.apiKeyCaller(behind: request, site) : Self.person(behind: request, site, isRead: isRead)
            guard let caller else { throw Self.noValidKey }
            try caller.require(scope)
            return caller
        }
    }

    /// Nil unless the request has an API key that works. The handler of `/metrics` calls this too.
    static func apiKeyCaller(behind request: Request, _ site: Site) throws -> Caller? {
        guard let secret = request.credentials(scheme: "bearer") else { return nil }
        return try site.database.read { try $0.apiKeys.workingKey(withSecret: secret) }.map(Caller.program)
    }

    /// Nil unless the request has a session. Throws if it is a write that lacks that session's CSRF token.
    private static func person(behind request: Request, _ site: Site, isRead: Bool) throws -> Caller? {
        guard let session = try session(of: request, site) else { return nil }
        guard isRead || session.accepts(csrfToken: request.header(csrfHeader) ?? "") else { throw forged }
        return .person(session)
    }

    private static func session(of request: Request, _ site: Site) throws -> Session? {
        for secret in request.cookies(named: sessionCookie).prefix(mostSessionCookies) {
            let session = try site.database.read { try $0.sessions.session(secret: secret, at: site.now()) }
            if let session { return session }
        }
        return nil
    }
}
