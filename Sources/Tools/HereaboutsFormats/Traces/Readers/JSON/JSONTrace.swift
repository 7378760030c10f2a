import HereaboutsGeo
import HereaboutsText

/// Reads a location history in JSON, for ``TraceReader``: Google's Timeline in each of its shapes, the messages of the
/// tracking app OwnTracks, GeoJSON with times, and plain lists of positions from other trackers.
///
/// Each record is recognised by its own members, so the lists that hold the records may have any names. Google's
/// records are read in `JSONTrace+Google.swift`, and GeoJSON's features in `JSONTrace+GeoJSON.swift`.
struct JSONTrace {
    /// The points that have been read so far.
    var recorded: RecordedPoints
    /// Where Google says that the phone stayed. Once the whole file has been read, each visit replaces the points that
    /// were recorded during it.
    var visits: [Visit] = []
    /// The line number that messages give for the current record.
    private(set) var line = 0

    static func points(from source: inout ByteSource) throws(InputError) -> RecordedPoints {
        var reader = JSONTrace(recorded: RecordedPoints(file: source.name))
        try JSONRecordSplitter.split(&source) { record, line throws(InputError) in
            // If the file is one long line, every record is on line 1, which would not help in a message. So the
            // number rises by at least one for each record, and in such a file it counts the records.
            reader.line = max(line, reader.line + 1)
            try reader.read(JSONRecord(record))
        }
        try reader.replacePointsDuringVisits()

        guard !reader.recorded.points.isEmpty else {
            throw InputError(
                file: source.name, "this JSON is not Google's Timeline, OwnTracks or GeoJSON, or has no positions")
        }
        return reader.recorded
    }

    /// Adds a point of the current record. `accuracy` is in metres, written as a number or a string. `device` names the
    /// device that recorded the point, if the file says.
    mutating func add(time: String?, at coordinate: Coordinate?, accuracy: JSONValue? = nil, device: String? = nil)
        throws(InputError)
    {
        let time = recorded.parseTime(time, line: line)
        try recorded.add(
            line: line, time: time, at: coordinate, accuracyMeters: accuracy?.numberOrNumeral, device: device)
    }

    /// A record of no known shape is passed over.
    ///
    /// Google's Timeline comes either from Takeout, its service for downloading an account's data, or from a phone's
    /// own export. Takeout's "latitudeE7" is a latitude in ten-millionths of a degree.
    private mutating func read(_ record: JSONRecord) throws(InputError) {
        if record.has("latitudeE7") {
            try addTakeoutRecord(record, device: record.text("deviceTag"))
        } else if record.has("tst") {
            try addOwnTracksMessage(record)
        } else if record.has("startTime") {
            try addPhoneSegment(record)
        } else if let position = record.object("position") {
            try addPhoneRawSignal(position)
        } else if let object = record.object("placeVisit") ?? record.object("activitySegment") {
            try addTakeoutTimelineObject(object)
        } else if let geometry = record.object("geometry") ?? (record.has("coordinates") ? record : nil) {
            try addFeature(geometry: geometry, properties: record.object("properties") ?? JSONRecord(.null))
        } else {
            try addTrackerRecord(record)
        }
    }

    private mutating func addOwnTracksMessage(_ message: JSONRecord) throws(InputError) {
        // Waypoints and transitions have positions too, which are not where the phone was. OwnTracks calls the time
        // "tst", and the accuracy "acc".
        let type = message.text("_type") ?? "location"
        guard type == "location" else { return }

        let coordinate = Coordinate(jsonLatitude: message["lat"], jsonLongitude: message["lon"])
        try add(
            time: message.text("tst"), at: coordinate, accuracy: message["acc"], device: Self.ownTracksDevice(message))
    }

    /// The device's name, from a topic such as "owntracks/jane/phone", or else from the user and device, or else from
    /// the short tracker id, "tid".
    private static func ownTracksDevice(_ message: JSONRecord) -> String? {
        if let topic = message.text("topic") { return String(topic.trimmingPrefix("owntracks/")) }
        if let user = message.text("username"), let device = message.text("device") { return "\(user)/\(device)" }
        return message.text("tid")
    }

    /// Reads an item of a tracker's own list, such as that of the tracking server Traccar. Traccar sets "valid" to
    /// false while a device has no position.
    private mutating func addTrackerRecord(_ record: JSONRecord) throws(InputError) {
        let latitude = record["latitude"] ?? record["lat"]
        let longitude = record["longitude"] ?? record["lon"] ?? record["lng"]
        guard let coordinate = Coordinate(jsonLatitude: latitude, jsonLongitude: longitude) else { return }
        guard record["valid"] != .bool(false), let time = record.timeUnderAnyName else { return }
        try add(time: time, at: coordinate, accuracy: record["accuracy"], device: record.text("deviceId"))
    }
}
