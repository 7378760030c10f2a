import Foundation
import HereaboutsGeo

/// One reading of some words, before it has been weighed against the others. Its confidence is what it would have if
/// there were no other.
struct Finding: Sendable {
    /// This is the least radius that iOS honours.
    static let usualRadiusMeters = 100.0
    /// A block is about 200 m long, and its middle is only estimated.
    static let blockRadiusMeters = 150.0
    /// A street is given no wider a circle than this, though it may then not hold the spot that a story is about.
    private static let widestStreetRadiusMeters = 500.0

    var match: PlaceMatch
    /// That of the nearest mapped house.
    var postcode: String?
    /// The map's id of a named place, whose outline is read only if the finding is kept.
    var placeID: Int?

    init(_ match: PlaceMatch, postcode: String? = nil, placeID: Int? = nil) {
        self.match = match
        self.postcode = postcode
        self.placeID = placeID
    }

    func scaled(by factor: Double) -> Finding {
        var scaled = self
        scaled.match.confidence *= factor
        return scaled
    }

    /// A finding for a street or a stretch of one, with its circle cut down to the widest that is allowed.
    var narrowed: Finding {
        let coveredShare = Self.widestStreetRadiusMeters / match.circle.radiusMeters
        guard coveredShare < 1 else { return self }

        var narrowed = scaled(by: coveredShare)
        narrowed.match.circle.radiusMeters = Self.widestStreetRadiusMeters
        return narrowed
    }

    /// Whether two findings are so near that either would alert a reader at the other.
    func isAtSameSpot(as other: Finding) -> Bool {
        let smallerRadius = min(match.circle.radiusMeters, other.match.circle.radiusMeters)
        let reach = max(smallerRadius, Self.blockRadiusMeters)
        return match.circle.center.distance(to: other.match.circle.center) <= reach
    }
}

extension [Finding] {
    /// Confidence is shared in proportion to this power of it. So two equal readings get half each, and one that is a
    /// fifth worse than the best takes only a little from it.
    private static let sharpness = 10.0
    /// Only so many of the best readings are weighed.
    private static let mostReadings = 50

    /// The findings as rival readings of the same words: one for each spot, the best first, sharing the confidence.
    var weighed: [Finding] {
        var distinct: [Finding] = []
        for finding in sorted(by: { $0.match.confidence > $1.match.confidence }).prefix(Self.mostReadings) {
            if finding.match.confidence > 0, !distinct.contains(where: finding.isAtSameSpot) {
                distinct.append(finding)
            }
        }
        guard let best = distinct.first?.match.confidence else { return [] }

        let weights = distinct.map { pow($0.match.confidence / best, Self.sharpness) }
        let totalWeight = weights.reduce(0, +)
        return zip(distinct, weights).map { finding, weight in finding.scaled(by: weight / totalWeight) }
    }

    var bestConfidence: Double { map(\.match.confidence).max() ?? 0 }
}
