import Foundation
import HereaboutsGeo
import HereaboutsText

/// Reads location history in JSON: Google's Timeline in each of its shapes, OwnTracks, and GeoJSON with times.
///
/// Each record is known by its own members, so the lists that they are in need no names.
struct JSONTrace {
    /// A visit's place is the middle of a building, which is a short walk from where the path to it ends.
    private static let visitMarginSeconds = 120.0

    private var recorded: RecordedPoints
    private var line = 0
    /// Where Google says that the phone stayed. Its other points of that time scatter round the place, and give way.
    private var visits: [(line: Int, start: Timestamp, end: Timestamp, place: Coordinate)] = []

    static func points(from source: inout ByteSource) throws(InputError) -> RecordedPoints {
        var reader = JSONTrace(recorded: RecordedPoints(file: source.name))
        try JSONRecordSplitter.split(&source) { record, line throws(InputError) in
            // On one long line, a record's number says more.
            reader.line = max(line, reader.line + 1)
            try reader.read(Members(record))
        }
        try reader.addVisits()
        guard !reader.recorded.points.isEmpty else {
            throw InputError(
                file: source.name, "this JSON is not Google's Timeline, OwnTracks or GeoJSON, or has no positions")
        }
        return reader.recorded
    }

    private mutating func read(_ record: Members) throws(InputError) {
        if record["latitudeE7"] != nil {
            try addRecord(record, device: record.text("deviceTag"))
        } else if record["tst"] != nil {
            // Waypoints and transitions have positions too, which are not where the phone was.
            guard record.text("_type") ?? "location" == "location" else { return }
            try add(
                record.text("tst"), Self.point(record["lat"], record["lon"]), accuracy: record["acc"],
                device: Self.ownTracksDevice(record))
        } else if record["startTime"] != nil {
            try addSegment(record)
        } else if let position = record.inner("position") {
            recorded.isMerged = true
            try add(
                position.text("timestamp"), Self.point(position["LatLng"] ?? position["latLng"]),
                accuracy: position["accuracyMeters"])
        } else if let object = record.inner("placeVisit") ?? record.inner("activitySegment") {
            try addTimelineObject(object)
        } else if let geometry = record.inner("geometry") ?? (record["coordinates"] == nil ? nil : record) {
            try addFeature(geometry, properties: record.inner("properties") ?? Members(.null))
        } else if let point = Self.point(
            record["latitude"] ?? record["lat"], record["longitude"] ?? record["lon"] ?? record["lng"])
        {
            // A tracker's own list, such as Traccar's.
            guard record["valid"] != .bool(false), let time = Self.time(in: record) else { return }
            try add(time, point, accuracy: record["accuracy"], device: record.text("deviceId"))
        }
    }

    private mutating func addVisits() throws(InputError) {
        guard !visits.isEmpty else { return }
        let margin = Self.visitMarginSeconds
        let spans = visits.map { (start: $0.start.date(in: .gmt) - margin, end: $0.end.date(in: .gmt) + margin) }
        recorded.removePoints(during: spans.filter { $0.start <= $0.end }.map { $0.start...$0.end })
        for visit in visits {
            try recorded.add(line: visit.line, time: .stamp(visit.start), at: visit.place)
            try recorded.add(line: visit.line, time: .stamp(visit.end), at: visit.place)
        }
    }

    /// Records.json, from Takeout.
    private mutating func addRecord(_ record: Members, device: String? = nil) throws(InputError) {
        let accuracy = record["accuracy"] ?? record["accuracyMeters"]
        try add(
            record.text("timestamp") ?? record.text("timestampMs"), Self.point(inE7: record), accuracy: accuracy,
            device: device)
    }

    /// The monthly files of Semantic Location History, from Takeout.
    private mutating func addTimelineObject(_ object: Members) throws(InputError) {
        recorded.isMerged = true
        let duration = object.inner("duration")
        for (side, place) in [("start", "startLocation"), ("end", "endLocation")] {
            guard let point = (object.inner("location") ?? object.inner(place)).flatMap(Self.point(inE7:)) else {
                continue
            }
            try add(duration?.text(side + "Timestamp") ?? duration?.text(side + "TimestampMs"), point)
        }
        let rawPath = object.inner("simplifiedRawPath")?["points"]?.elements ?? []
        for point in rawPath { try addRecord(Members(point)) }
        if rawPath.isEmpty { try addWaypoints(of: object, during: duration) }
    }

    /// These have no times, so the trip's time is shared out along them.
    private mutating func addWaypoints(of trip: Members, during duration: Members?) throws(InputError) {
        let times = ["start", "end"].map { side in
            recorded.time(duration?.text(side + "Timestamp") ?? duration?.text(side + "TimestampMs"), line: line)
        }
        guard case .stamp(let start) = times[0], case .stamp(let end) = times[1],
            let waypoints = trip.inner("waypointPath")?["waypoints"]?.elements
        else { return }
        let corners = [trip.inner("startLocation")] + waypoints.map(Members.init) + [trip.inner("endLocation")]
        let path = corners.compactMap { $0.flatMap(Self.point(inE7:)) }.filter(\.isValid)
        let seconds = end.date(in: .gmt).since(start.date(in: .gmt))
        for (point, share) in zip(path, path.sharesOfLength) {
            try recorded.add(line: line, time: .stamp(start.adding(seconds: share * seconds)), at: point)
        }
    }

    /// The export that a phone makes itself. Android and iOS spell positions and times in different ways.
    private mutating func addSegment(_ segment: Members) throws(InputError) {
        recorded.isMerged = true
        // A visit inside another, such as a shop in a mall, adds nothing to where the phone was.
        let visit = segment.inner("visit").flatMap { $0.text("hierarchyLevel") ?? "0" == "0" ? $0 : nil }
        let place = visit?.inner("topCandidate")?["placeLocation"]
        let start = recorded.time(segment.text("startTime"), line: line)
        if let place = Self.point(place), case .stamp(let arrival) = start,
            case .stamp(let departure) = recorded.time(segment.text("endTime"), line: line)
        {
            // They are added here too, so that they count towards the limit on points.
            try recorded.add(line: line, time: start, at: place)
            visits.append((line, arrival, departure, place))
        }
        for side in ["start", "end"] {
            guard let point = Self.point(segment.inner("activity")?[side]) else { continue }
            try add(segment.text(side + "Time"), point)
        }
        for step in (segment["timelinePath"]?.elements ?? []).map(Members.init) {
            var time = recorded.time(step.text("time"), line: line)
            if case .stamp(let stamp) = start,
                let minutes = step.text("durationMinutesOffsetFromStartTime").flatMap({ UInt32($0) })
            {
                time = .stamp(stamp.adding(seconds: 60 * Double(minutes)))
            }
            try recorded.add(line: line, time: time, at: Self.point(step["point"]))
        }
    }

    /// A point with a time, or lines with a list of times beside them.
    private mutating func addFeature(_ geometry: Members, properties: Members) throws(InputError) {
        let coordinates = geometry["coordinates"]?.elements ?? []
        let point = { (position: JSONValue) in
            Self.point(position.elements?.dropFirst().first, position.elements?.first)
        }
        switch geometry.text("type") {
        case "Point":
            let time = Self.time(in: properties)
            let accuracy = ["horizontal_accuracy", "accuracy", "acc"].lazy.compactMap { properties[$0] }.first
            try add(
                time, point(.array(coordinates)), accuracy: accuracy,
                device: properties.text("device_id") ?? properties.text("device"))
        case "LineString", "MultiLineString", "MultiPoint":
            let list =
                properties["coordTimes"] ?? properties.inner("coordinateProperties")?["times"] ?? properties["times"]
                ?? properties["timestamps"] ?? properties["time"]
            let times = (list?.elements ?? []).flatMap { $0.elements ?? [$0] }
            let positions =
                geometry.text("type") == "MultiLineString" ? coordinates.flatMap { $0.elements ?? [] } : coordinates
            guard times.isEmpty || times.count == positions.count else {
                throw InputError(
                    file: recorded.file, row: line, "its line has \(positions.count) positions and \(times.count) times"
                )
            }
            for (index, position) in positions.enumerated() {
                // Some programs put the time after the height.
                let time = times.isEmpty ? position.elements?.dropFirst(3).first : times[index]
                try add(time?.text, point(position))
            }
        default: return
        }
    }

    private mutating func add(_ time: String?, _ point: Coordinate?, accuracy: JSONValue? = nil, device: String? = nil)
        throws(InputError)
    {
        let time = recorded.time(time, line: line)
        try recorded.add(line: line, time: time, at: point, accuracyMeters: Self.number(accuracy), device: device)
    }

    private static let timeNames = [
        "timestamp", "time", "isotst", "tst", "datetime", "fixtime", "recordedat", "when", "date",
    ]

    private static func time(in record: Members) -> String? {
        // The first name is the usual one, and searching in any letter case is slow.
        if let time = record.text("timestamp") { return time }
        let texts = record.textsByFieldName
        guard let time = timeNames.lazy.compactMap({ texts[$0] }).first else { return nil }
        guard time.prefix(3).contains(":"), let day = texts["date"] else { return time }
        return "\(day) \(time)"
    }

    private static func ownTracksDevice(_ record: Members) -> String? {
        if let topic = record.text("topic") { return String(topic.trimmingPrefix("owntracks/")) }
        guard let user = record.text("username"), let device = record.text("device") else { return record.text("tid") }
        return "\(user)/\(device)"
    }

    private static func number(_ value: JSONValue?) -> Double? {
        if case .number(let number) = value { number } else { value?.text.flatMap(Numeral.parse) }
    }

    private static func point(_ latitude: JSONValue?, _ longitude: JSONValue?) -> Coordinate? {
        guard let latitude = number(latitude), let longitude = number(longitude) else { return nil }
        return Coordinate(latitude: latitude, longitude: longitude)
    }

    /// "geo:39.95,-75.16", "39.95°, -75.16°", or an object that has one.
    private static func point(_ value: JSONValue?) -> Coordinate? {
        guard let value, let text = value.text ?? Members(value).text("latLng") else { return nil }
        let parts = text.replacing("geo:", with: "").replacing("°", with: "").split(separator: ",")
        return parts.count == 2 ? point(parts[0].trimmed.json, parts[1].trimmed.json) : nil
    }

    /// Ten-millionths of a degree. Some exports wrote a negative one as unsigned.
    private static func point(inE7 record: Members) -> Coordinate? {
        let degrees = { (value: JSONValue?) in number(value).map { ($0 > 1.8e9 ? $0 - 0x1p32 : $0) / 1e7 } }
        guard let latitude = degrees(record["latitudeE7"] ?? record["latE7"]),
            let longitude = degrees(record["longitudeE7"] ?? record["lngE7"])
        else { return nil }
        return Coordinate(latitude: latitude, longitude: longitude)
    }
}

/// An object's members by their exact names. `JSONValue` would search again in lower case for each one that is absent.
private struct Members {
    private var values: [String: JSONValue] = [:]

    init(_ object: JSONValue) {
        if case .object(let members) = object { values = members }
    }

    subscript(name: String) -> JSONValue? { values[name].flatMap { $0 == .null ? nil : $0 } }

    var textsByFieldName: [String: String] {
        Dictionary(values.compactMap { name, value in value.text.map { (name.fieldName, $0) } }, uniquingKeysWith: min)
    }

    func text(_ name: String) -> String? { self[name]?.text }
    func inner(_ name: String) -> Members? { self[name].map(Members.init) }
}
