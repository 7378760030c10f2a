/// What a reader has agreed to about deals. Deals are marketing, so set these only when the reader asks.
public struct DealConsent: Hashable, Sendable, Codable {
    /// How much of the phone's position the server is told.
    public enum Location: String, CaseIterable, Sendable, Codable {
        /// Only the tile, about 7 km on a side.
        case tile
        /// A square of about 500 metres.
        case coarse
        /// The phone's own fix.
        case exact
    }

    /// Whether deals are told at all. Turning it on registers the install, and turning it off deletes it from the server.
    public var wantsDeals = false
    /// Whether deals come only from the retailers and categories in ``Preferences/favorites``.
    public var wantsOnlyFavorites = false
    /// What the phone reports now and then, so that the server can push deals to those who were recently near.
    public var location = Location.tile
    /// Whether the phone reports entering and leaving retailers' shops, so that the server can push deals to those inside.
    public var sharesPresence = false

    /// Creates consent to nothing, or to deals that the phone matches by itself.
    public init(wantsDeals: Bool = false) {
        self.wantsDeals = wantsDeals
    }

    package var allowsVisiblePushes: Bool { wantsDeals && (location != .tile || sharesPresence) }
}
