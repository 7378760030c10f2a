import Foundation
import HereaboutsGeo

/// Why a row needs a person, the worst first.
package enum Doubt: String, CaseIterable, Sendable {
    case noMatch = "no_match"
    case severalMatches = "several_matches"
    case townCenter = "town_center"
    /// The geocoder gave no answer about its address, three times.
    case noAnswer = "no_answer"
    /// Its address is where two streets cross, and the geocoder knows no such thing.
    case corner
    /// Its link to a map shows an area and no pin.
    case noPin = "no_pin"
    case far, zero, blank, swapped
    /// It has an address, which has not been looked up yet.
    case waiting

    package var explanation: String {
        switch self {
        case .noMatch: "its address was not found"
        case .severalMatches: "its address could be more than one place"
        case .townCenter: "its address matched only a town or a whole street"
        case .noAnswer: "the geocoder would not answer about its address"
        case .corner:
            "its address is a corner, which Nominatim cannot find. The Census geocoder can, in the United States"
        case .noPin: "its link to a map does not say which spot is meant. Open it to see"
        case .far: "it is far from the rest"
        case .zero: "its position is 0, 0, which usually means that none was given"
        case .blank: "it has no coordinates and no address"
        case .swapped: "its latitude and longitude seem to be swapped"
        case .waiting: "it has an address but no coordinates"
        }
    }
}

/// Where a file's places are expected to be, by which each is judged.
package struct Neighborhood: Sendable {
    private static let leastRadiusMeters = 100_000.0

    /// What is outside this is far.
    private var limit: GeoCircle?
    /// A position that is outside one of these, and would be inside but for a common slip, has had that slip.
    private var usual: [GeoCircle]
    private let isHome: Bool
    /// Round the file's own points, however few.
    private var own: GeoCircle?

    /// - Parameters:
    ///   - home: The area that an admin set, which settles the matter.
    ///   - known: Some places that are already on the map.
    package init(home: GeoCircle?, known: [Coordinate] = [], points: [Coordinate] = []) {
        (limit, usual, isHome) = (home, home.map { [$0] } ?? [], home != nil)
        guard home == nil else { return }
        let step = max(points.count / 5000, 1)
        let sample = stride(from: 0, to: points.count, by: step).map { points[$0] }.filter {
            $0.isValid && !Self.isZero($0)
        }
        own = Self.circle(round: sample)
        usual = [Self.circle(round: known), sample.count >= 3 ? own : nil].compactMap { $0 }
        // A small file is judged together with what is on the map, if it is about the same region.
        let knownCircle = Self.circle(round: known)
        let joinsKnown =
            sample.count < Self.leastPointsToJudge && sample.contains { knownCircle?.edgeDistance(from: $0) ?? 1 <= 0 }
        let crowd = joinsKnown ? known + sample : sample
        // A few strays are mistakes. Many are a file that covers several places.
        guard crowd.count >= Self.leastPointsToJudge, let circle = Self.circle(round: crowd),
            crowd.count(where: { circle.edgeDistance(from: $0) > 0 }) <= max(crowd.count / 10, 2)
        else { return }
        limit = circle
    }

    /// With fewer, no point can be called a stray.
    private static let leastPointsToJudge = 10

    /// Nil if the position is sound.
    package func doubt(about point: Coordinate) -> Doubt? {
        if Self.isZero(point) { return .zero }
        guard point.isValid else { return .swapped }
        if let limit, limit.edgeDistance(from: point) <= 0, isHome { return nil }
        if point.swapped.isValid {
            if isSlip(point, for: point.swapped) { return .swapped }
            // The Americas' east coasts come out in Antarctica, where hardly any story is.
            if point.latitude < -60, abs(point.longitude) < 60 { return .swapped }
        }
        let hasLostOne =
            (point.latitude == 0 || point.longitude == 0) && usual.contains { $0.edgeDistance(from: point) > 0 }
        if hasLostOne || withSignRestored(point) != nil { return .far }
        return limit.map { $0.edgeDistance(from: point) > 0 } == true ? .far : nil
    }

    /// Where a position that seems to have lost a minus sign belongs.
    package func withSignRestored(_ point: Coordinate) -> Coordinate? {
        guard usual.contains(where: { $0.edgeDistance(from: point) > 0 }) else { return nil }
        return [(1, -1), (-1, 1), (-1, -1)].lazy.map {
            Coordinate(latitude: $0 * point.latitude, longitude: $1 * point.longitude)
        }
        .first { isSlip(point, for: $0) }
    }

    private func isSlip(_ point: Coordinate, for meant: Coordinate) -> Bool {
        usual.contains { $0.edgeDistance(from: meant) <= 0 && $0.edgeDistance(from: point) > 0 }
    }

    /// Whether a point is near the site's home, its places, or the file's others.
    func isAmongOthers(_ point: Coordinate) -> Bool {
        (usual + [own].compactMap { $0 }).contains { $0.edgeDistance(from: point) <= 0 }
    }

    package func holds(_ point: Coordinate) -> Bool { limit.map { $0.edgeDistance(from: point) <= 0 } ?? true }

    private static func isZero(_ point: Coordinate) -> Bool {
        abs(point.latitude) < 1e-5 && abs(point.longitude) < 1e-5
    }

    /// Medians, so that the strays do not move it.
    private static func circle(round points: [Coordinate]) -> GeoCircle? {
        guard !points.isEmpty else { return nil }
        let vectors = points.map(UnitVector.init)
        let median = { (axis: Int) in vectors.map { $0[axis] }.sorted()[vectors.count / 2] }
        guard let center = UnitVector(x: median(0), y: median(1), z: median(2)).normalized else { return nil }
        let spread = vectors.map(center.distance).sorted()[(vectors.count - 1) * 3 / 4]
        return GeoCircle(center: center.coordinate, radiusMeters: max(20 * spread, leastRadiusMeters))
    }
}

extension Coordinate {
    package var swapped: Coordinate { Coordinate(latitude: longitude, longitude: latitude) }
}
