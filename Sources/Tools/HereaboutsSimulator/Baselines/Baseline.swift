import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting

/// What the baselines have in common.
class Baseline {
    static let bubbleID = "bubble"

    let phone: SimulatedPhone
    let memory: AppMemory

    init(_ phone: SimulatedPhone, _ memory: AppMemory) {
        (self.phone, self.memory) = (phone, memory)
    }

    var catalog: Catalog { memory.library.catalog }
    var rules: Rules { Rules(catalog: catalog, settings: memory.settings, zone: phone.timeZone, now: phone.now) }

    /// The slots left for places once the rest of the app and one bubble have theirs.
    var placeSlots: Int { Region.systemLimit - phone.hostRegionIDs.count - 1 }

    /// The nearest places by their centres. A centre is never nearer than its edge, which ends the search.
    func nearestByCenter(_ count: Int, to point: Coordinate) -> [Catalog.Index] {
        var nearest: [(place: Catalog.Index, meters: Double)] = []
        for match in catalog.nearest(to: point) {
            if nearest.count >= count, match.edgeDistance > nearest.last?.meters ?? 0 { break }
            let meters = catalog.bounds(of: match.item).center.distance(to: point)
            nearest.insert((match.item, meters), at: nearest.partitionPoint { $0.meters > meters })
            nearest.removeLast(max(nearest.count - count, 0))
        }
        return nearest.map(\.place)
    }

    func region(for place: Catalog.Index) -> Region { Region(id: "place.\(place)", .place, catalog.bounds(of: place)) }

    func place(inRegion id: Region.ID) -> Catalog.Index? { id.hasPrefix("place.") ? Int(id.dropFirst(6)) : nil }

    /// Tells a story on the system's word alone, if the policy allows.
    func tell(_ place: Catalog.Index) {
        let rules = rules
        guard rules.availability(of: place, in: memory.ledger) == .open,
            memory.ledger.pause(under: rules.policy, in: rules.zone, at: rules.now) == nil,
            let alert = memory.library.alert(for: catalog.key(of: place))
        else { return }
        memory.ledger.record(alert.key.story, at: phone.now)
        phone.post(alert)
    }

    /// Tests every place against a fix, with our arrival, travel and policy rules.
    func judge(_ fix: Fix) {
        for case .decide(let decision) in memory.judge.judge(fix, by: rules)?.effects ?? [] {
            guard decision.outcome == .alerted else { continue }
            if let alert = memory.library.alert(for: decision.key, isSilent: decision.isSilent) { phone.post(alert) }
        }
    }
}
