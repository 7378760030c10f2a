import HereaboutsStories

/// The state of one person being signed in on one browser. The browser holds the session's random secret in a cookie.
package struct Session {
    /// How long a session lasts, counted from the sign-in.
    package static let lifetimeSeconds = 14 * Seconds.perDay

    package let account: Account
    package let secret: String

    /// The token against cross-site request forgery (CSRF), which our own page sends with each write. Another site
    /// might make the browser send the session's cookie, but cannot know this token.
    ///
    /// The prefix makes the token differ from the plain hash of the secret, under which the session is stored.
    package var csrfToken: String { Secret.hash("csrf " + secret) }

    /// Whether a request's token is this session's. The time that the comparison takes gives a guesser no help.
    package func accepts(csrfToken token: String) -> Bool { Secret.matches(token, csrfToken) }
}
