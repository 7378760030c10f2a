import HereaboutsText

/// Someone who signs in to the editor's pages.
package struct Account: Sendable, JSONConvertible {
    package enum Role: String, CaseIterable, Sendable {
        case admin, editor, contributor, retailer

        /// What the role allows. Nil for a retailer, who may use only the routes that are marked for retailers.
        var scope: APIKey.Scope? {
            switch self {
            case .admin: .admin
            case .editor: .publish
            case .contributor: .draft
            case .retailer: nil
            }
        }
    }

    package let id: String
    package let email: String
    package let name: String
    package let role: Role
    /// Nil until the person has used a one-time link to choose a password.
    let passwordHash: String?

    package var json: JSONValue {
        ["id": id, "email": email, "name": name, "role": role.rawValue, "has_password": passwordHash != nil]
    }

    /// A token that shows that a browser has been signed in to the account, and opens nothing by itself. A new password
    /// changes it. Nil if the account has no password.
    package var browserToken: String? { passwordHash.map { Secret.hash("browser " + $0) } }

    /// An email address in the form in which it is looked up.
    static func normalized(email: String) -> String { email.trimmed.printable.lowercased() }
}
