import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting

/// Invents the places of the engine's benchmarks, in every square kilometre on or beside some traces.
///
/// Each place is a circle of 100 m with a story of its own. Half are scattered, and half stand in clusters, like shops
/// round a corner. Positions are worked out in kilometres from the first trace's start, with x north and y east.
struct PlaceLayout {
    private static let kilometersPerDegreeOfLatitude = 111.195
    private static let placesPerCluster = 8
    /// The standard deviation of a place's distance from its cluster's centre, both north and east.
    private static let clusterSpreadKilometers = 0.12

    private let origin: Coordinate
    /// Degrees of latitude, and of longitude.
    private let degreesPerKilometer: SIMD2<Double>
    /// The south-west corner of each square. They are sorted, so that a seed always gives the same places.
    private let squares: [SIMD2<Int>]

    init(around traces: [Trace]) {
        origin = traces[0].points[0].coordinate
        let longitudeStretch = 1 / cos(origin.latitude * .pi / 180)
        degreesPerKilometer = SIMD2(1, longitudeStretch) / Self.kilometersPerDegreeOfLatitude

        var visited: Set<SIMD2<Int>> = []
        for point in traces.flatMap(\.points) {
            let degrees = SIMD2(
                point.coordinate.latitude - origin.latitude, point.coordinate.longitude - origin.longitude)
            visited.insert(SIMD2<Int>(degrees / degreesPerKilometer, rounding: .down))
        }
        let covered = Set(visited.flatMap(Self.squareAndNeighbors))
        squares = covered.sorted { ($0.x, $0.y) < ($1.x, $1.y) }
    }

    var squareKilometers: Int { squares.count }

    /// One random layout. The same seed gives the same stories.
    func stories(perSquareKilometer density: Double, seed: UInt64) -> [Story] {
        var dice = Dice(seed: seed)
        let halfOfPlaces = Int(density * Double(squares.count) / 2)
        var positions: [SIMD2<Double>] = []

        for _ in 0..<halfOfPlaces {
            positions.append(randomPosition(using: &dice))
        }

        for _ in 0..<halfOfPlaces / Self.placesPerCluster {
            let center = randomPosition(using: &dice)
            for _ in 0..<Self.placesPerCluster {
                positions.append(center + dice.normalPair() * Self.clusterSpreadKilometers)
            }
        }

        return positions.enumerated().map { index, position in story(id: "p\(index)", at: position) }
    }

    private static func squareAndNeighbors(_ square: SIMD2<Int>) -> [SIMD2<Int>] {
        var squares: [SIMD2<Int>] = []
        for north in -1...1 {
            for east in -1...1 {
                squares.append(SIMD2(square.x + north, square.y + east))
            }
        }
        return squares
    }

    private func randomPosition(using dice: inout Dice) -> SIMD2<Double> {
        let square = squares[dice.pick(0...squares.count - 1)]
        let withinSquare = SIMD2(dice.uniform(), dice.uniform())
        return SIMD2<Double>(square) + withinSquare
    }

    private func story(id: String, at position: SIMD2<Double>) -> Story {
        let degrees = position * degreesPerKilometer
        let place = Place(id: id, latitude: origin.latitude + degrees.x, longitude: origin.longitude + degrees.y)
        return Story(id: id, title: id, places: [place])
    }
}
