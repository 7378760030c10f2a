import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting

/// Invented 100 m places in every square kilometre on or beside some traces: half scattered, and half in clusters of
/// eight, like shops round a corner.
struct Layout {
    private let origin: Coordinate
    private let degreesPerKilometer: SIMD2<Double>
    private let squares: [SIMD2<Int>]

    init(round traces: [Trace]) {
        let origin = traces[0].points[0].coordinate
        let degrees = SIMD2(1, 1 / cos(origin.latitude * .pi / 180)) / 111.195
        let visited = Set(
            traces.flatMap(\.points).map { point in
                let offset = SIMD2(
                    point.coordinate.latitude - origin.latitude, point.coordinate.longitude - origin.longitude)
                return SIMD2<Int>(offset / degrees, rounding: .down)
            })
        let around = (0..<9).map { SIMD2($0 / 3 - 1, $0 % 3 - 1) }
        squares = Set(visited.flatMap { square in around.map { square &+ $0 } }).sorted { ($0.x, $0.y) < ($1.x, $1.y) }
        (self.origin, degreesPerKilometer) = (origin, degrees)
    }

    var squareKilometers: Int { squares.count }

    func stories(perSquareKilometer density: Double, seed: UInt64) -> [Story] {
        var dice = Dice(seed: seed)
        func anywhere() -> SIMD2<Double> {
            SIMD2<Double>(squares[dice.pick(0...squares.count - 1)]) + SIMD2(dice.uniform(), dice.uniform())
        }
        let half = Int(density * Double(squares.count) / 2)
        var points = (0..<half).map { _ in anywhere() }
        for _ in 0..<half / 8 {
            let corner = anywhere()
            points += (0..<8).map { _ in corner + dice.normalPair() * 0.12 }
        }
        return points.enumerated().map { number, point in
            let (id, offset) = ("p\(number)", point * degreesPerKilometer)
            let place = Place(id: id, latitude: origin.latitude + offset.x, longitude: origin.longitude + offset.y)
            return Story(id: id, title: id, places: [place])
        }
    }
}
