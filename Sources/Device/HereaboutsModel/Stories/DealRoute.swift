/// How a deal reaches phones when it goes live. The retailer chooses this, and `docs/deals.md` compares the choices.
///
/// The raw value is the member `route` of a story's JSON.
package enum DealRoute: String, CaseIterable, Sendable, Codable {
    /// A silent push wakes the phones in the area. Each takes a new location fix, and decides whether to alert.
    case freshFix = "fresh_fix"
    /// Like ``freshFix``, but each phone decides from a recent fix that it already has.
    case cachedFix = "cached_fix"
    /// The server sends a visible push to the readers who were near when they last reported their location.
    case lastLocation = "last_location"
    /// The server sends a visible push to the readers who have reported that they are in the retailer's shop.
    case presence

    /// Whether the server chooses the readers, so that the push itself is the alert. Otherwise the push is silent.
    package var isVisible: Bool { self == .lastLocation || self == .presence }
}
