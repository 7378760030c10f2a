import Foundation
import HereaboutsGeo

/// One reading of some words, before it has been weighed against the others. Until then, its match's confidence says
/// only how well the words fit.
struct Reading: Sendable {
    /// This is the least radius that iOS honours.
    static let usualRadiusMeters = 100.0
    /// For a block whose length is unknown. Most are about 200 m long, and the middle is only estimated.
    static let blockRadiusMeters = 150.0
    /// A street is given no wider a circle than this, though it may then not hold the spot that a story is about.
    static let widestStreetRadiusMeters = 500.0

    /// With this, a precision of a half makes a reading only a twentieth less plausible.
    private static let precisionExponent = 0.07

    var match: PlaceMatch

    /// The chance that the circle is in the right spot, if the reading is right. It is below 1 for an estimated house.
    var precision = 1.0
    /// How likely its road is to be meant, as against others of the same name.
    var prominence = 1.0
    /// That of the nearest mapped house.
    var postcode: String?
    /// The map's id of a named place, whose outline is read only if the reading is kept.
    var placeID: Int?

    init(_ match: PlaceMatch, postcode: String? = nil, placeID: Int? = nil) {
        self.match = match
        self.postcode = postcode
        self.placeID = placeID
    }

    func scaled(by factor: Double) -> Reading {
        var scaled = self
        scaled.match.confidence *= factor
        return scaled
    }

    /// The reading as a reading of a road's name.
    func on(_ candidate: RoadCandidate) -> Reading {
        var reading = scaled(by: candidate.fit)
        reading.prominence = candidate.road.prominence
        return reading
    }

    /// The confidence that it would have with no rival.
    var confidenceAlone: Double { match.confidence * precision }

    /// What rivals are compared by. A road that is named exactly is still meant if its numbers are not mapped, so
    /// precision counts for little.
    var plausibility: Double { match.confidence * prominence * pow(precision, Self.precisionExponent) }

    /// A reading for a street or a stretch of one, with its circle cut down to the widest that is allowed.
    var narrowed: Reading {
        let coveredShare = Self.widestStreetRadiusMeters / match.circle.radiusMeters
        guard coveredShare < 1 else { return self }

        var narrowed = self
        narrowed.precision *= coveredShare
        narrowed.match.circle.radiusMeters = Self.widestStreetRadiusMeters
        return narrowed
    }

    /// Whether two readings are so near that either would alert a reader at the other.
    func isAtSameSpot(as other: Reading) -> Bool {
        let smallerRadius = min(match.circle.radiusMeters, other.match.circle.radiusMeters)
        let reach = max(smallerRadius, Self.blockRadiusMeters)
        return match.circle.center.distance(to: other.match.circle.center) <= reach
    }
}

extension [Reading] {
    /// Confidence is shared in proportion to this power of it. So two equal readings get half each, and one that is a
    /// fifth worse than the best takes only a little from it.
    private static let sharpness = 10.0
    /// Only so many of the best readings are weighed.
    private static let mostReadings = 50

    /// The readings as rival readings of the same words: one for each spot, the best first, sharing the confidence.
    var weighed: [Reading] {
        var distinct: [Reading] = []
        for reading in sorted(by: { $0.plausibility > $1.plausibility }).prefix(Self.mostReadings) {
            if reading.plausibility > 0, !distinct.contains(where: reading.isAtSameSpot) { distinct.append(reading) }
        }
        guard let best = distinct.first?.plausibility else { return [] }

        let weights = distinct.map { pow($0.plausibility / best, Self.sharpness) }
        let totalWeight = weights.reduce(0, +)
        return zip(distinct, weights).map { reading, weight in
            var weighed = reading.scaled(by: reading.precision * weight / totalWeight)
            weighed.precision = 1
            return weighed
        }
    }

    /// How well the best of them fits its words.
    var bestFit: Double { map(\.match.confidence).max() ?? 0 }
}
