import HereaboutsStories

/// A person's being signed in on one browser, which holds the secret in a cookie.
package struct Session {
    package static let lifetimeSeconds = 14 * Seconds.perDay

    package let account: Account
    package let secret: String

    /// The token that the editor's page sends with each write. Another site can make the browser send the cookie, but
    /// cannot know this.
    package var csrfToken: String { Secret.hash("csrf " + secret) }

    package func accepts(csrfToken token: String) -> Bool { Secret.matches(token, csrfToken) }
}
