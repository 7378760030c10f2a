import Foundation
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

/// Signing in and out, and setting a password.
struct SessionRoutes {
    private static let sessionSeconds = 14 * 86_400
    /// How long an attempt is held back after many wrong ones. With two workers, that allows two guesses a second.
    private static let slowedSeconds = 1.0
    /// Checked when there is no such account, so that the answer takes as long.
    private static let decoy = Sodium.hash(password: Sodium.randomToken(bytes: 16)) ?? ""

    let site: Site

    var routes: [Route] {
        [
            Route(editor: "GET", "/session", needing: nil, work: .reads) { try describe($0.caller, for: $0) },
            Route(editor: "POST", "/session", needing: nil, work: .passwords, signIn),
            Route(editor: "POST", "/session/again", needing: nil, work: .ownersPasswords, signInAgain),
            Route(retailer: "DELETE", "/session", else: .read, signOut),
            Route(editor: "POST", "/invitation", needing: nil, work: .reads, showInvitation),
            Route(editor: "POST", "/welcome", needing: nil, work: .ownersPasswords, welcome),
            Route(retailer: "POST", "/password", else: .read, work: .ownersPasswords, changePassword),
        ]
    }

    private func describe(_ caller: Caller?, for call: Call) throws -> Response {
        let (settings, hasAccounts) = try site.database.read {
            (try $0.settings(), try $0.number("SELECT COUNT(*) FROM accounts") > 0)
        }
        let isAdmin = caller?.account?.role == .admin
        let json: JSONValue = [
            "account": caller?.account, "csrf_token": caller?.csrfToken, "needs_setup": !hasAccounts,
            "site": caller == nil ? ["name": settings.name] : settings.editorJSON,
            // An admin's own request shows whether the proxy passes addresses on.
            "tells_clients_apart": isAdmin ? call.client.isDistinct : nil,
            "port": isAdmin ? call.request.localPort : nil,
            "uses_tiles": isAdmin ? site.atlas.wholeCatalog == nil : nil,
            "browser_token": caller?.account.flatMap(Self.browserToken),
            "is_storage_full": caller == nil ? nil : site.database.isStorageFull,
        ]
        return Response(json: json).with("Cache-Control", "no-store")
    }

    private func signIn(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let account = try verify(try fields.required("email", .string), try fields.required("password", .string), call)
        return try startSession(for: account, call)
    }

    /// For a browser that has signed in to the account before, when guessers have filled the queue of ordinary sign-ins.
    private func signInAgain(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let email = try fields.required("email", .string)
        let token = try fields.required("browser_token", .string)
        let expected = try site.database.read { try $0.account(email: email) }.flatMap(Self.browserToken)
        // Hashes are compared, so that the time taken says nothing of the token.
        guard APIKey.hash(of: token) == expected.map(APIKey.hash) else {
            throw HTTPError(503, "busy", "many people are trying to sign in. Try again shortly")
        }
        return try signIn(call)
    }

    /// It shows that a browser has been signed in, and opens nothing by itself. A new password changes it.
    private static func browserToken(of account: Account) -> String? {
        account.passwordHash.map { APIKey.hash(of: "browser " + $0) }
    }

    private func signOut(_ call: Call) throws -> Response {
        _ = try site.database.write(.urgent) {
            try $0.execute("DELETE FROM sessions WHERE hash = ?", APIKey.hash(of: call.caller?.session ?? ""))
        }
        return Response.empty.with("Set-Cookie", cookie("", seconds: 0, call))
    }

    private func showInvitation(_ call: Call) throws -> Response {
        let token = try call.fields().required("token", .string)
        return try site.database.read { connection in
            let account = try connection.invitee(token, at: site.now())
            return Response(json: ["account": account, "needs_time_zone": try needsTimeZone(from: account, connection)])
        }
    }

    /// A site with no time zone asks for one from an admin who sets a password.
    ///
    /// - Parameter account: Nil for the first admin.
    private func needsTimeZone(from account: Account?, _ connection: Connection) throws -> Bool {
        try (account?.role ?? .admin) == .admin && connection.settings().timeZone == nil
    }

    /// Uses a one-time link.
    private func welcome(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let token = try fields.required("token", .string)
        _ = try site.database.read { try $0.invitee(token, at: site.now()) }
        let hash = try Account.hash(password: fields.required("password", .string))
        let timeZone = try fields.optional("time_zone", .timeZone)
        let account = try site.database.edit(
            at: site.now(), as: Change.Label(.settings, "Set the site's time zone"), priority: .urgent
        ) { edit in
            let connection = edit.connection
            let account =
                try connection.invitee(token, at: site.now())
                ?? connection.makeAccount(
                    email: fields.required("email", .string), name: fields.optional("name", .string), role: .admin)
            try connection.execute("DELETE FROM invitations WHERE account_id = ''")
            try connection.setPassword(hash: hash, of: account)
            if let timeZone, try needsTimeZone(from: account, connection) {
                var settings = try connection.settings()
                settings.timeZone = timeZone
                edit.label = Change.Label(.settings, edit.label.summary, by: account.name)
                try edit.save(settings)
            }
            return account
        }
        return try startSession(for: account, call)
    }

    private func changePassword(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let account = try verify(call.caller?.account?.email ?? "", try fields.required("current", .string), call)
        let hash = try Account.hash(password: fields.required("password", .string))
        try site.database.write(.urgent) { try $0.setPassword(hash: hash, of: account) }
        return try startSession(for: account, call)
    }

    private func verify(_ email: String, _ password: String, _ call: Call) throws -> Account {
        // The attempt is counted first, so that many at once cannot all pass.
        let (account, isSlowed) = try site.database.write(.urgent) { connection in
            (
                try connection.account(email: email),
                try connection.countAttempt(at: email, from: call.client, now: site.now())
            )
        }
        if isSlowed { Thread.sleep(forTimeInterval: Self.slowedSeconds) }
        let isRight = Sodium.verify(
            password: Account.normalized(password: String(password.prefix(200))),
            against: account?.passwordHash ?? Self.decoy)
        guard isRight, let account else {
            let isSignedIn = call.caller != nil && call.request.path.last == "password"
            throw HTTPError(
                400, "wrong_password",
                isSignedIn ? "that is not your password" : "the email address or the password is wrong",
                field: isSignedIn ? "current" : "password")
        }
        try site.database.write(.urgent) { try $0.forgetAttempts(at: email) }
        return account
    }

    private func startSession(for account: Account, _ call: Call) throws -> Response {
        let (secret, now) = (Sodium.randomToken(bytes: 32), site.now().timeIntervalSince1970)
        // The account is read again, since its password may just have been set.
        let current = try site.database.write(.urgent) { connection in
            try connection.execute(
                "DELETE FROM sessions WHERE expires < ? OR hash = ?", now, APIKey.hash(of: call.caller?.session ?? ""))
            try connection.execute(
                "INSERT INTO sessions VALUES (?, ?, ?)", APIKey.hash(of: secret), account.id,
                now + Double(Self.sessionSeconds))
            return try connection.account(email: account.email) ?? account
        }
        return try describe(Caller(current, session: secret), for: call).with(
            "Set-Cookie", cookie(secret, seconds: Self.sessionSeconds, call))
    }

    /// It is `Secure` unless the browser is on this machine, where Safari would refuse that. A proxy may rewrite Host, so
    /// the page's own origin comes first.
    private func cookie(_ secret: String, seconds: Int, _ call: Call) -> String {
        let origin = URL(string: call.request.header("origin") ?? "http://" + (call.request.header("host") ?? ""))
        let isLocal = origin?.scheme == "http" && ["localhost", "127.0.0.1", "::1"].contains(origin?.host)
        return "\(Caller.cookie)=\(secret); Path=/; Max-Age=\(seconds); HttpOnly; SameSite=Strict"
            + (isLocal ? "" : "; Secure")
    }
}
