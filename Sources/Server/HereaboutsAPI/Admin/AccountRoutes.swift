import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsText

/// The routes by which an admin manages people's accounts and programs' API keys.
///
/// Removing an account and revoking a key are `.urgent` writes. Those may use the disk space that is held in reserve,
/// so access can be taken away even when the disk is full.
///
/// A connection's `accounts` is the table of accounts, and its `people` applies the rules for changing that table.
struct AccountRoutes: RouteGroup {
    let site: Site

    /// `.person(.admin)` admits only a signed-in admin, and no API key. `work` names the queue of threads that runs the
    /// route's handler.
    var routes: [Route] {
        [
            Route("GET", "/editor/api/accounts", access: .person(.admin), work: .reads, listAccounts),
            Route("POST", "/editor/api/accounts", access: .person(.admin), work: .edits, addAccount),
            Route("PUT", "/editor/api/accounts/{id}", access: .person(.admin), work: .edits, setRole),
            Route("DELETE", "/editor/api/accounts/{id}", access: .person(.admin), work: .edits, removeAccount),
            Route("POST", "/editor/api/accounts/{id}/link", access: .person(.admin), work: .edits, makeLink),
            Route("GET", "/editor/api/keys", access: .person(.admin), work: .reads, listKeys),
            Route("POST", "/editor/api/keys", access: .person(.admin), work: .edits, createKey),
            Route("DELETE", "/editor/api/keys/{id}", access: .person(.admin), work: .edits, revokeKey),
        ]
    }

    private func listAccounts(_ context: RequestContext) throws -> Response {
        Response(json: ["accounts": try site.database.read { try $0.accounts.all() }])
    }

    /// Makes an account with no password. The answer has a one-time link, which the admin passes on to the person so
    /// that they can choose one.
    private func addAccount(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let email = try fields.required("email", .string)
        let name = try fields.optional("name", .string)
        let role: Account.Role = try fields.required("role", .choice)
        return try site.database.write { connection in
            let account = try connection.people.add(email: email, name: name, role: role)
            let link = try connection.people.makeLink(for: account, at: site.now())
            return Response(json: ["account": account, "link": link])
        }
    }

    private func setRole(_ context: RequestContext) throws -> Response {
        let role: Account.Role = try context.bodyFields().required("role", .choice)
        try site.database.write { try $0.people.setRole(role, of: context.pathParameter("id")) }
        return Response(json: [:])
    }

    private func removeAccount(_ context: RequestContext) throws -> Response {
        try site.database.write(.urgent) { try $0.people.remove(id: context.pathParameter("id")) }
        return Response(json: [:])
    }

    /// Makes a one-time link at which the person chooses a new password.
    private func makeLink(_ context: RequestContext) throws -> Response {
        let link = try site.database.write { connection in
            let account = try connection.accounts.existingAccount(id: context.pathParameter("id"))
            return try connection.people.makeLink(for: account, at: site.now())
        }
        return Response(json: ["link": link])
    }

    private func listKeys(_ context: RequestContext) throws -> Response {
        Response(json: ["keys": try site.database.read { try $0.apiKeys.all() }])
    }

    /// The answer is the only place where the key's secret ever appears, since the server stores just its hash.
    private func createKey(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        // `printable` turns any control character into a space.
        let name = try fields.required("name", .string).trimmed.printable
        let scope: APIKey.Scope = try fields.required("scope", .choice)
        let new = try site.database.write { try $0.apiKeys.create(named: name, scope: scope, at: site.now()) }
        return Response(json: ["secret": new.secret])
    }

    private func revokeKey(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let wasFound = try site.database.write(.urgent) { try $0.apiKeys.revoke(id: id, at: site.now()) }
        guard wasFound else { throw AccountError.keyNotFound }
        return Response(json: [:])
    }
}
