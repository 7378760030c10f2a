import HereaboutsGeo
import HereaboutsOSM

/// A named place that some words may mean.
struct PlaceCandidate: Sendable {
    let place: MapPlace
    /// How well its name fits the words, from 0 to 1.
    let fit: Double
    /// Whether the words are one of its names in full.
    let isFullName: Bool
}

extension PlaceCandidate {
    /// A neighbourhood that is mapped as a point is taken to reach this far.
    private static let localityRadiusMeters = 1000.0
    /// A place that is wider than this is a river, a forest or the like. A story is seldom about all of it.
    private static let widestUsualRadiusMeters = 2000.0
    private static let vastPlaceFactor = 0.6

    var reading: Reading {
        let leastRadius = place.isLocality ? Self.localityRadiusMeters : Reading.usualRadiusMeters
        let circle = GeoCircle(center: place.bounds.center, radiusMeters: max(place.bounds.radiusMeters, leastRadius))
        let isVast = place.isLocality || circle.radiusMeters > Self.widestUsualRadiusMeters
        let confidence = fit * place.prominence * (isVast ? Self.vastPlaceFactor : 1)

        let kind: PlaceMatch.Kind = place.isLocality ? .locality : .place
        return Reading(
            PlaceMatch(name: place.name, kind: kind, circle: circle, confidence: confidence), placeID: place.id)
    }
}

extension [PlaceCandidate] {
    /// A chain may have hundreds of shops of one name. None of them can be sure, so only this many are kept.
    private static let mostCandidates = 50

    /// A place is often mapped several times over: as its grounds, its building and its door. Only the widest is kept,
    /// with the confidence of the best.
    var readings: [Reading] {
        var kept: [Reading] = []
        let best = sorted { $0.fit * $0.place.prominence > $1.fit * $1.place.prominence }.prefix(Self.mostCandidates)
        for candidate in best.sorted(by: { $0.place.bounds.radiusMeters > $1.place.bounds.radiusMeters }) {
            let reading = candidate.reading
            let outerIndex = kept.firstIndex { outer in
                outer.match.name == reading.match.name && outer.match.kind == reading.match.kind
                    && outer.match.circle.edgeDistance(from: reading.match.circle.center) <= Reading.usualRadiusMeters
            }
            if let outerIndex {
                kept[outerIndex].match.confidence = Swift.max(
                    kept[outerIndex].match.confidence, reading.match.confidence)
            } else {
                kept.append(reading)
            }
        }
        return kept
    }
}
