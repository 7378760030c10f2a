import Foundation
import HereaboutsGeo
import HereaboutsOSM
import HereaboutsStore
import HereaboutsStories

/// How many live stories each part of town has, so that a newsroom can see where it has written little.
///
/// A story counts once in each ``District`` that holds the centre of any of its places.
package struct StoryCoverage {
    package struct Entry {
        package let district: District
        package let storyCount: Int
    }

    /// A neighbourhood that is mapped as a point is taken to reach this far beyond its circle, unless another is nearer.
    private static let pointReachMeters = 1250.0
    /// With no home area, a grid covers this share of the places, so that a story from abroad does not stretch it.
    private static let shareOfPlacesInGrid = 0.95
    /// The places at the edge of that circle are kept well inside it by this much.
    private static let gridMarginMeters = 400.0

    /// Whether the districts are squares of a grid, because there is no local map or it has no neighbourhoods.
    package let isGrid: Bool
    /// The fewest stories first. It is empty if the site has no story, home area or map to say where its town is.
    package let entries: [Entry]

    package init(in connection: Connection, on map: LocalMap?, at now: Date) throws {
        var filter = StoryFilter()
        filter.require(.live, at: now)
        var pinsOfStories: [[Coordinate]] = []
        try connection.stories(matching: filter).forEachPins { _, pins in pinsOfStories.append(pins.coordinates) }

        let homeArea = try connection.site.settings().homeArea
        let town = homeArea ?? Self.circle(roundMostOf: Array(pinsOfStories.joined()))
        var districts: [District] = []
        if let map {
            let center = town?.center ?? map.summary.southWest.moved(share: 0.5, towards: map.summary.northEast)
            districts = try District.neighborhoods(
                on: map, near: center, reachMeters: homeArea?.radiusMeters ?? .infinity)
        }
        isGrid = districts.isEmpty
        if isGrid, let town { districts = District.squares(over: town) }

        let counts = Self.storyCounts(of: districts, pinsOfStories: pinsOfStories)
        let unsorted = zip(districts, counts).map(Entry.init)
        entries = unsorted.sorted { ($0.storyCount, $0.district.name) < ($1.storyCount, $1.district.name) }
    }

    private static func storyCounts(of districts: [District], pinsOfStories: [[Coordinate]]) -> [Int] {
        let index = SpatialIndex(districts.map(\.area))
        let reachMeters = districts.contains(where: \.area.isCircle) ? pointReachMeters : 0
        var counts = [Int](repeating: 0, count: districts.count)
        for pins in pinsOfStories {
            let found = pins.flatMap { owners(among: Array(index.nearest(to: $0, within: reachMeters)), of: districts) }
            for position in Set(found) { counts[position] += 1 }
        }
        return counts
    }

    /// The positions in `districts` of those that a pin belongs to: each outline that holds it, and the nearest point.
    /// A point counts only if it is inside those outlines too, as a neighbourhood is inside its suburb.
    ///
    /// - Parameter matches: The districts that are near the pin, the nearest first.
    private static func owners(among matches: [SpatialIndex.Match], of districts: [District]) -> [Int] {
        let outlines = matches.filter { !districts[$0.item].area.isCircle && $0.edgeDistance <= 0 }.map(\.item)
        let point = matches.map(\.item).first { position in
            let district = districts[position]
            return district.area.isCircle && outlines.allSatisfy { districts[$0].holdsCenter(of: district) }
        }
        guard let point else { return outlines }
        return outlines + [point]
    }

    /// Nil if there are no pins.
    private static func circle(roundMostOf pins: [Coordinate]) -> GeoCircle? {
        guard !pins.isEmpty else { return nil }
        let middle = pins.count / 2
        let center = Coordinate(
            latitude: pins.map(\.latitude).sorted()[middle], longitude: pins.map(\.longitude).sorted()[middle])
        let distances = pins.map(center.distance(to:)).sorted()
        let radiusMeters = distances[Int(Double(pins.count) * shareOfPlacesInGrid)] + gridMarginMeters
        return GeoCircle(center: center, radiusMeters: min(radiusMeters, GeoCircle.largestRadiusMeters))
    }
}
