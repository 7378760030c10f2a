import HereaboutsStore

/// Hashes the long random secrets that prove who a caller is: API keys, session cookies and the tokens of one-time
/// links. The database stores only the hashes.
package enum Secret {
    private static let hashBytes = 32

    /// The secret's BLAKE2b hash, in hexadecimal. It is fast, which is as safe as a slow hash for a long random secret.
    /// A password needs ``Password`` instead.
    package static func hash(_ secret: String) -> String { Sodium.hash(Array(secret.utf8), count: hashBytes) }

    /// Whether a secret is the expected one. Comparing the secrets themselves would take longer the more of their first
    /// characters matched, which helps a guesser. So their hashes are compared.
    static func matches(_ given: String, _ expected: String) -> Bool { hash(given) == hash(expected) }
}
