import Foundation
import HereaboutsStore
import HereaboutsText

/// Checks and hashes people's passwords. Hashing is slow on purpose, so it is never done inside a transaction.
enum Password {
    private static let lengths = 10...200
    /// One character can take any number of bytes.
    private static let longestBytes = 1000
    private static let leastDistinctCharacters = 4
    /// A hash that no password matches. Checking it takes as long as checking a real one.
    private static let decoyHash = Sodium.hash(password: UUID().uuidString) ?? ""

    /// Throws a `FieldError` if the password is too weak or too long.
    static func hash(_ password: String) throws -> String {
        guard lengths.contains(password.count), password.utf8.count <= longestBytes,
            Set(password).count >= leastDistinctCharacters
        else {
            throw FieldError(
                "a password needs 10 to 200 characters, and some variety. A few words will do", field: "password")
        }
        guard let hash = Sodium.hash(password: normalized(password)) else {
            throw StoreError(.other, "there is no memory to hash a password")
        }
        return hash
    }

    /// - Parameter hash: Nil if there is no such account. The answer then takes as long, so that it gives nothing away.
    static func matches(_ password: String, hash: String?) -> Bool {
        let bounded = String(password.prefix(lengths.upperBound))
        return Sodium.verify(password: normalized(bounded), against: hash ?? decoyHash)
    }

    /// The same text whichever keyboard it was typed on.
    private static func normalized(_ password: String) -> String { password.precomposedStringWithCompatibilityMapping }
}
