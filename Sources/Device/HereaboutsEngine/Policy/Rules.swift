import Foundation
import HereaboutsText

/// The policy, the reader's preferences and the moment, ready to be applied to one story after another.
package struct Rules {
    /// Whether a story itself may be told, whatever the reader is doing.
    package enum Standing: Equatable {
        case open
        case closed(Decision.Reason, opens: Date?)
    }

    package let catalog: Catalog
    package let policy: Policy
    package let zone: TimeZone
    package let now: Date
    /// Whether an alert would reach the reader, as a notification or in the open app.
    let canShow: Bool
    /// Whether the app would be woken if the reader left, and so may hand the system an alert for later.
    var canSchedule = false
    let consent: DealConsent
    private let muted: Set<String>
    private let favorites: Set<String>

    package init(catalog: Catalog, settings: Settings, zone: TimeZone, canShow: Bool = true, now: Date) {
        (self.catalog, policy, self.zone, self.canShow, self.now) = (catalog, settings.policy, zone, canShow, now)
        consent = settings.preferences.deals
        muted = Set(settings.preferences.mutedCategories.map(\.topic))
        favorites = Set(settings.preferences.favorites.map(\.topic))
    }

    package func standing(of place: Catalog.Index, in ledger: Ledger) -> Standing {
        let terms = catalog.terms(of: place)
        if terms.kind != .story {
            guard consent.wantsDeals, terms.kind != .shop else { return .closed(.noConsent, opens: nil) }
            if consent.wantsOnlyFavorites, rank(of: place).0 == 0 { return .closed(.muted, opens: nil) }
        }
        if terms.categories.contains(where: muted.contains) { return .closed(.muted, opens: nil) }
        var earliest = now
        if let told = ledger.timeTold(catalog.storyID(of: place)) {
            guard let interval = policy.repeatInterval else { return .closed(.alreadyTold, opens: nil) }
            earliest = max(now, told + interval.seconds)
        }
        guard let live = terms.schedule.nextLive(from: earliest, phoneZone: zone) else {
            return .closed(earliest > now ? .alreadyTold : .expired, opens: nil)
        }
        return live <= now ? .open : .closed(earliest > now ? .alreadyTold : .notLive, opens: live)
    }

    /// Seconds until a place's story may be told, or nil if it deserves no region. No timer can announce that a story
    /// has gone live, and a phone at rest may not wake for days, so it is watched a month ahead.
    func wait(for place: Catalog.Index, in ledger: Ledger) -> TimeInterval? {
        if catalog.terms(of: place).kind == .shop { return consent.wantsDeals && consent.sharesPresence ? 0 : nil }
        guard case .closed(_, let opens) = standing(of: place, in: ledger) else { return 0 }
        return opens.flatMap { $0.since(now) < 31 * 86_400 ? $0.since(now) : nil }
    }

    func dwellSeconds(at place: Catalog.Index) -> TimeInterval {
        (catalog.terms(of: place).dwell ?? policy.dwell).seconds
    }

    /// Greater is better: a favourite, then priority, then the newer story, then the smaller and so more local place.
    func rank(of place: Catalog.Index) -> (Int, Int, Date, Double) {
        let terms = catalog.terms(of: place)
        let isFavorite = terms.categories.contains(where: favorites.contains) || favorites.contains(terms.publisher)
        return (
            isFavorite ? 1 : 0, terms.priority, catalog.published(of: place) ?? .distantPast,
            -catalog.bounds(of: place).radiusMeters
        )
    }
}
