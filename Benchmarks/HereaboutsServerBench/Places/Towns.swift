import HereaboutsGeo
import HereaboutsTesting

/// Invents positions for the benchmarks' places and queries, in 2,000 towns across the United States.
///
/// The towns' sizes follow Zipf's law: the town of rank n has 1/n as many places as the largest. The seed is fixed, so
/// every run gets the same positions.
struct Towns {
    /// A story's id is a prefix and the index of its point, such as "p17".
    static let defaultIDPrefix = "p"

    private static let count = 2000
    private static let latitudes = 26.0...48.0
    private static let longitudes = -123.0 ... -70.0
    /// The standard deviation of a position from its town's centre, to the north and to the east.
    private static let spreadMeters = 8000.0
    private static let blurb =
        "A sentence or two that says what happened here and why a passer-by might want to stop and read."

    private var dice = Dice(seed: 1)
    private var centers: [Coordinate] = []
    /// For each town, the sum of its size and the sizes of all larger towns.
    private var cumulativeSizes: [Double] = []
    private var totalSize = 0.0

    init() {
        for rank in 1...Self.count {
            totalSize += 1 / Double(rank)
            cumulativeSizes.append(totalSize)

            let latitude = dice.uniform(Self.latitudes)
            let longitude = dice.uniform(Self.longitudes)
            centers.append(Coordinate(latitude: latitude, longitude: longitude))
        }
    }

    /// Draws the next positions.
    mutating func points(_ count: Int) -> [Coordinate] {
        (0..<count).map { _ in nextPoint() }
    }

    /// The lines of a CSV file that has a story at each point.
    static func csvLines(of points: [Coordinate], idPrefix: String = defaultIDPrefix) -> [String] {
        let rows = points.enumerated().map { number, point in
            let id = "\(idPrefix)\(number)"
            let title = "The story of place number \(number)"
            let link = "https://example.org/stories/\(id)"
            return "\(id),\(title),\(blurb),\(link),\(point.latitude),\(point.longitude)"
        }
        return ["id,title,blurb,link,lat,lon"] + rows
    }

    private mutating func nextPoint() -> Coordinate {
        let draw = dice.uniform(0...totalSize)
        let town = cumulativeSizes.partitionPoint { $0 >= draw }
        let offset = dice.normalPair() * Self.spreadMeters
        let point = centers[town].moved(north: offset.x, east: offset.y)
        return Coordinate(
            latitude: Self.roundToSixDecimals(point.latitude), longitude: Self.roundToSixDecimals(point.longitude))
    }

    private static func roundToSixDecimals(_ degrees: Double) -> Double {
        (degrees * 1e6).rounded() / 1e6
    }
}
