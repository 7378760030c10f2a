import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

extension Date {
    /// Saturday 16 May 2026, in UTC.
    static let noon = Date("2026-05-16T12:00:00Z")

    init(_ text: String) {
        self = (try? Date(text, strategy: .iso8601)) ?? .distantPast
    }
}

extension TimeZone {
    static let newYork = TimeZone(identifier: "America/New_York") ?? .gmt
}

extension Coordinate {
    static let home = Coordinate(latitude: 39.95, longitude: -75.16)

    static func at(_ east: Double, _ north: Double = 0) -> Coordinate { home.moved(north: north, east: east) }

    /// The haversine formula, which shares nothing with the code under test.
    func referenceDistance(to other: Coordinate) -> Double {
        let (a, b) = (latitude * .pi / 180, other.latitude * .pi / 180)
        let h = pow(sin((b - a) / 2), 2) + cos(a) * cos(b) * pow(sin((other.longitude - longitude) * .pi / 360), 2)
        return 2 * 6_371_008.8 * asin(min(h.squareRoot(), 1))
    }
}

extension Story {
    /// A story with one circle, measured in metres from home.
    static func at(
        _ east: Double, _ north: Double = 0, id: String = "a", radius: Double = 100,
        _ edit: (inout Story) -> Void = { _ in }
    ) -> Story {
        let place = Place(id: id, area: Area(GeoCircle(center: .at(east, north), radiusMeters: radius)))
        var story = Story(id: id, title: "Story \(id)", places: [place])
        edit(&story)
        return story
    }

    /// Stories far from home that make a catalogue too large to fetch whole, since random text does not compress.
    static let ballast: [Story] = {
        var dice = Dice(seed: 1)
        return (0..<480).map { number in
            let bytes = (0..<2990).map { _ in UInt8(dice.pick(0...255)) }
            return .at(0, -500_000, id: "ballast\(number)") { $0.blurb = Data(bytes).base64EncodedString() }
        }
    }()

    static func scattered(_ count: Int, within meters: Double, seed: UInt64 = 1) -> [Story] {
        var dice = Dice(seed: seed)
        return (0..<count).map { .at(dice.uniform(-meters...meters), dice.uniform(-meters...meters), id: "s\($0)") }
    }
}

extension Outing {
    static let fromHome = Outing(from: .home, at: .noon)
}

extension Dice {
    /// Half the time near a pole or the antimeridian, where geometry goes wrong.
    mutating func anywhere() -> Coordinate {
        let sign = chance(0.5) ? 1.0 : -1
        return switch pick(0...3) {
        case 0: Coordinate(latitude: sign * uniform(89.8...90), longitude: uniform(-180...180))
        case 1: Coordinate(latitude: uniform(-80...80), longitude: sign * uniform(179.95...180))
        default: Coordinate(latitude: uniform(-90...90), longitude: uniform(-180...180))
        }
    }

    mutating func near(_ point: Coordinate, within meters: Double) -> Coordinate {
        point.moved(meters: uniform(0...meters), bearing: uniform(0...2 * .pi))
    }

    /// A jagged ring whose corners go once round a point.
    mutating func star(round center: Coordinate, meters: ClosedRange<Double>) -> [Coordinate] {
        let count = pick(6...12)
        return (0..<count).map { center.moved(meters: uniform(meters), bearing: 2 * .pi * Double($0) / Double(count)) }
    }
}

/// A folder that lasts as long as the value does.
final class Scratch {
    let url = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-\(UUID())")

    init() throws {
        try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
    }

    deinit { try? FileManager.default.removeItem(at: url) }

    subscript(name: String) -> URL { url.appendingPathComponent(name) }

    func write(_ name: String, _ text: String) throws {
        try FileManager.default.createDirectory(
            at: self[name].deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(text.utf8).write(to: self[name])
    }

    func permissions(of name: String) throws -> Int? {
        (try FileManager.default.attributesOfItem(atPath: self[name].path)[.posixPermissions] as? NSNumber)?.intValue
    }

    func read(_ name: String) throws -> String { try String(contentsOf: self[name], encoding: .utf8) }
}

enum Checkout {
    static let root = URL(fileURLWithPath: #filePath).deletingLastPathComponent().deletingLastPathComponent()
        .deletingLastPathComponent()

    static func path(_ relative: String) -> String { root.appendingPathComponent(relative).path }
}

/// Expects a failure whose message has each of the parts.
func expectError(_ parts: String..., sourceLocation: SourceLocation = #_sourceLocation, in body: () throws -> Any) {
    do {
        _ = try body()
        Issue.record("nothing was thrown", sourceLocation: sourceLocation)
    } catch {
        for part in parts { #expect("\(error)".contains(part), sourceLocation: sourceLocation) }
    }
}
