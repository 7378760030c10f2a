/// Adds up the weights of the towns round any one town, so that a city counts together with its suburbs.
///
/// A town's *weight* is roughly how many of an address book's homes are in it, with an office counting for less than a
/// home. ``Households`` works the weights out.
struct AreaWeights {
    private struct WeightedPoint {
        let point: UnitVector
        let weight: Double
    }

    /// A town within this distance counts in full.
    private static let fullWeightMeters = 20_000.0
    /// From there, a town counts for steadily less, and beyond this distance for nothing.
    private static let noWeightMeters = 60_000.0

    /// Sorted from south to north, so that only a band of latitudes has to be searched. Each point is on a sphere of
    /// radius 1, whose `z` axis points to the north pole.
    private let points: [WeightedPoint]
    private let towns: Towns

    init(_ weightByTown: [TownID: Double], in towns: Towns) {
        // A dictionary's order changes from run to run, and so would the rounding of the sums, if the towns were not
        // first sorted by id.
        let inFixedOrder = weightByTown.sorted { $0.key < $1.key }
        let points = inFixedOrder.map { WeightedPoint(point: UnitVector(towns[$0.key].coordinate), weight: $0.value) }
        self.points = points.sorted { $0.point.z < $1.point.z }
        self.towns = towns
    }

    func weight(around town: TownID) -> Double {
        let center = UnitVector(towns[town].coordinate)
        // A chord is the straight line between two points on the sphere. A point whose `z` differs from the centre's by
        // more than this chord is certainly too far away.
        let reach = Earth.chord(underMeters: Self.noWeightMeters)
        let startOfBand = points.partitionPoint { $0.point.z >= center.z - reach }
        let band = points[startOfBand...].prefix { $0.point.z <= center.z + reach }

        var sum = 0.0
        for other in band where other.point.squaredChord(to: center) < reach * reach {
            let metersInside = Self.noWeightMeters - other.point.distance(to: center)
            let share = min(metersInside / (Self.noWeightMeters - Self.fullWeightMeters), 1)
            sum += other.weight * share
        }
        return sum
    }
}
