/// How a deal reaches phones.
package enum DealRoute: String, CaseIterable, Sendable, Codable {
    case freshFix = "fresh_fix"
    case cachedFix = "cached_fix"
    case lastLocation = "last_location"
    case presence

    /// Whether the server chooses the reader, and the push is the alert.
    package var isVisible: Bool { self == .lastLocation || self == .presence }
}

extension Story {
    /// What a story in a tile is.
    package enum Kind: Hashable, Sendable {
        case story
        case deal(DealRoute)
        /// A retailer's place. It is never told, and is there so that a phone can report its presence.
        case shop

        package var route: DealRoute? {
            if case .deal(let route) = self { route } else { nil }
        }
    }

    /// Whether it is a deal, which is told only to readers who have asked for those.
    public var isDeal: Bool { kind.route != nil }
}
