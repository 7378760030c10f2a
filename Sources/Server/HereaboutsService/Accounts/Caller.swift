import Foundation
import HereaboutsHTTP
import HereaboutsStore

/// Whoever a request is from: a program with an API key, or a person with a session.
struct Caller {
    static let cookie = "hereabouts_session"

    let name: String
    /// A retailer has none.
    let scope: APIKey.Scope?
    var account: Account?
    /// The secret of the person's session.
    var session: String?

    init(_ account: Account, session: String) {
        (name, scope, self.account, self.session) = (account.name, account.role.scope, account, session)
    }

    private init(_ key: APIKey) {
        (name, scope) = ("the key \(key.name)", key.scope)
    }

    /// Nil for a stranger on a route that allows one. Throws for a stranger on any other, and for a request that another
    /// site could have made the browser send.
    init?(of request: Request, for route: Route, site: Site) throws {
        if !route.isEditors, let secret = request.credentials(scheme: "bearer") {
            guard let key = try site.database.read({ try $0.key(withSecret: secret) }) else {
                throw Self.stranger(on: route)
            }
            self.init(key)
            return
        }
        // A form on another site can set no header, and a script there may not, since these routes allow no origin.
        let (token, isRead) = (request.header("x-csrf-token"), route.method == "GET")
        let forged = HTTPError(403, "csrf", "this request did not come from the editor's page. Load the page again")
        if !isRead, route.scope == nil, token == nil { throw forged }
        let session = request.cookie(Self.cookie)
        guard let session, let account = try site.database.read({ try $0.account(session: session, at: site.now()) })
        else {
            if route.scope == nil { return nil }
            throw Self.stranger(on: route)
        }
        self.init(account, session: session)
        // Hashes are compared, so that the time taken says nothing of the token.
        guard isRead || route.scope == nil || token.map(APIKey.hash) == csrfToken.map(APIKey.hash) else { throw forged }
    }

    var csrfToken: String? { session.map { APIKey.hash(of: "csrf " + $0) } }

    private static func stranger(on route: Route) -> HTTPError {
        guard !route.isEditors else { return HTTPError(401, "unauthorized", "sign in first") }
        return HTTPError(
            401, "unauthorized", "send a valid API key as \"Authorization: Bearer KEY\"",
            headers: [("WWW-Authenticate", "Bearer")])
    }
}

extension Connection {
    fileprivate func account(session: String, at now: Date) throws -> Account? {
        try rows(
            "SELECT \(Account.columns) FROM accounts WHERE id = (SELECT account_id FROM sessions WHERE hash = ? AND expires > ?)",
            [APIKey.hash(of: session), now.timeIntervalSince1970], as: Account.init
        ).first
    }
}
