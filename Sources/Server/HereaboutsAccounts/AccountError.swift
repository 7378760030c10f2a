/// Why someone could not sign in, do what they asked, or change an account or an API key. The description is the
/// message that they are shown.
package enum AccountError: Error, CustomStringConvertible {
    case accountNotFound
    case keyNotFound
    /// A one-time link for choosing a password has been used, has expired or never existed.
    case linkNotFound
    case emailTaken
    /// Removing or demoting the account would leave the site with no admin who can sign in.
    case lastAdmin
    case wrongEmailOrPassword
    /// Someone who is signed in gave the wrong present password, when changing it.
    case wrongCurrentPassword
    /// A limit of ``AttemptLimiter`` has been passed, such as that on guessing passwords.
    case tooManyAttempts
    /// A browser tried the separate queue of sign-ins that is kept for browsers that have signed in to the account
    /// before, and its token did not prove that it had.
    ///
    /// The page tries that queue only when the ordinary one is too busy. So the message says that many people are
    /// signing in, which is the person's real obstacle, and does not mention the token.
    case unknownBrowser
    /// An API key lacks this scope. A scope is a level of rights: read, draft, publish or admin.
    case keyLacksScope(APIKey.Scope)
    /// A person's role lacks this scope. The message names a role that would do: an admin for the admin scope, and an
    /// editor for any other.
    case roleLacksScope(APIKey.Scope)

    package var description: String {
        switch self {
        case .accountNotFound: "there is no such account"
        case .keyNotFound: "there is no such key"
        case .linkNotFound: "this link has been used or has expired. Ask an admin for another"
        case .emailTaken: "that address has an account already"
        case .lastAdmin: "this is the only admin. Make another first"
        case .wrongEmailOrPassword: "the email address or the password is wrong"
        case .wrongCurrentPassword: "that is not your password"
        case .tooManyAttempts:
            "there have been too many attempts. Try again in \(AttemptLimiter.windowSeconds / 60) minutes"
        case .unknownBrowser: "many people are trying to sign in. Try again shortly"
        case .keyLacksScope(let scope): "this needs a key with the scope \(scope.rawValue)"
        case .roleLacksScope(.admin): "only an admin may do this"
        case .roleLacksScope: "only an editor may do this"
        }
    }
}
