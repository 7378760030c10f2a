extension Story {
    /// What a ``Story`` value stands for. Deals and shops reach the phone in the same form as ordinary stories.
    package enum Kind: Hashable, Sendable {
        /// An ordinary story, which is told when a reader arrives at one of its places.
        case story
        /// A retailer's offer, which is also announced by a push when it goes live.
        case deal(DealRoute)
        /// A retailer's premises. A shop raises no alert, and is there so that a phone can report being inside it.
        case shop

        /// How a deal is delivered, or nil for the other kinds.
        package var route: DealRoute? {
            guard case .deal(let route) = self else { return nil }
            return route
        }
    }

    /// Whether the story is a deal. Deals are told only to readers who have asked for them.
    public var isDeal: Bool { kind.route != nil }
}
