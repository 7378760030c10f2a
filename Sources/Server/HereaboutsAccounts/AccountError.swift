/// Why someone could not sign in, do what they asked, or change an account or a key. The description is for them.
package enum AccountError: Error, CustomStringConvertible {
    case accountNotFound
    case keyNotFound
    /// A one-time link has been used, has expired or never existed.
    case linkNotFound
    case emailTaken
    /// The change would leave nobody able to run the site.
    case lastAdmin
    case wrongEmailOrPassword
    /// Someone who is signed in gave the wrong present password, when changing it.
    case wrongCurrentPassword
    case tooManyAttempts
    /// A browser asked to pass the queue of sign-ins, and could not show that it had signed in before.
    case unknownBrowser
    /// A key lacks the scope that is needed.
    case keyLacksScope(APIKey.Scope)
    /// A person's role lacks the scope that is needed.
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
        case .tooManyAttempts: "there have been too many attempts. Try again in 15 minutes"
        case .unknownBrowser: "many people are trying to sign in. Try again shortly"
        case .keyLacksScope(let scope): "this needs a key with the scope \(scope.rawValue)"
        case .roleLacksScope(.admin): "only an admin may do this"
        case .roleLacksScope: "only an editor may do this"
        }
    }
}
