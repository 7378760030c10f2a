import Foundation
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

// Counts of attempts to sign in, and of other things that are limited in the same way. Only hashes are stored.
extension Connection {
    private static let windowSeconds = 900
    private static let attemptsAtAccountFromClient = 10
    private static let attemptsAtAccount = 50
    private static let attemptsFromClient = 100

    /// Counts an attempt to sign in, and returns whether it is to be slowed.
    ///
    /// Only a client that is known to be one guesser is ever refused. A limit that the account's owner shares with
    /// guessers slows attempts instead, so that nobody can lock the owner out.
    func countAttempt(at email: String, from client: ClientAddress, now: Date) throws -> Bool {
        let account = Self.prefix(for: email)
        let limitsOfClient = [
            (key: account + APIKey.hash(of: client.key), most: Self.attemptsAtAccountFromClient),
            (key: APIKey.hash(of: "client " + client.key), most: Self.attemptsFromClient),
        ]
        var isSlowed = try countUse(of: account, now: now) > Self.attemptsAtAccount
        for limit in limitsOfClient where try countUse(of: limit.key, now: now) > limit.most {
            if client.isDistinct { throw Self.tooManyAttempts }
            isSlowed = true
        }
        return isSlowed
    }

    /// Throws once there have been too many in a quarter of an hour.
    func countUse(of key: String, upTo limit: Int, now: Date) throws {
        guard try countUse(of: key, now: now) <= limit else { throw Self.tooManyAttempts }
    }

    func forgetAttempts(at email: String) throws {
        try execute("DELETE FROM login_attempts WHERE hash LIKE ?", Self.prefix(for: email) + "%")
    }

    /// Returns how many there have been in this quarter of an hour, with this one.
    private func countUse(of key: String, now: Date) throws -> Int {
        try execute(
            "DELETE FROM login_attempts WHERE since < ?", now.timeIntervalSince1970 - Double(Self.windowSeconds))
        try execute(
            """
            INSERT INTO login_attempts (hash, attempts, since) VALUES (?, 1, ?)
            ON CONFLICT (hash) DO UPDATE SET attempts = login_attempts.attempts + 1
            """, key, now.timeIntervalSince1970)
        return try number("SELECT attempts FROM login_attempts WHERE hash = ?", [key])
    }

    private static let tooManyAttempts = HTTPError(
        429, "too_many_attempts", "there have been too many attempts. Try again in 15 minutes",
        headers: [("Retry-After", "\(windowSeconds)")])

    private static func prefix(for email: String) -> String {
        APIKey.hash(of: "account " + email.trimmed.printable.lowercased())
    }
}
