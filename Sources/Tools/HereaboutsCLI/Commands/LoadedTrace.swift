import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsText

/// A trace with its motion and its zone, and where each came from.
struct LoadedTrace: Sendable {
    enum ZoneSource: String {
        case option, trace, longitude
    }

    enum MotionOrigin: String {
        case recorded, modes, speed
    }

    static let encodingOption = Option(
        "--encoding", "NAME", summary: "Of a trace, in place of the one that is detected or declared.")
    static let deviceOption = Option(
        "--device", "NAME,...", summary: "Whose points to read, of a trace that has several devices'.")

    let day: Day
    let file: TraceFile
    let pointCount: Int
    let zoneSource: ZoneSource
    let motionOrigin: MotionOrigin
    private(set) var warnings: [InputError]

    /// - Parameter motion: A file of readings, or a folder that holds one for this trace.
    init(path: String, motion: String?, _ options: TraceFile.Options) throws(InputError) {
        try self.init(TraceFile(path: path, options), name: path, motion: motion, zone: options.zone)
    }

    init(_ file: TextFile) throws(InputError) {
        try self.init(TraceFile(file), name: file.name, motion: nil, zone: nil)
    }

    private init(_ read: TraceFile, name: String, motion: String?, zone: TimeZone?) throws(InputError) {
        file = read
        (pointCount, warnings) = (read.pointCount, read.warnings)
        zoneSource = zone != nil ? .option : read.offset != nil ? .trace : .longitude
        let solarOffset = Int((read.trace.points[0].coordinate.longitude / 15).rounded()) * 3600
        let phoneZone = zone ?? TimeZone(secondsFromGMT: read.offset ?? solarOffset) ?? .gmt

        var activities: [MotionActivity]?
        if let motion {
            let path = try Self.motionFile(in: motion, for: name)
            let readings = try MotionFile.activities(
                in: TextFile(path: path), zone: zoneSource == .longitude ? nil : phoneZone)
            if readings.first?.start ?? .distantFuture > read.trace.end
                || readings.last?.start ?? .distantPast < read.trace.start - 86_400
            {
                warnings.append(InputError(file: path, "it has no readings from the time of \(name)"))
            }
            activities = readings
        }
        motionOrigin = activities != nil ? .recorded : read.hasModes ? .modes : .speed
        day = Day(name: name, trace: read.trace, activities: activities, timeZone: phoneZone)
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

extension TraceFile.Options {
    init(_ arguments: Arguments, zone: TimeZone?) {
        self.init(zone: zone)
        encoding = arguments[LoadedTrace.encodingOption]
        devices = arguments[LoadedTrace.deviceOption]?.split(separator: ",").map(\.trimmed) ?? []
    }
}
