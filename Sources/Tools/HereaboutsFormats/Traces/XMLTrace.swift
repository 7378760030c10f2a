import Foundation
import HereaboutsGeo
import HereaboutsModel

#if canImport(FoundationXML)
    import FoundationXML
    import HereaboutsModel
    import HereaboutsText
#endif

/// Reads the points of GPX, TCX or KML. Foundation's parser is libxml2, which obeys the encoding that a file declares.
final class XMLTrace: NSObject, XMLParserDelegate {
    /// A point, or a line of them, as far as it has been read.
    private struct Draft {
        var line = 0
        var times: [String] = []
        var coordinates: [Coordinate?] = []
        /// TCX gives these one at a time.
        var latitude: String?
        var accuracy: String?
        var dilution: String?
        /// Of a placemark whose points have no times of their own.
        var span: [String: String] = [:]
    }

    private static let roots = ["gpx", "trainingcenterdatabase", "kml"]
    /// The elements that hold points. Of the first kind that a file has, all are read, and of the rest none.
    private static let holders = ["trkpt", "rtept", "wpt", "trackpoint", "placemark"]
    private static let textElements: Set = [
        "time", "type", "latitudedegrees", "longitudedegrees", "when", "coord", "coordinates", "begin", "end", "hdop",
        "accuracy", "hacc",
    ]
    private static let deepestNesting = 32

    private let file: String
    private var path: [String] = []
    private var text = ""
    private var trackMode: Trace.Mode?
    private var isTrackStarting = false
    /// The first and last times of the latest track.
    private var trackSpan: (start: Date, end: Date)?
    private var draft = Draft()
    private var pointsByHolder: [String: RecordedPoints] = [:]
    private var failure: InputError?
    private var isComplete = false

    private init(file: String) {
        self.file = file
    }

    static func points(in data: Data, file: String) throws(InputError) -> RecordedPoints {
        // These formats have no use for entities, and a few nested ones can expand to gigabytes.
        guard data.range(of: Data("<!ENTITY".utf8)) == nil else {
            throw InputError(file: file, "it declares XML entities, which are not read")
        }
        // XML allows no space before its declaration.
        let start =
            data.first == UInt8(ascii: "<")
            ? data.startIndex : data.firstIndex(of: UInt8(ascii: "<")) ?? data.startIndex
        let reader = XMLTrace(file: file)
        let parser = XMLParser(data: start == data.startIndex ? data : Data(data[start...]))
        parser.delegate = reader
        let isWellFormed = parser.parse()
        if let failure = reader.failure { throw failure }
        guard isWellFormed, reader.isComplete else {
            let place = reader.path.last.map { " inside <\($0.prefix(40))>" } ?? ""
            throw InputError(
                file: file, row: max(parser.lineNumber, 1),
                "the XML is broken or cut short\(place), or is not in the encoding that it declares (--encoding)")
        }
        return holders.lazy.compactMap { reader.pointsByHolder[$0] }.first ?? RecordedPoints(file: file)
    }

    /// The text is UTF-8 by now, whatever the declaration says.
    static func points(inText file: TextFile) throws(InputError) -> RecordedPoints {
        guard file.text.drop(while: \.isWhitespace).hasPrefix("<?xml"), let end = file.text.range(of: "?>")?.upperBound
        else {
            return try points(in: Data(file.text.utf8), file: file.name)
        }
        // Its line breaks stay, so that rows keep their numbers.
        let text = "<!---->" + file.text[..<end].filter(\.isNewline) + file.text[end...]
        return try points(in: Data(text.utf8), file: file.name)
    }

    func parser(
        _ parser: XMLParser, didStartElement element: String, namespaceURI: String?, qualifiedName: String?,
        attributes: [String: String]
    ) {
        path.append((element.split(separator: ":").last ?? "").lowercased())
        text = ""
        attempt(parser) { try start(path[path.count - 1], attributes: attributes, line: parser.lineNumber) }
    }

    func parser(_ parser: XMLParser, foundCharacters characters: String) {
        if path.last.map(Self.textElements.contains) == true { text += characters }
    }

    func parser(_ parser: XMLParser, foundCDATA block: Data) {
        self.parser(parser, foundCharacters: String(decoding: block, as: UTF8.self))
    }

    func parser(_ parser: XMLParser, didEndElement element: String, namespaceURI: String?, qualifiedName: String?) {
        guard let name = path.popLast() else { return }
        guard let parent = path.last else {
            isComplete = true
            return
        }
        attempt(parser) { try end(name, in: parent) }
    }

    private func attempt(_ parser: XMLParser, _ step: () throws -> Void) {
        do {
            try step()
        } catch {
            failure =
                failure ?? error as? InputError
                ?? InputError(file: file, row: parser.lineNumber, String(describing: error))
            parser.abortParsing()
        }
    }

    private func start(_ name: String, attributes: [String: String], line: Int) throws {
        guard Self.roots.contains(path[0]) else {
            throw FieldError("this is XML but not GPX, TCX or KML: it starts with <\(name.prefix(40))>")
        }
        guard path.count <= Self.deepestNesting else {
            throw FieldError("the XML is nested more than \(Self.deepestNesting) deep")
        }
        if name == "trk" {
            trackMode = nil
            isTrackStarting = true
        }
        guard Self.holders.contains(name) else { return }
        draft = Draft(line: line)
        guard path[0] == "gpx" else { return }
        let value = { (key: String) in
            (attributes[key] ?? attributes.first { $0.key.lowercased() == key }?.value)?.trimmed
        }
        guard let latitude = value("lat"), let longitude = value("lon") else {
            throw FieldError("<\(name)> needs both lat and lon")
        }
        draft.coordinates = [
            try Coordinate(
                latitudeText: latitude.isEmpty ? nil : latitude, longitudeText: longitude.isEmpty ? nil : longitude)
        ]
    }

    private func end(_ name: String, in parent: String) throws {
        switch name {
        case "type" where parent == "trk": trackMode = Trace.Mode(name: text)
        case "time" where Self.holders.contains(parent), "when": draft.times.append(text.trimmed)
        case "begin", "end": draft.span[name] = text.trimmed
        case "accuracy", "hacc": draft.accuracy = text.trimmed
        case "hdop": draft.dilution = text.trimmed
        case "latitudedegrees": draft.latitude = text.trimmed
        case "longitudedegrees":
            draft.coordinates = [try Coordinate(latitudeText: draft.latitude, longitudeText: text.trimmed)]
        // An empty one keeps its place beside its time.
        case "coord": draft.coordinates.append(try Self.coordinate(text.split(whereSeparator: \.isWhitespace)))
        case "coordinates" where ["point", "linestring"].contains(parent):
            draft.coordinates += try text.split(whereSeparator: \.isWhitespace).map {
                try Self.coordinate($0.split(separator: ","))
            }
        case _ where Self.holders.contains(name): try finishDraft(in: name)
        default: break
        }
    }

    /// KML puts the longitude first.
    private static func coordinate(_ numbers: [Substring]) throws -> Coordinate? {
        numbers.count < 2 ? nil : try Coordinate(latitudeText: String(numbers[1]), longitudeText: String(numbers[0]))
    }

    private func finishDraft(in holder: String) throws {
        var recorded = pointsByHolder.removeValue(forKey: holder) ?? RecordedPoints(file: file)
        defer { pointsByHolder[holder] = recorded }
        var coordinates = draft.coordinates
        var times = draft.times.map { recorded.time($0, line: draft.line) }
        if times.isEmpty, case .stamp(let begin) = recorded.time(draft.span["begin"], line: draft.line),
            case .stamp(let end) = recorded.time(draft.span["end"], line: draft.line)
        {
            // Google's Timeline gives a stay as one point with a span, and a trip as a line with one.
            coordinates = coordinates.compactMap { $0 }
            if coordinates.count == 1 { coordinates += coordinates }
            let seconds = end.date(in: .gmt).since(begin.date(in: .gmt))
            times = coordinates.compactMap { $0 }.sharesOfLength.map {
                .stamp(begin.adding(seconds: $0 * seconds))
            }
            recorded.isMerged = true
        }
        guard holder != "placemark" || times.count <= 1 || times.count == coordinates.count else {
            throw InputError(
                file: file, row: draft.line, "its track has \(coordinates.count) positions and \(times.count) times")
        }
        if holder == "trkpt", case .stamp(let stamp)? = times.first, overlapsLastTrack(stamp.date(in: .gmt)) {
            recorded.overlappingTrackLine = recorded.overlappingTrackLine ?? draft.line
        }
        for (index, coordinate) in coordinates.enumerated() {
            let time = times.indices.contains(index) ? times[index] : .absent
            try recorded.add(
                line: draft.line, time: time, at: coordinate, mode: holder == "trkpt" ? trackMode : nil,
                accuracyMeters: Accuracy.meters(draft.accuracy, dilution: draft.dilution))
        }
    }

    /// Notes the time of a track's point, and returns whether the track has begun during the one before.
    private func overlapsLastTrack(_ time: Date) -> Bool {
        defer { isTrackStarting = false }
        guard isTrackStarting else {
            trackSpan?.end = time
            return false
        }
        let overlaps = trackSpan.map { $0.start <= time && time < $0.end } ?? false
        trackSpan = (time, time)
        return overlaps
    }
}

extension [Coordinate] {
    /// How far along the line each point is, from 0 to 1.
    var sharesOfLength: [Double] {
        let line = self
        var distances = line.isEmpty ? [] : [0.0]
        for (from, to) in zip(line, line.dropFirst()) {
            distances.append(distances[distances.count - 1] + from.distance(to: to))
        }
        guard let total = distances.last, total > 0 else {
            return line.indices.map { Double($0) / Double(Swift.max(line.count - 1, 1)) }
        }
        return distances.map { $0 / total }
    }
}
