import HereaboutsGeo
import HereaboutsOSM
import Synchronization

/// Finds addresses, corners, blocks and named places on a ``LocalMap``.
///
/// It holds the map's names in memory, and reads the rest as it is needed. `Words` turns text into words, `Streets` and
/// `Places` match those to the map, `Queries` answers what someone has typed, and `Prose` finds the places in a post.
///
/// These measures recur. Each is from 0 to 1.
///
/// | Measure | Says |
/// |---|---|
/// | fit | How well some words match a name on the map |
/// | prominence | How likely a road or a place is to be meant, as against others of its name |
/// | precision | The chance that the circle is in the right spot, given that the reading is right |
/// | plausibility | Those three together, by which rival readings of the same words are compared |
/// | confidence | The chance that a match is right, once it has been weighed against its rivals |
package final class Gazetteer: Sendable {
    /// A circle of the usual radius holds a place that is smaller than this, so it needs no outline.
    private static let smallestOutlinedRadiusMeters = 100.0
    /// A whole street is less sure than a spot, since what is meant is usually some part of it.
    private static let wholeStreetConfidence = 0.92

    /// A road whose name fits less than this share as well as the best one's is not searched for a number.
    private static let rivalFitShare = 0.7

    /// Among more roads of one name than this, a rough estimate would not single one out, so none is worked out.
    private static let mostRivalsThatBorrow = 12

    let map: LocalMap

    /// A circle that holds the map.
    private let bounds: GeoCircle
    let roads: RoadReader
    let places: PlaceIndex
    let addresses: AddressFinder
    let corners: CornerFinder
    let postcodes: Postcodes
    /// It is made when someone first types in a search box.
    let completions = Mutex<CompletionIndex?>(nil)

    /// Indexes the map's names, which takes a few seconds for a large region.
    package init(map: LocalMap) throws {
        self.map = map
        let middle = map.summary.southWest.moved(share: 0.5, towards: map.summary.northEast)
        bounds = GeoCircle(center: middle, radiusMeters: middle.distance(to: map.summary.northEast))
        roads = try RoadReader(map: map, plane: Plane(around: middle))
        places = PlaceIndex(places: try map.places(), townNames: try map.townNames())
        addresses = AddressFinder(reader: roads)
        corners = CornerFinder(reader: roads)
        postcodes = Postcodes(try map.postcodes())
    }

    /// The one way of writing each word of a street's name that has several, such as "avenue" for "ave" and "4" for
    /// "fourth".
    package static var usualSpellings: [String: String] {
        let ordinals = Vocabulary.ordinals.mapValues(String.init)
        return Vocabulary.streetTypes.merging(Vocabulary.directions) { type, _ in type }.merging(ordinals) { word, _ in
            word
        }
    }

    /// Whether a town or a neighbourhood on the map has a name.
    package func isLocality(named name: String) -> Bool {
        places.isLocality(PlaceName(name))
    }

    /// Whether words are the name of a town that is not on the map.
    func isOtherTown(_ words: ArraySlice<Word>) -> Bool {
        let positions = WorldTowns.positions(of: words)
        guard !positions.isEmpty, !places.isLocality(PlaceName(words)) else { return false }

        // A small extract may not name the town that it is a part of.
        return !positions.contains { bounds.edgeDistance(from: $0) <= 0 }
    }

    /// A reading as it is given out, with its outline.
    func match(for reading: Reading) throws -> PlaceMatch {
        var match = reading.match
        if let id = reading.placeID, match.kind == .place, match.circle.radiusMeters > Self.smallestOutlinedRadiusMeters
        {
            match.outline = try map.outline(ofPlace: id)
        }
        return match
    }

    /// The whole of each road, as a circle round the point of it that is nearest to its middle.
    func wholeStreets(_ candidates: some Sequence<RoadCandidate>) throws -> [Reading] {
        try candidates.compactMap { candidate in
            guard let bounds = candidate.road.bounds else { return nil }
            var circle = GeoCircle(
                center: bounds.center, radiusMeters: max(bounds.radiusMeters, Reading.usualRadiusMeters))
            if let nearest = try roads.centerline(of: candidate.road).nearest(to: roads.plane.point(at: bounds.center))
            {
                circle.center = roads.plane.coordinate(at: nearest.point)
            }

            let match = PlaceMatch(
                name: candidate.road.displayName, kind: .street, circle: circle, confidence: Self.wholeStreetConfidence)
            return Reading(match).on(candidate).narrowed
        }
    }

    /// A house number, or the block that begins with it, on each road.
    func numbered(_ number: HouseNumber, isBlock: Bool, on candidates: [RoadCandidate]) throws -> [Reading] {
        let leastFit = Self.rivalFitShare * (candidates.map(\.fit).max() ?? 0)
        let rivals = candidates.filter { $0.fit >= leastFit }.prefix(RoadCandidate.mostTried)
        var addresses = addresses
        addresses.borrowsNumbers = rivals.count <= Self.mostRivalsThatBorrow

        return try rivals.flatMap { candidate in
            let road = candidate.road
            let readings = try isBlock ? addresses.block(number, on: road) : addresses.address(number, on: road)
            return readings.map { $0.on(candidate) }
        }
    }
}
