import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText
import HereaboutsTiles

/// Signing in to the editor and out of it, and setting a password.
struct SessionRoutes: RouteGroup {
    private static let localHosts: Set<String?> = ["localhost", "127.0.0.1", "::1"]

    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/editor/api/session", access: .editorPage, work: .reads, show),
            Route("POST", "/editor/api/session", access: .editorPage, work: .passwords, signIn),
            Route("POST", "/editor/api/session/again", access: .editorPage, work: .ownersPasswords, signInAgain),
            Route("DELETE", "/editor/api/session", access: .personOrRetailer(.read), work: .edits, signOut),
            Route("POST", "/editor/api/invitation", access: .editorPage, work: .reads, showInvitation),
            Route("POST", "/editor/api/welcome", access: .editorPage, work: .ownersPasswords, acceptInvitation),
            Route(
                "POST", "/editor/api/password", access: .personOrRetailer(.read), work: .ownersPasswords, changePassword
            ),
        ]
    }

    private func show(_ context: RequestContext) throws -> Response { try describe(context.caller?.session, context) }

    private func signIn(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let session = try authenticator(context).signIn(
            email: fields.required("email", .string), password: fields.required("password", .string))
        return try begin(session, context)
    }

    /// For a browser that has signed in to the account before, when guessers have filled the queue of ordinary
    /// sign-ins.
    private func signInAgain(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        try authenticator(context).requireKnownBrowser(
            email: fields.required("email", .string), token: fields.required("browser_token", .string))
        return try signIn(context)
    }

    private func signOut(_ context: RequestContext) throws -> Response {
        try authenticator(context).signOut()
        return Response.empty.with("Set-Cookie", Self.cookie(secret: "", seconds: 0, for: context.request))
    }

    private func showInvitation(_ context: RequestContext) throws -> Response {
        let invitation = try authenticator(context).invitation(token: context.bodyFields().required("token", .string))
        return Response(json: ["account": invitation.account, "needs_time_zone": invitation.needsTimeZone])
    }

    private func acceptInvitation(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let session = try authenticator(context).acceptInvitation(token: fields.required("token", .string), fields)
        return try begin(session, context)
    }

    private func changePassword(_ context: RequestContext) throws -> Response {
        try begin(authenticator(context).changePassword(context.bodyFields()), context)
    }

    private func authenticator(_ context: RequestContext) -> Authenticator {
        Authenticator(site: site, client: context.requester, currentSession: context.caller?.session)
    }

    /// Gives the browser a new session.
    private func begin(_ session: Session, _ context: RequestContext) throws -> Response {
        let cookie = Self.cookie(secret: session.secret, seconds: Int(Session.lifetimeSeconds), for: context.request)
        return try describe(session, context).with("Set-Cookie", cookie)
    }

    /// All that the editor's page needs in order to start.
    ///
    /// - Parameter session: Nil if nobody is signed in.
    private func describe(_ session: Session?, _ context: RequestContext) throws -> Response {
        let settings = try site.database.read { try $0.site.settings() }
        let hasAccounts = try site.database.read { try $0.accounts.hasAny() }
        let siteName: JSONValue = ["name": settings.name]
        var json: JSONValue = ["needs_setup": !hasAccounts, "site": siteName]

        if let session {
            json =
                json + [
                    "site": settings.editorJSON, "account": session.account, "csrf_token": session.csrfToken,
                    "browser_token": session.account.browserToken, "is_storage_full": site.database.isStorageFull,
                ]
        }
        if session?.account.role == .admin {
            json =
                json + [
                    // An admin's own request shows whether the proxy passes clients' addresses on.
                    "tells_clients_apart": context.client.isDistinct,
                    "port": context.request.localPort,
                    "uses_tiles": site.tiles.snapshot.wholeCatalog == nil,
                ]
        }
        return Response(json: json).uncached()
    }

    /// The cookie is `Secure` unless the browser is on this machine, where Safari would refuse that.
    private static func cookie(secret: String, seconds: Int, for request: Request) -> String {
        // A proxy may rewrite Host, so the page's own origin comes first.
        let origin = URL(string: request.header("origin") ?? "http://" + (request.header("host") ?? ""))
        let isLocal = origin?.scheme == "http" && localHosts.contains(origin?.host)
        let cookie = "\(Access.sessionCookie)=\(secret); Path=/; Max-Age=\(seconds); HttpOnly; SameSite=Strict"
        return isLocal ? cookie : cookie + "; Secure"
    }
}
