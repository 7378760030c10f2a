import HereaboutsStore

/// Secrets that the server makes or is given, such as keys, sessions and links. Only their hashes are stored.
package enum Secret {
    private static let hashBytes = 32

    /// A fast hash, which is as safe as a slow one for a long random secret. A password needs ``Password`` instead.
    package static func hash(_ secret: String) -> String { Sodium.hash(Array(secret.utf8), count: hashBytes) }

    /// Whether a secret is the expected one. Their hashes are compared, so that the time taken says nothing of either.
    static func matches(_ given: String, _ expected: String) -> Bool { hash(given) == hash(expected) }
}
