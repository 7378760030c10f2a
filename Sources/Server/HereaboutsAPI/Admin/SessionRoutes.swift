import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsMaps
import HereaboutsSite
import HereaboutsStories
import HereaboutsText
import HereaboutsTiles

/// The routes for signing in to the editor (the newsroom's web app) and out of it, and for setting a password.
struct SessionRoutes: RouteGroup {
    let site: Site

    /// `work` names the queue of threads that runs each handler.
    ///
    /// `.editorPage` admits requests from the editor's own pages, with or without a sign-in. `.personOrRetailer(.read)`
    /// admits every account, including those of retailers.
    ///
    /// Checking a password is slow, so strangers could keep the `.passwords` queue full. The `.trustedPasswords` queue
    /// checks passwords only for callers who show some other proof of owning the account.
    var routes: [Route] {
        [
            Route("GET", "/editor/api/session", access: .editorPage, work: .reads, show),
            Route("POST", "/editor/api/session", access: .editorPage, work: .passwords, signIn),
            Route("POST", "/editor/api/session/again", access: .editorPage, work: .trustedPasswords, signInAgain),
            Route("DELETE", "/editor/api/session", access: .personOrRetailer(.read), work: .edits, signOut),
            Route("POST", "/editor/api/invitation", access: .editorPage, work: .reads, showInvitation),
            Route("POST", "/editor/api/welcome", access: .editorPage, work: .trustedPasswords, acceptInvitation),
            Route(
                "POST", "/editor/api/password", access: .personOrRetailer(.read), work: .trustedPasswords,
                changePassword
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

    /// Signs in through the `.trustedPasswords` queue. The editor's page tries this when the ordinary sign-in is busy.
    ///
    /// The `browser_token` is the proof that this queue needs. The browser was given it at an earlier sign-in.
    private func signInAgain(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        try authenticator(context).requireKnownBrowser(
            email: fields.required("email", .string), token: fields.required("browser_token", .string))
        return try signIn(context)
    }

    private func signOut(_ context: RequestContext) throws -> Response {
        try authenticator(context).signOut()
        // A cookie that lasts for no seconds makes the browser delete the one that it has.
        return Response.empty.withSessionCookie(secret: "", seconds: 0, for: context.request)
    }

    /// Says whom an invitation is for. An invitation is a one-time link at which a person chooses a password.
    /// This changes nothing, although it is a POST: the link's secret token comes in the body.
    private func showInvitation(_ context: RequestContext) throws -> Response {
        let invitation = try authenticator(context).invitation(token: context.bodyFields().required("token", .string))
        return Response(json: ["account": invitation.account, "needs_time_zone": invitation.needsTimeZone])
    }

    /// Sets the password that was chosen at an invitation's link, and signs its person in.
    private func acceptInvitation(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        // The other fields are the `password`, perhaps the site's `time_zone`, and the first admin's details.
        let session = try authenticator(context).acceptInvitation(token: fields.required("token", .string), fields)
        return try begin(session, context)
    }

    /// Changing a password ends all of the person's sessions, so this browser is given a new one.
    private func changePassword(_ context: RequestContext) throws -> Response {
        try begin(authenticator(context).changePassword(context.bodyFields()), context)
    }

    private func authenticator(_ context: RequestContext) -> Authenticator {
        Authenticator(site: site, client: context.requester, currentSession: context.caller?.session)
    }

    /// Gives the browser a new session.
    private func begin(_ session: Session, _ context: RequestContext) throws -> Response {
        try describe(session, context)
            .withSessionCookie(secret: session.secret, seconds: Int(Session.lifetimeSeconds), for: context.request)
    }

    /// All that the editor's page needs in order to start.
    ///
    /// - Parameter session: Nil if nobody is signed in.
    private func describe(_ session: Session?, _ context: RequestContext) throws -> Response {
        let settings = try site.database.read { try $0.site.settings() }
        let hasAccounts = try site.database.read { try $0.accounts.hasAny() }
        let siteName: JSONValue = ["name": settings.name]
        var json: JSONValue = ["needs_setup": !hasAccounts, "site": siteName]

        // In a merge with `+`, the right side wins, so someone who is signed in gets the fuller "site". The page sends
        // `csrf_token` with each write, to show that no other site made the browser send the request.
        if let session {
            // A map that cannot be read must not keep anyone from signing in.
            let mapExtent = try? site.maps.currentIfReady()?.map.summary.extentJSON
            let baseMap = BaseMapRoutes.json(for: site, settings: settings)
            let siteForEditor = settings.editorJSON + ["map_extent": mapExtent, "own_base_map": baseMap]
            json =
                json + [
                    "site": siteForEditor, "account": session.account, "csrf_token": session.csrfToken,
                    "browser_token": session.account.browserToken, "is_storage_full": site.database.isStorageFull,
                ]
        }
        if session?.account.role == .admin {
            json =
                json + [
                    // If the server cannot see even this admin's own address, a proxy is hiding every client's, and the
                    // page warns of it. The page uses the port to recognize a visit that came through no proxy.
                    "tells_clients_apart": context.client.isSingleClient,
                    "port": context.request.localPort,
                    // The page also warns when there are too many stories for phones to download them all at once, so
                    // that they ask for squares of the map (tiles) instead.
                    "uses_tiles": site.tiles.snapshot.wholeCatalog == nil,
                ]
        }
        return Response(json: json).uncached()
    }
}
