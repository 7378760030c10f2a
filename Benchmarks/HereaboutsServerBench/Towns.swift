import HereaboutsGeo
import HereaboutsTesting

/// 2,000 towns across the United States, whose sizes follow Zipf's law.
struct Towns {
    private var dice = Dice(seed: 1)
    private var centers: [Coordinate] = []
    private let shares = (1...2000).reduce(into: [Double]()) { $0.append(($0.last ?? 0) + 1 / Double($1)) }

    init() {
        centers = shares.map { _ in Coordinate(latitude: dice.uniform(26...48), longitude: dice.uniform(-123 ... -70)) }
    }

    mutating func points(_ count: Int) -> [Coordinate] {
        (0..<count).map { _ in
            let (draw, offset) = (dice.uniform(0...shares[shares.count - 1]), dice.normalPair() * 8000)
            let exact = centers[shares.partitionPoint { $0 >= draw }].moved(north: offset.x, east: offset.y)
            return Coordinate(
                latitude: (exact.latitude * 1e6).rounded() / 1e6, longitude: (exact.longitude * 1e6).rounded() / 1e6)
        }
    }

    /// The lines of a CSV file, with a story at each point.
    static func rows(of places: [Coordinate], prefix: String = "p") -> [String] {
        let blurb = "A sentence or two that says what happened here and why a passer-by might want to stop and read."
        return ["id,title,blurb,link,lat,lon"]
            + places.enumerated().map {
                "\(prefix)\($0),The story of place number \($0),\(blurb),https://example.org/stories/\(prefix)\($0),\($1.latitude),\($1.longitude)"
            }
    }
}
