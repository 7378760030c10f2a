import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Turns a file's points into one device's, each with a sound time and position, in order. It warns of all that it does.
struct TraceRepair {
    struct Point {
        let line: Int
        var time: Date
        let coordinate: Coordinate
        var mode: Trace.Mode?
        var accuracyMeters: Float?
        var device: Int32?
    }

    private static let untimedSpeed = 1.4
    /// Noon UTC on a Saturday, moved by the longitude so that an untimed walk is in daylight.
    private static let untimedStart = Date(timeIntervalSince1970: 1_778_932_800)
    /// A receiver whose clock is not set counts from the year 1, from 1970, or from the start of GPS in 1980.
    private static let earliestRealTime = Date(timeIntervalSince1970: 347_155_200)
    /// With a larger share of unreadable times, it is their format that is not understood.
    private static let largestShareUnreadable = 0.1
    /// Rows that are out of order by less than this were swapped, and are not from after a change of the clocks.
    private static let swapSeconds = 300.0

    let file: String
    var warnings: [InputError] = []
    /// Whether the file is a route with no times.
    private(set) var isDrawn = false
    /// Seconds ahead of UTC in the first time, unless that is in UTC.
    private(set) var offset: Int?

    init(file: String) {
        self.file = file
    }

    mutating func points(of recorded: RecordedPoints, _ options: TraceFile.Options) throws(InputError) -> [Point] {
        let located = try located(in: recorded, ofDevices: options.devices)
        var points = try timed(located, zone: options.zone, timeError: recorded.timeError)
        // Some programs that draw routes give every point the same time.
        if points.isEmpty || points.count > 2 && points.allSatisfy({ $0.time == points[0].time }) {
            isDrawn = true
            warnings.append(
                InputError(file: file, "it has no times, so its points are walked at \(Self.untimedSpeed) m/s"))
            return Self.walk(located)
        }
        dropStrayTimes(from: &points, isInOrder: !recorded.isMerged)
        if let line = recorded.overlappingTrackLine {
            warn(
                rows: [line],
                "this track runs at the same time as the one before. If they are two devices', split the file")
        }
        if options.devices.isEmpty { warnings += try TraceDevices.check(points, names: recorded.devices, file: file) }
        putInOrder(&points, warns: !recorded.isMerged && recorded.devices.count <= 1)
        warnings += TraceDevices.warningOfLeaps(in: points, file: file)
        return points
    }

    private mutating func warn(rows: [Int], _ message: String) {
        warnings += InputError.summarizing(rows: rows, of: file, message)
    }

    private mutating func located(in recorded: RecordedPoints, ofDevices names: [String]) throws(InputError)
        -> [RecordedPoints.Point]
    {
        if let unknown = names.first(where: { !recorded.devices.contains($0) }) {
            let known =
                recorded.devices.isEmpty
                ? "It names none" : "It has " + recorded.devices.prefix(20).map(\.quoted).joined(separator: ", ")
            throw InputError(file: file, "it has no device \(unknown.quoted). \(known)")
        }
        let wanted = Set(names.compactMap(recorded.devices.firstIndex).map { Int32($0) as Int32? })
        let own = wanted.isEmpty ? recorded.points : recorded.points.filter { wanted.contains($0.device) }
        let areZerosFalse = NullIsland.isFalse(among: own.lazy.compactMap(\.coordinate))
        let isZero = { (point: RecordedPoints.Point) in
            areZerosFalse && point.coordinate.map(NullIsland.contains) == true
        }
        let located = own.filter { $0.coordinate?.isValid == true && !isZero($0) }
        guard !located.isEmpty else {
            let isProjected = own.contains { $0.coordinate?.isValid == false }
            let cause =
                isProjected
                ? "its positions are not degrees. Export it as WGS 84 (EPSG:4326)" : "it has no points with a position"
            throw InputError(file: file, cause)
        }
        warn(
            rows: own.lazy.filter { $0.coordinate == nil }.map(\.line),
            "its position is blank or NaN, so it was skipped")
        warn(
            rows: own.lazy.filter { $0.coordinate?.isValid == false }.map(\.line),
            "its position is out of range, so it was skipped")
        warn(
            rows: own.lazy.filter(isZero).map(\.line),
            "its position is 0, 0, which a receiver gives before it has a fix, so it was skipped")
        return located
    }

    private mutating func timed(_ located: [RecordedPoints.Point], zone: TimeZone?, timeError: InputError?)
        throws(InputError) -> [Point]
    {
        var points: [Point] = []
        var untimedRows: [Int] = []
        var wrongRows: [Int] = []
        var unreadableCount = 0
        var firstRowWithoutZone: Int?
        var hasElapsedTimes = false
        let start = Self.localNoon(at: located[0].coordinate)
        for point in zone != nil && Self.isNewestFirst(located) ? located.reversed() : located {
            var time: Date?
            switch point.time {
            case .absent: untimedRows.append(point.line)
            case .unreadable:
                unreadableCount += 1
                wrongRows.append(point.line)
            case .elapsed(let seconds):
                hasElapsedTimes = true
                time = start + seconds
            case .stamp(let stamp):
                if points.isEmpty, stamp.offset != 0 { offset = stamp.offset }
                if stamp.offset == nil { firstRowWithoutZone = firstRowWithoutZone ?? point.line }
                // In the hour that daylight saving repeats, a time is the second of the two once the first has passed.
                let candidates = stamp.dates(in: zone ?? .gmt)
                let earliest = points.last.map { $0.time - Self.swapSeconds } ?? .distantPast
                time = candidates.first { $0 >= earliest } ?? candidates[candidates.count - 1]
                if candidates[0] < Self.earliestRealTime {
                    time = nil
                    wrongRows.append(point.line)
                }
            }
            guard let time, let coordinate = point.coordinate else { continue }
            points.append(
                Point(
                    line: point.line, time: time, coordinate: coordinate, mode: point.mode,
                    accuracyMeters: point.accuracyMeters, device: point.device))
        }
        if let timeError, Double(unreadableCount) > Self.largestShareUnreadable * Double(located.count) {
            throw timeError
        }
        guard !points.isEmpty else { return [] }
        warn(rows: untimedRows, "it has no time, so it was skipped")
        warn(rows: wrongRows, "its time cannot be read, or is from a clock that was not set, so it was skipped")
        if zone == nil, let row = firstRowWithoutZone {
            warn(rows: [row], "times name no zone, so they are read as UTC. See --time-zone")
        }
        if hasElapsedTimes {
            warnings.append(
                InputError(file: file, "its times count from the start, so it is taken to begin at noon on 16 May 2026")
            )
        }
        return points
    }

    private mutating func dropStrayTimes(from points: inout [Point], isInOrder: Bool) {
        let strays = StrayTimes.indices(in: points.map(\.time), isInOrder: isInOrder)
        guard !strays.isEmpty else { return }
        warn(rows: strays.map { points[$0].line }, "its date is far from those on either side, so it was skipped")
        let dropped = Set(strays)
        points = points.indices.filter { !dropped.contains($0) }.map { points[$0] }
    }

    /// Sorts by time, and keeps the first of the points that share one.
    private mutating func putInOrder(_ points: inout [Point], warns: Bool) {
        let early = zip(points, points.dropFirst()).filter { $1.time < $0.time }.map(\.1.line)
        if !early.isEmpty { points.sort { $0.time < $1.time } }
        let repeated = zip(points, points.dropFirst()).filter { $1.time == $0.time }.map(\.1.line)
        if !repeated.isEmpty {
            points = points.indices.filter { $0 == 0 || points[$0].time != points[$0 - 1].time }.map { points[$0] }
        }
        guard warns else { return }
        warn(rows: early, "its time is earlier than the row before, so the rows were sorted by time")
        warn(rows: repeated.sorted(), "it repeats the time of an earlier row, so it was skipped")
    }

    private static func isNewestFirst(_ points: [RecordedPoints.Point]) -> Bool {
        let times = points.compactMap { point -> Date? in
            guard case .stamp(let stamp) = point.time, stamp.offset == nil else { return nil }
            return stamp.date(in: .gmt)
        }
        let steps = zip(times, times.dropFirst())
        return steps.count { $1 < $0 } > steps.count { $1 > $0 }
    }

    private static func localNoon(at point: Coordinate?) -> Date {
        untimedStart - ((point?.longitude ?? 0) / 15).rounded() * 3600
    }

    private static func walk(_ route: [RecordedPoints.Point]) -> [Point] {
        var time = localNoon(at: route[0].coordinate)
        var last: Coordinate?
        return route.compactMap { point in
            guard let coordinate = point.coordinate, last?.distance(to: coordinate) ?? 1 > 0.01 else { return nil }
            time += (last?.distance(to: coordinate) ?? 0) / untimedSpeed
            last = coordinate
            return Point(line: point.line, time: time, coordinate: coordinate, mode: .walk)
        }
    }
}
