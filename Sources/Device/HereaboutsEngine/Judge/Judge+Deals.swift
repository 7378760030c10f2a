import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// A deal is a retailer's story that is announced when it goes live. An announcement brings no new fix, so these methods
// judge deals from the last trusted one, which is the *cached fix*.
extension Judge {
    /// The age of the oldest fix that may stand for where the reader is.
    package static let cachedFixSeconds = 1800.0

    /// Judges the deals at the last trusted fix.
    ///
    /// - Parameters:
    ///   - rules: The catalogue, the settings and the time.
    ///   - travel: How the reader has travelled since that fix, as far as is known.
    ///   - walkedMeters: How far they have gone on foot since. They may have left any place with a smaller radius.
    ///   - isIncluded: Whether to judge the deals that reach phones by a given route.
    /// - Returns: The decisions, and any change to the scheduled alert.
    package mutating func judgeDeals(
        by rules: Rules, travel: Travel, walkedMeters: Double = 0, where isIncluded: (DealRoute) -> Bool
    ) -> [Effect] {
        guard let fix = lastFix else { return [] }
        let isFixRecent = rules.now.since(fix.time) <= Self.cachedFixSeconds

        func isStillAt(_ current: CurrentPlace) -> Bool {
            isFixRecent && walkedMeters <= rules.catalog.bounds(of: current.place).radiusMeters
        }

        let places = placesAtLastFix(in: rules.catalog)
        let deals = places.filter { current in
            guard let route = rules.catalog.attributes(of: current.place).kind.route else { return false }
            return isIncluded(route)
        }

        var judgement = Judgement(travel: travel)
        judgement.effects += holdForWantOfFix(deals.filter { !isStillAt($0) }, by: rules)
        guard isFixRecent else { return judgement.effects }

        decideStories(at: deals.filter(isStillAt), by: rules, into: &judgement)

        // An alert that is scheduled already does not depend on this fix. Had the reader left, the exit from the
        // geofence around the phone would have cancelled it.
        let schedulable = places.filter { isStillAt($0) || stays[$0.stayIndex].key == scheduledAlert?.key }
        return judgement.effects + updateScheduledAlert(among: schedulable, travel: travel, by: rules)
    }

    /// The places that the last trusted fix was at, however long ago. It begins a stay at any that has been added to
    /// the catalogue since.
    mutating func placesAtLastFix(in catalog: Catalog) -> [CurrentPlace] {
        guard let fix = lastFix else { return [] }
        return arrivalDetector.observe(fix, after: fix, in: catalog).currentPlaces
    }

    /// Holds the deals that could be told if only a fix showed that the reader is still there.
    private mutating func holdForWantOfFix(_ deals: [CurrentPlace], by rules: Rules) -> [Effect] {
        var effects: [Effect] = []
        for deal in deals where stays[deal.stayIndex].needsJudging {
            guard rules.availability(of: deal.place, in: ledger) == .open else { continue }
            effects += setVerdict(.held(.noFix), forStayAt: deal.stayIndex, time: rules.now)
        }
        return effects
    }
}
