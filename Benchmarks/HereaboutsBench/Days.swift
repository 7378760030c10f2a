import Foundation
import HereaboutsFormats
import HereaboutsGeo
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsTesting
import HereaboutsText

/// The files of some days, recorded or invented, ready to be read again whenever reading is part of what is timed.
struct Days {
    private let files: [(trace: TextFile, motion: TextFile?)]

    /// - Parameter folder: Holds `days/` and `core-motion/`, with the same file names in each.
    init(folder: String?) throws {
        guard let folder else {
            files = try (1...17).map { (try Self.csv(Self.invent(seed: $0)), nil) }
            return
        }
        let names =
            (try? FileManager.default.contentsOfDirectory(atPath: folder + "/days"))?.filter { $0.hasSuffix(".csv") }
            ?? []
        guard !names.isEmpty else { throw InputError(file: folder + "/days", "it holds no CSV files") }
        files = try names.sorted().map {
            (try TextFile(path: "\(folder)/days/\($0)"), try TextFile(path: "\(folder)/core-motion/\($0)"))
        }
    }

    func read() throws -> [Day] {
        try files.concurrentMap { trace, motion in
            Result {
                let read = try TraceFile(trace).trace
                let zone = TimeZone(secondsFromGMT: Int((read.points[0].coordinate.longitude / 15).rounded()) * 3600)
                return Day(
                    name: trace.name, trace: read, activities: try motion.map { try MotionFile.activities(in: $0) },
                    timeZone: zone ?? .gmt)
            }
        }
        .map { try $0.get() }
    }

    /// About seven hours of stays, walks and rides in a city 20 km across.
    static func invent(seed: UInt64, hours: Double = 7) -> Trace {
        var dice = Dice(seed: seed)
        var outing = Outing(
            from: Coordinate(latitude: 39.95, longitude: -75.16), at: Date(timeIntervalSince1970: 1_778_936_400))
        var at = SIMD2<Double>.zero
        while outing.trace.seconds < hours * 3600 {
            let (target, start) = (SIMD2(dice.uniform(-10_000...10_000), dice.uniform(-10_000...10_000)), at)
            let mode = [Trace.Mode.car, .car, .bus, .bike][dice.pick(0...3)]
            for stop in 1...10 {
                at = start + (target - start) * Double(stop) / 10
                outing = outing.go(mode, east: at.x, north: at.y).wait(dice.uniform(5...45), mode)
            }
            for _ in 0..<2 {
                at += dice.normalPair() * 250
                outing = outing.go(.walk, east: at.x, north: at.y)
            }
            outing = outing.wait(dice.uniform(900...5400))
        }
        return outing.trace
    }

    static func csv(_ trace: Trace) throws -> TextFile {
        let rows = trace.points.map {
            "\($0.time.iso8601),\($0.coordinate.latitude),\($0.coordinate.longitude),\($0.mode)\n"
        }
        return try TextFile(name: "invented", data: Data(("time,lat,lon,mode\n" + rows.joined()).utf8))
    }
}
