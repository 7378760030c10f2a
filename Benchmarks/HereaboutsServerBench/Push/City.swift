import Foundation
import HereaboutsDeals
import HereaboutsModel
import HereaboutsStore
import HereaboutsTesting
import HereaboutsWire

/// A city of 200,000 installs, most of them within 10 km of its middle.
struct City {
    static let installs = 200_000
    static let middle = Coordinate(latitude: 39.95, longitude: -75.16)
    static let categories = ["pizza", "salad", "coffee", "noodles", "tacos", "soup"]
    /// 11:00 in New York.
    static let opening = Date(timeIntervalSince1970: 1_778_943_600)

    static func token(_ number: Int) -> String { String(format: "%064x", number) }

    static func point(_ dice: inout Dice, spread: Double) -> Coordinate {
        let offset = dice.normalPair() * spread
        return middle.moved(north: offset.x, east: offset.y)
    }

    /// A third mute a category, and a fifth share a coarse location. Returns what they registered.
    @discardableResult
    static func populate(_ database: Database) throws -> [Registration] {
        var dice = Dice(seed: 1)
        let zone = TimeZone(identifier: "America/New_York") ?? .gmt
        return try database.write { connection in
            try (0..<installs).map { number in
                var (record, point) = (Registration(token: token(number)), point(&dice, spread: 4000))
                (record.tile, record.timeZone, record.quietHours) = (
                    Tile(containing: point), zone, Hours("22:00-07:00")
                )
                if dice.chance(0.33) { record.muted = [categories[dice.pick(0...5)]] }
                if dice.chance(0.2) {
                    point = Coordinate(
                        latitude: (point.latitude * 200).rounded() / 200,
                        longitude: (point.longitude * 200).rounded() / 200)
                    (record.location, record.dailyPushes) = (
                        Fix(time: opening, coordinate: point, accuracyMeters: 300), 2
                    )
                }
                let credentials = InstallRegistry.Credentials(
                    id: "install-\(token(number).suffix(16))", secret: token(number))
                try connection.installRegistry.register(record, as: credentials, at: opening)
                return record
            }
        }
    }
}

/// A time that the benchmark sets, in a file, so that another process can share it.
final class SharedClock: @unchecked Sendable {
    private let seconds: UnsafeMutablePointer<Double>

    init(in folder: String) throws {
        let file = open(folder + "/clock", O_RDWR | O_CREAT, 0o600)
        defer { close(file) }
        guard ftruncate(file, 8) == 0, let memory = mmap(nil, 8, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0),
            memory != MAP_FAILED
        else {
            throw Failure(description: "the clock's file could not be mapped")
        }
        seconds = memory.assumingMemoryBound(to: Double.self)
    }

    var now: Date {
        get { Date(timeIntervalSince1970: seconds.pointee) }
        set { seconds.pointee = newValue.timeIntervalSince1970 }
    }
}
