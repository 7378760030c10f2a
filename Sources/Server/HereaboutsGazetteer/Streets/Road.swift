import HereaboutsGeo

/// A street as people think of it: the map's streets that have one name and lie near each other. A street that a park
/// or a railway interrupts is one road, and its house numbers run on.
struct Road: Sendable {
    private static let longRoadRadiusMeters = 2000.0
    private static let shortRoadHandicap = 0.06

    /// Its position in ``StreetIndex/roads``.
    let id: Int
    let displayName: String
    let name: StreetName
    let streetIDs: [Int]
    /// Nil if the road is known only from addresses, as a housing estate's may be.
    let bounds: GeoCircle?
    let isPath: Bool

    /// Of two roads with one name, the longer is more often meant. This is a little under 1 for a short one.
    var prominence: Double {
        let lengthShare = min((bounds?.radiusMeters ?? 0) / Self.longRoadRadiusMeters, 1)
        return 1 - Self.shortRoadHandicap * (1 - lengthShare)
    }
}

/// A road that some words may name.
struct RoadCandidate: Sendable {
    /// Only so many of the roads that a name may mean are tried, the best first. A state has that many Main Streets.
    static let mostTried = 200

    let road: Road
    /// How well its name fits the words, from 0 to 1.
    var fit: Double
    /// Whether the words have the road's type, if it has one: "Main Street" does, and "Main" does not.
    var isFullName: Bool
}
