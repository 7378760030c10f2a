import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsSimulator

/// A trace with its motion and its zone, and where each came from.
struct LoadedTrace: Sendable {
    enum ZoneSource: String {
        case option, trace, longitude
    }

    enum MotionOrigin: String {
        case recorded, modes, speed
    }

    let day: Day
    let pointCount: Int
    let zoneSource: ZoneSource
    let motionOrigin: MotionOrigin
    private(set) var warnings: [InputError]

    /// - Parameter motion: A file of readings, or a folder that holds one for this trace.
    init(_ file: TextFile, motion: String? = nil, zone: TimeZone? = nil) throws(InputError) {
        let read = try TraceFile(file, zone: zone)
        (pointCount, warnings) = (read.pointCount, read.warnings)
        zoneSource = zone != nil ? .option : read.offset != nil ? .trace : .longitude
        let solarOffset = Int((read.trace.points[0].coordinate.longitude / 15).rounded()) * 3600
        let phoneZone = zone ?? TimeZone(secondsFromGMT: read.offset ?? solarOffset) ?? .gmt

        var activities: [MotionActivity]?
        if let motion {
            let path = try Self.motionFile(in: motion, for: file.name)
            let readings = try MotionFile.activities(
                in: TextFile(path: path), zone: zoneSource == .longitude ? nil : phoneZone)
            if readings.first?.start ?? .distantFuture > read.trace.end
                || readings.last?.start ?? .distantPast < read.trace.start - 86_400
            {
                warnings.append(InputError(file: path, "it has no readings from the time of \(file.name)"))
            }
            activities = readings
        }
        motionOrigin = activities != nil ? .recorded : read.hasModes ? .modes : .speed
        day = Day(name: file.name, trace: read.trace, activities: activities, timeZone: phoneZone)
    }

    private static func motionFile(in path: String, for trace: String) throws(InputError) -> String {
        guard FileManager.default.isFolder(path) else { return path }
        let name = URL(fileURLWithPath: trace).deletingPathExtension().lastPathComponent + ".csv"
        let names = (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []
        let wanted = [name, URL(fileURLWithPath: trace).lastPathComponent]
        guard
            let found = wanted.first(where: names.contains)
                ?? names.first(where: { $0.lowercased() == name.lowercased() })
        else { throw InputError(file: path, "it has no \(name) to go with the trace \(trace)") }
        return path + (path.hasSuffix("/") ? "" : "/") + found
    }
}
