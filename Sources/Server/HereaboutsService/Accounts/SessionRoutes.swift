import Foundation
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

/// Signing in and out, and setting a password.
struct SessionRoutes {
    private static let sessionSeconds = 14 * 86_400
    /// Checked when there is no such account, so that the answer takes as long.
    private static let decoy = Sodium.hash(password: Sodium.randomToken(bytes: 16)) ?? ""

    let site: Site
    let client: @Sendable (Request) -> String

    var routes: [Route] {
        [
            Route(editor: "GET", "/session", needing: nil) { try describe($0.caller) },
            Route(editor: "POST", "/session", needing: nil, signIn),
            Route(retailer: "DELETE", "/session", else: .read, signOut),
            Route(editor: "POST", "/invitation", needing: nil, showInvitation),
            Route(editor: "POST", "/welcome", needing: nil, welcome),
            Route(retailer: "POST", "/password", else: .read, changePassword),
        ]
    }

    private func describe(_ caller: Caller?) throws -> Response {
        let (settings, hasAccounts) = try site.database.read {
            (try $0.settings(), try $0.number("SELECT COUNT(*) FROM accounts") > 0)
        }
        let json: JSONValue = [
            "account": caller?.account, "csrf_token": caller?.csrfToken, "needs_setup": !hasAccounts,
            "site": caller == nil ? ["name": settings.name] : settings.editorJSON,
        ]
        return Response(json: json).with("Cache-Control", "no-store")
    }

    private func signIn(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let account = try verify(try fields.required("email", .string), try fields.required("password", .string), call)
        return try startSession(for: account, call)
    }

    private func signOut(_ call: Call) throws -> Response {
        _ = try site.database.write {
            try $0.execute("DELETE FROM sessions WHERE hash = ?", APIKey.hash(of: call.caller?.session ?? ""))
        }
        return Response.empty.with("Set-Cookie", cookie("", seconds: 0, call))
    }

    private func showInvitation(_ call: Call) throws -> Response {
        let token = try call.fields().required("token", .string)
        return Response(json: ["account": try site.database.read { try $0.invitee(token, at: site.now()) }])
    }

    /// Uses a one-time link.
    private func welcome(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let token = try fields.required("token", .string)
        _ = try site.database.read { try $0.invitee(token, at: site.now()) }
        let hash = try Account.hash(password: fields.required("password", .string))
        let account = try site.database.write { connection in
            let account =
                try connection.invitee(token, at: site.now())
                ?? connection.makeAccount(
                    email: fields.required("email", .string), name: fields.optional("name", .string), role: .admin)
            try connection.execute("DELETE FROM invitations WHERE account_id = ''")
            try connection.setPassword(hash: hash, of: account)
            return account
        }
        return try startSession(for: account, call)
    }

    private func changePassword(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let account = try verify(call.caller?.account?.email ?? "", try fields.required("current", .string), call)
        let hash = try Account.hash(password: fields.required("password", .string))
        try site.database.write { try $0.setPassword(hash: hash, of: account) }
        return try startSession(for: account, call)
    }

    private func verify(_ email: String, _ password: String, _ call: Call) throws -> Account {
        // The attempt is counted first, so that many at once cannot all pass.
        let account = try site.database.write { connection in
            try connection.countAttempt(at: email, from: client(call.request), now: site.now())
            return try connection.account(email: email)
        }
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
        try site.database.write { try $0.forgetAttempts(at: email) }
        return account
    }

    private func startSession(for account: Account, _ call: Call) throws -> Response {
        let (secret, now) = (Sodium.randomToken(bytes: 32), site.now().timeIntervalSince1970)
        try site.database.write { connection in
            try connection.execute(
                "DELETE FROM sessions WHERE expires < ? OR hash = ?", now, APIKey.hash(of: call.caller?.session ?? ""))
            try connection.execute(
                "INSERT INTO sessions VALUES (?, ?, ?)", APIKey.hash(of: secret), account.id,
                now + Double(Self.sessionSeconds))
        }
        return try describe(Caller(account, session: secret)).with(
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

extension Connection {
    /// In a quarter of an hour: 10 at one account from one client, 50 at it from all, and 100 from one client at all. So one
    /// guesser cannot lock its owner out.
    fileprivate func countAttempt(at email: String, from client: String, now: Date) throws {
        let account = Self.prefix(for: email)
        for (key, limit) in [
            (account + APIKey.hash(of: client), 10), (account, 50), (APIKey.hash(of: "client " + client), 100),
        ] {
            try countUse(of: key, upTo: limit, now: now)
        }
    }

    /// Throws once there have been too many in a quarter of an hour.
    func countUse(of key: String, upTo limit: Int, now: Date) throws {
        try execute("DELETE FROM login_attempts WHERE since < ?", now.timeIntervalSince1970 - 900)
        guard try number("SELECT attempts FROM login_attempts WHERE hash = ?", [key]) < limit else {
            throw HTTPError(
                429, "too_many_attempts", "there have been too many attempts. Try again in 15 minutes",
                headers: [("Retry-After", "900")])
        }
        try execute(
            "INSERT INTO login_attempts VALUES (?, 1, ?) ON CONFLICT (hash) DO UPDATE SET attempts = login_attempts.attempts + 1",
            key, now.timeIntervalSince1970)
    }

    func forgetAttempts(at email: String) throws {
        try execute("DELETE FROM login_attempts WHERE hash LIKE ?", Self.prefix(for: email) + "%")
    }

    private static func prefix(for email: String) -> String {
        APIKey.hash(of: "account " + email.trimmed.printable.lowercased())
    }
}
