import Foundation
import HereaboutsStore

/// The `sessions` table, in which each ``Session`` is known by the hash of its secret.
package struct SessionStore {
    let connection: Connection

    /// Nil if no session has the secret, or it has expired.
    package func session(secret: String, at now: Date) throws -> Session? {
        // The store of accounts looks the secret up in `sessions`, since that query returns an account's row.
        guard let account = try connection.accounts.account(sessionSecret: secret, at: now) else { return nil }
        return Session(account: account, secret: secret)
    }

    func insert(secret: String, accountID: String, expires: Date) throws {
        try connection.execute(
            "INSERT INTO sessions (hash, account_id, expires) VALUES (?, ?, ?)", Secret.hash(secret), accountID, expires
        )
    }

    func delete(secret: String) throws {
        try connection.execute("DELETE FROM sessions WHERE hash = ?", Secret.hash(secret))
    }

    func deleteAll(of accountID: String) throws {
        try connection.execute("DELETE FROM sessions WHERE account_id = ?", accountID)
    }

    func deleteExpired(at now: Date) throws {
        try connection.execute("DELETE FROM sessions WHERE expires < ?", now)
    }
}

extension Connection {
    package var sessions: SessionStore { SessionStore(connection: self) }
}
