/// What a reader has agreed to about deals, which are retailers' offers that are announced when they go live.
///
/// Deals are marketing, so set these only when the reader asks.
public struct DealConsent: Hashable, Sendable, Codable {
    /// How much of the phone's position the server is told.
    public enum Location: String, CaseIterable, Sendable, Codable {
        /// Only the map tile, which is about 7 km on a side.
        case tile
        /// A square of about 500 metres.
        case coarse
        /// The phone's own fix.
        case exact
    }

    /// Whether deals are told at all. Turning it on registers the install, and turning it off deletes it from the
    /// server.
    public var wantsDeals = false
    /// Whether deals come only from the retailers and categories in ``Preferences/favorites``.
    public var wantsOnlyFavorites = false
    /// What the phone reports now and then, so that the server can push deals to those who were recently near.
    public var location = Location.tile
    /// Whether the phone reports entering and leaving retailers' shops, so that the server can push deals to those
    /// inside.
    public var sharesPresence = false

    /// Creates a consent that shares no more than the tile. With `wantsDeals`, the phone finds nearby deals by itself.
    public init(wantsDeals: Bool = false) {
        self.wantsDeals = wantsDeals
    }

    /// Whether the server knows enough of the reader's whereabouts to choose them for a deal, and push the alert
    /// itself.
    package var allowsVisiblePushes: Bool {
        let sharesWhereabouts = location != .tile || sharesPresence
        return wantsDeals && sharesWhereabouts
    }
}
