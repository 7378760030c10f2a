import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// The points of a trace as its file gives them, before they are checked and put in order.
struct RecordedPoints {
    struct Point {
        /// The line of its file, or the number of its record.
        var line: Int
        var time: Time
        var coordinate: Coordinate?
        var mode: Trace.Mode?
        var accuracyMeters: Float?
        /// Its position in ``RecordedPoints/devices``.
        var device: Int32?
    }

    enum Time {
        case absent, unreadable
        case stamp(Timestamp)
        /// Seconds from the start of the recording.
        case elapsed(TimeInterval)
    }

    /// Twenty years of a fix a minute. Each takes about 250 bytes on its way to a journal.
    static let mostPoints = 10_000_000
    private static let mostDevices = 1000

    let file: String
    private(set) var points: [Point] = []
    private(set) var devices: [String] = []
    /// Whether the format has several lists of points, so that it is no fault if they are out of order or repeat a time.
    var isMerged = false
    /// The line of a GPX track that starts before an earlier one has ended.
    var overlappingTrackLine: Int?
    /// Why the first unreadable time could not be read.
    private(set) var timeError: InputError?
    var timestamps = TimestampParser()

    init(file: String) {
        self.file = file
    }

    /// Reads a file of any format, which is told from its content. It may be gzipped.
    init(path: String, encoding: String?, readsModes: Bool) throws(InputError) {
        var source = try ByteSource(path: path)
        if source.startsLikeJSON {
            self = try JSONTrace.points(from: &source)
        } else {
            self = try Self(
                name: path, data: source.readAll(upTo: TextFile.largestBytes), encoding: encoding,
                readsModes: readsModes)
        }
    }

    init(name: String, data: Data, encoding: String?, readsModes: Bool) throws(InputError) {
        guard data.dropFirst(8).prefix(4) != Data(".FIT".utf8) else {
            throw InputError(file: name, "this is a FIT file, which is not read. Export the activity as GPX or TCX")
        }
        guard !data.starts(with: [0x50, 0x4B, 3, 4]) else {
            throw InputError(file: name, "this is a zip archive. Unpack it, and name the file that has the positions")
        }
        if encoding == nil, data.first(where: { $0 > UInt8(ascii: " ") && $0 < 0x80 }) == UInt8(ascii: "<"),
            !data.prefix(4).contains(0)
        {
            self = try XMLTrace.points(in: data, file: name)
        } else {
            try self.init(TextFile(name: name, data: data, encoding: encoding), readsModes: readsModes)
        }
    }

    init(_ file: TextFile, readsModes: Bool) throws(InputError) {
        var source = ByteSource(name: file.name, bytes: Array(file.text.utf8.prefix(ByteSource.chunkBytes)))
        if file.firstMark == "<" {
            self = try XMLTrace.points(inText: file)
        } else if source.startsLikeJSON {
            source = ByteSource(name: file.name, bytes: Array(file.text.utf8))
            self = try JSONTrace.points(from: &source)
        } else {
            self = try TableTrace.points(in: file, readsModes: readsModes)
        }
    }

    mutating func time(_ text: String?, line: Int) -> Time {
        guard let text, !text.isEmpty else { return .absent }
        // No calendar has this date. It is a clock that was not set, as one in 1970 is.
        if text.hasPrefix("0000-") { return .stamp(Timestamp(Date(timeIntervalSince1970: 0))) }
        do {
            return .stamp(try timestamps.instant(text))
        } catch {
            timeError = timeError ?? InputError(file: file, row: line, error.description)
            return .unreadable
        }
    }

    /// Drops the points whose times are within any of the spans.
    mutating func removePoints(during spans: [ClosedRange<Date>]) {
        let spans = spans.sorted { $0.lowerBound < $1.lowerBound }
        points.removeAll { point in
            guard case .stamp(let stamp) = point.time else { return false }
            let time = stamp.date(in: .gmt)
            let next = spans.partitionPoint { $0.lowerBound > time }
            return next > 0 && spans[next - 1].contains(time)
        }
    }

    mutating func add(
        line: Int, time: Time, at coordinate: Coordinate?, mode: Trace.Mode? = nil, accuracyMeters: Double? = nil,
        device: String? = nil
    ) throws(InputError) {
        guard points.count < Self.mostPoints else {
            throw InputError(file: file, row: line, "it has more than \(Self.mostPoints) points. Split the file")
        }
        if let device, !devices.contains(device) {
            guard devices.count < Self.mostDevices else {
                throw InputError(file: file, row: line, "it names more than \(Self.mostDevices) devices")
            }
            devices.append(device)
        }
        // Recorders write 0 or -1 when they do not know.
        let accuracy = accuracyMeters.flatMap { $0 > 0 && $0 < 1e9 ? Float($0) : nil }
        let number = device.flatMap(devices.firstIndex).map(Int32.init)
        points.append(
            Point(line: line, time: time, coordinate: coordinate, mode: mode, accuracyMeters: accuracy, device: number))
    }
}
