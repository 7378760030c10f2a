import Foundation
import HereaboutsGeo

/// The regions that the system holds for us, and the least change that turns them into a plan.
struct Watchlist: Equatable, Sendable, Codable {
    private(set) var regions: [Region] = []
    /// Regions that have reported. One will not report again until the phone has gone well away and come back.
    private var spent: [Region.ID] = []
    private var serial = 0

    /// The regions that can still wake the app.
    var armed: [Region] { regions.filter { !spent.contains($0.id) } }

    /// Returns the region if this is news: it is ours, current, and has not reported before.
    mutating func spend(_ id: Region.ID) -> Region? {
        guard let region = regions.first(where: { $0.id == id }), !spent.contains(id) else { return nil }
        spent.append(id)
        return region
    }

    /// Returns whether the region was listed.
    mutating func forget(_ id: Region.ID) -> Bool {
        defer { retain { $0.id != id } }
        return regions.contains { $0.id == id }
    }

    /// Agrees with the system after a launch, and removes regions of ours that the state does not know.
    mutating func reconcile(with held: [Region.ID]) -> [Effect] {
        retain { held.contains($0.id) }
        return held.filter { id in !regions.contains { $0.id == id } }.map(Effect.unwatch)
    }

    /// Leaves every armed region that the plan has alone, since registering it again could swallow a crossing.
    mutating func adopt(_ plan: [Planner.Wish]) -> [Effect] {
        let (before, wishes) = (regions, Set(plan))
        retain { [spent] in !spent.contains($0.id) && wishes.contains(Planner.Wish($0)) }
        var held = Set(regions.map(Planner.Wish.init))
        var effects = before.filter { !regions.contains($0) }.map { Effect.unwatch($0.id) }
        for wish in plan where held.insert(wish).inserted {
            serial &+= 1
            let region = Region(wish.role, wish.circle, serial: serial)
            regions.append(region)
            effects.append(.watch(region))
        }
        return effects
    }

    private mutating func retain(where isKept: (Region) -> Bool) {
        regions = regions.filter(isKept)
        spent = spent.filter { id in regions.contains { $0.id == id } }
    }
}
