import Foundation

/// Something that stops or weakens the SDK's alerts about nearby stories, and how to fix it.
/// ``Hereabouts/checkStatus()`` lists problems, and the SDK's methods throw them.
///
/// The words are for developers. They are in English, and never include the phone's position, so they are safe to log.
/// To tell the app's user, choose your own words by the ``code``.
public struct Problem: Hashable, Sendable, LocalizedError, CustomStringConvertible {
    /// A stable name, such as `missing_plist_key`. ``Code`` has a string constant for each, and later releases may add
    /// more.
    public let code: String
    /// What is wrong, and what does not work as a result.
    public let cause: String
    /// What the developer or the user can do.
    public let remedy: String
    /// Whether no alert can come while the app is closed. Otherwise alerts are only fewer, or less useful.
    public let stopsAlerts: Bool

    init(code: String, cause: String, remedy: String, stopsAlerts: Bool) {
        self.code = code
        self.cause = cause
        self.remedy = remedy
        self.stopsAlerts = stopsAlerts
    }

    /// The cause and the remedy.
    public var description: String { "\(cause) \(remedy)" }
    /// The cause.
    public var errorDescription: String? { cause }
    /// The remedy.
    public var recoverySuggestion: String? { remedy }
}
