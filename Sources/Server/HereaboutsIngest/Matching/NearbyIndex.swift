import HereaboutsGeo

/// How far apart two geocoders, or two roundings, may put one address.
let sameSpotMeters = 50.0

/// Finds the values that were added at the same spot as a point, which is within ``sameSpotMeters`` of it.
struct NearbyIndex<Value> {
    private struct Entry {
        let point: Coordinate
        let value: Value
    }

    /// The height of a band of latitude, which is about 110 m. That is more than ``sameSpotMeters``, so a search need
    /// look only in the point's own band and the two beside it. Entries are not grouped by longitude.
    private static var bandDegrees: Double { 0.001 }

    private var entriesByBand: [Int: [Entry]] = [:]

    mutating func add(_ value: Value, at point: Coordinate) {
        entriesByBand[Self.band(of: point), default: []].append(Entry(point: point, value: value))
    }

    /// The values within ``sameSpotMeters`` of the point, nearest first.
    func values(atSameSpotAs point: Coordinate) -> [Value] {
        let ownBand = Self.band(of: point)
        var found: [(meters: Double, value: Value)] = []
        for band in ownBand - 1...ownBand + 1 {
            for entry in entriesByBand[band] ?? [] {
                let meters = entry.point.distance(to: point)
                if meters <= sameSpotMeters { found.append((meters, entry.value)) }
            }
        }
        return found.sorted { $0.meters < $1.meters }.map(\.value)
    }

    private static func band(of point: Coordinate) -> Int { Int((point.latitude / bandDegrees).rounded(.down)) }
}
