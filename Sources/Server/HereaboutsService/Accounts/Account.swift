import Foundation
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

/// Someone who signs in to the editor.
package struct Account: Sendable, JSONConvertible {
    package enum Role: String, CaseIterable, Sendable {
        case admin, editor, contributor, retailer

        var scope: APIKey.Scope? { [.admin: .admin, .editor: .publish, .contributor: .draft][self] }
    }

    static let columns = "id, email, name, role, password"

    package let id: String
    package let email: String
    package let name: String
    package let role: Role
    /// Nil until a one-time link has been used.
    let passwordHash: String?

    init(_ row: Row) {
        (id, email, name, role, passwordHash) = (
            row.text(0), row.text(1), row.text(2), Role(rawValue: row.text(3)) ?? .contributor, row.optionalText(4)
        )
    }

    package var json: JSONValue {
        ["id": id, "email": email, "name": name, "role": role.rawValue, "has_password": passwordHash != nil]
    }

    /// The same on every keyboard.
    static func normalized(password: String) -> String { password.precomposedStringWithCompatibilityMapping }

    static func hash(password: String) throws -> String {
        guard (10...200).contains(password.count), password.utf8.count <= 1000, Set(password).count >= 4 else {
            throw FieldError(
                "a password needs 10 to 200 characters, and some variety. A few words will do", field: "password")
        }
        guard let hash = Sodium.hash(password: normalized(password: password)) else {
            throw StoreError(.other, "there is no memory to hash a password")
        }
        return hash
    }
}

extension Connection {
    private static let linkSeconds = 3 * 86_400.0

    package func accounts() throws -> [Account] {
        try rows("SELECT \(Account.columns) FROM accounts ORDER BY email", as: Account.init)
    }

    package func account(email: String) throws -> Account? {
        try rows(
            "SELECT \(Account.columns) FROM accounts WHERE email = ?", [email.trimmed.printable.lowercased()],
            as: Account.init
        ).first
    }

    func account(id: String) throws -> Account {
        guard
            let account = try rows("SELECT \(Account.columns) FROM accounts WHERE id = ?", [id], as: Account.init).first
        else {
            throw HTTPError(404, "not_found", "there is no such account")
        }
        return account
    }

    package func makeAccount(email: String, name: String?, role: Account.Role) throws -> Account {
        let (address, id) = (email.trimmed.lowercased(), Sodium.randomToken(bytes: 8))
        let parts = address.split(separator: "@", omittingEmptySubsequences: false)
        guard parts.count == 2, !parts.contains(""), address.utf8.count <= 254, address.utf8.allSatisfy({ $0 > 32 })
        else {
            throw FieldError("that is not an email address of up to 254 bytes", field: "email")
        }
        let name = name?.trimmed.printable ?? ""
        guard name.unicodeScalars.count <= 100 else {
            throw FieldError("the name is longer than 100 characters", field: "name")
        }
        guard try account(email: address) == nil else {
            throw HTTPError(409, "already_exists", "that address has an account already", field: "email")
        }
        try execute(
            "INSERT INTO accounts VALUES (?, ?, ?, ?, NULL)", id, address, name.isEmpty ? String(parts[0]) : name,
            role.rawValue)
        return try account(id: id)
    }

    /// Nil removes the account. Somebody must always be able to run the site.
    func setRole(_ role: Account.Role?, of id: String) throws {
        let others = try number(
            "SELECT COUNT(*) FROM accounts WHERE role = 'admin' AND password IS NOT NULL AND id <> ?", [id])
        guard try account(id: id).role != .admin || role == .admin || others > 0 else {
            throw HTTPError(409, "last_admin", "this is the only admin. Make another first")
        }
        guard let role else { return try removeAccount(id) }
        try execute("UPDATE accounts SET role = ? WHERE id = ?", role.rawValue, id)
    }

    func removeAccount(_ id: String) throws {
        for table in ["sessions", "invitations", "open_stories"] {
            try execute("DELETE FROM \(table) WHERE account_id = ?", id)
        }
        try execute("DELETE FROM accounts WHERE id = ?", id)
        try recordRemoval(of: .account, id: id)
    }

    /// Signs the account out everywhere, and lifts any limit on its attempts.
    func setPassword(hash: String, of account: Account) throws {
        try execute("UPDATE accounts SET password = ? WHERE id = ?", hash, account.id)
        for table in ["sessions", "invitations"] {
            try execute("DELETE FROM \(table) WHERE account_id = ?", account.id)
        }
        try forgetAttempts(at: account.email)
    }

    /// A link that sets an account's password, once, within three days. It replaces that account's earlier link.
    ///
    /// It starts with the site's public address, or is a bare path if there is none.
    ///
    /// - Parameter account: Nil gives a link that makes the first admin. Each node prints one, and any of them will do.
    package func makeLink(for account: Account?, at now: Date) throws -> String {
        let token = Sodium.randomToken(bytes: 24)
        try execute("DELETE FROM invitations WHERE expires < ?", now.timeIntervalSince1970)
        if let account { try execute("DELETE FROM invitations WHERE account_id = ?", account.id) }
        try execute(
            "INSERT INTO invitations VALUES (?, ?, ?)", APIKey.hash(of: token), account?.id ?? "",
            now.timeIntervalSince1970 + Self.linkSeconds)
        // What follows "#" is sent to no server, and so is in no proxy's log.
        return try publicLink(to: "/editor#/welcome/\(token)")
    }

    /// The account that a link is for, or nil if it is for the first admin.
    func invitee(_ token: String, at now: Date) throws -> Account? {
        let id = try rows(
            "SELECT account_id FROM invitations WHERE hash = ? AND expires > ?",
            [APIKey.hash(of: token), now.timeIntervalSince1970]
        ) { $0.text(0) }.first
        guard let id, try !id.isEmpty || accounts().isEmpty else {
            throw HTTPError(404, "not_found", "this link has been used or has expired. Ask an admin for another")
        }
        return id.isEmpty ? nil : try account(id: id)
    }
}
