import Foundation
import HereaboutsStore

/// Limits attempts to sign in, and other things that may be done only so often in a quarter of an hour.
///
/// The counts are in the database, so that all nodes share them. Addresses of any kind are stored only as hashes.
package struct AttemptLimiter {
    /// How long a count lasts from its first attempt.
    package static let windowSeconds = 900
    private static let mostAtAccountFromClient = 10
    private static let mostAtAccount = 50
    private static let mostFromClient = 100

    private let attempts: AttemptStore

    package init(_ connection: Connection) {
        attempts = AttemptStore(connection: connection)
    }

    /// Counts one use of anything, and throws once there have been too many.
    package func countUse(of key: String, upTo limit: Int, at now: Date) throws {
        guard try count(key, at: now) <= limit else { throw AccountError.tooManyAttempts }
    }

    /// Drops the counts that began in what is now the future, which would otherwise last as long as the jump was.
    package func clockDidGoBack(to now: Date) throws { try attempts.delete(begunAfter: now) }

    /// Counts an attempt to sign in, and returns whether it is to be slowed.
    ///
    /// Only a client that is known to be one guesser is ever refused. A limit that the account's owner shares with
    /// guessers slows attempts instead, so that nobody can lock the owner out.
    func countSignIn(to email: String, from client: Requester, at now: Date) throws -> Bool {
        let accountKey = Self.key(for: email)
        let atAccount = try count(accountKey, at: now)
        let atAccountFromClient = try count(accountKey + Secret.hash(client.key), at: now)
        let fromClient = try count(Secret.hash("client " + client.key), at: now)

        let isClientOverLimit = atAccountFromClient > Self.mostAtAccountFromClient || fromClient > Self.mostFromClient
        if isClientOverLimit, client.isDistinct { throw AccountError.tooManyAttempts }
        return isClientOverLimit || atAccount > Self.mostAtAccount
    }

    /// Drops the counts of attempts at an account, from every client. Their keys all start with the account's.
    func forgetSignIns(to email: String) throws { try attempts.delete(keysStartingWith: Self.key(for: email)) }

    /// Counts an attempt, and returns how many there have been in the present window.
    private func count(_ key: String, at now: Date) throws -> Int {
        try attempts.delete(begunBefore: now - Double(Self.windowSeconds))
        return try attempts.increment(key, at: now)
    }

    private static func key(for email: String) -> String { Secret.hash("account " + Account.normalized(email: email)) }
}
