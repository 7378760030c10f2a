import HereaboutsModel

/// One reader's choices about which stories they are told, and when. An app sets these from its settings screen.
///
/// Letter case does not matter in the names of categories and publishers.
public struct Preferences: Hashable, Sendable {
    /// A story with any of these categories is never told.
    public var mutedCategories: Set<String>
    /// Categories and publishers whose stories win over all others at a spot.
    public var favorites: Set<String>
    /// The reader's own quiet hours, which replace the app's and the publisher's. Nil, the default, keeps theirs.
    public var quietHours: Hours?
    /// Whether the reader wants alerts at all. Set it to false to opt out: nothing is then watched, at this launch or
    /// any later one, until it is true again.
    public var wantsAlerts = true
    /// What the reader has agreed to about deals. By default, nothing.
    public var deals = DealConsent()

    /// Creates preferences that have alerts on, and no consent to deals.
    public init(mutedCategories: Set<String> = [], favorites: Set<String> = []) {
        self.mutedCategories = mutedCategories
        self.favorites = favorites
    }
}
