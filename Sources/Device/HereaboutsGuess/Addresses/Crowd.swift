import Foundation

/// Weights in towns, which add up over a city and its suburbs.
struct Crowd {
    /// A town counts in full up to the first, and not at all past the second.
    private static let (nearMeters, farMeters) = (20_000.0, 60_000.0)

    /// From south to north.
    private let members: [(point: UnitVector, weight: Double)]
    private let gazetteer: Gazetteer

    init(_ weights: [Int: Double], in gazetteer: Gazetteer) {
        members = weights.sorted { $0.key < $1.key }.map {
            (point: UnitVector(gazetteer.towns[$0.key].coordinate), weight: $0.value)
        }.sorted { $0.point.z < $1.point.z }
        self.gazetteer = gazetteer
    }

    func weight(near town: Int) -> Double {
        let (center, reach) = (UnitVector(gazetteer.towns[town].coordinate), Earth.chord(underMeters: Self.farMeters))
        var (sum, index) = (0.0, members.partitionPoint { $0.point.z >= center.z - reach })
        while index < members.count, members[index].point.z <= center.z + reach {
            if members[index].point.squaredChord(to: center) < reach * reach {
                sum +=
                    members[index].weight
                    * min(
                        (Self.farMeters - members[index].point.distance(to: center))
                            / (Self.farMeters - Self.nearMeters), 1)
            }
            index += 1
        }
        return sum
    }
}
