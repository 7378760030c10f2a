/// Adds up the weights of the towns round any one town, so that a city counts together with its suburbs.
///
/// The weights are those that ``Households`` gives to the towns of an address book.
struct AreaWeights {
    private struct WeightedPoint {
        let point: UnitVector
        let weight: Double
    }

    /// A town within this distance counts in full.
    private static let fullWeightMeters = 20_000.0
    /// From there, a town counts for steadily less, and beyond this distance for nothing.
    private static let noWeightMeters = 60_000.0

    /// Sorted from south to north, so that only a band of latitudes has to be searched.
    private let points: [WeightedPoint]
    private let towns: Towns

    init(_ weightByTown: [TownID: Double], in towns: Towns) {
        // A dictionary's order changes from run to run, and so would the rounding of the sums.
        let inFixedOrder = weightByTown.sorted { $0.key < $1.key }
        let points = inFixedOrder.map { WeightedPoint(point: UnitVector(towns[$0.key].coordinate), weight: $0.value) }
        self.points = points.sorted { $0.point.z < $1.point.z }
        self.towns = towns
    }

    func weight(around town: TownID) -> Double {
        let center = UnitVector(towns[town].coordinate)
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
