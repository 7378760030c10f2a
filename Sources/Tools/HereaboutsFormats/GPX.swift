import Foundation
import HereaboutsGeo
import HereaboutsModel

#if canImport(FoundationXML)
    import FoundationXML
#endif

/// Reads the points of a GPX file: its tracks, or failing those its routes, or failing those its waypoints.
final class GPX: NSObject, XMLParserDelegate {
    private static let pointElements = ["trkpt", "rtept", "wpt"]
    private static let deepestNesting = 32

    private let file: TextFile
    private var path: [String] = []
    private var text = ""
    private var trackMode: Trace.Mode?
    private var points: [String: [TraceFile.Row]] = [:]
    private var failure: InputError?
    private var isComplete = false

    private init(file: TextFile) {
        self.file = file
    }

    static func rows(in file: TextFile) throws(InputError) -> [TraceFile.Row] {
        // GPX has no use for entities, and a few nested ones can expand to gigabytes.
        guard file.text.range(of: "<!ENTITY") == nil else {
            throw file.error("it declares XML entities, which are not read")
        }
        let (reader, parser) = (GPX(file: file), XMLParser(data: Data(withoutDeclaration(file.text).utf8)))
        parser.delegate = reader
        let isWellFormed = parser.parse()
        if let failure = reader.failure { throw failure }
        guard isWellFormed, reader.isComplete else {
            let place = reader.path.last.map { " inside <\($0.prefix(40))>" } ?? ""
            throw file.error(row: max(parser.lineNumber, 1), "the XML is broken or cut short\(place)")
        }
        return pointElements.lazy.compactMap { reader.points[$0] }.first ?? []
    }

    /// The text is UTF-8 by now, whatever the declaration says. Its line breaks stay, so that rows keep their numbers.
    private static func withoutDeclaration(_ text: String) -> String {
        guard text.drop(while: \.isWhitespace).hasPrefix("<?xml"), let end = text.range(of: "?>")?.upperBound else {
            return text
        }
        return text[..<end].filter(\.isNewline) + text[end...]
    }

    func parser(
        _ parser: XMLParser, didStartElement element: String, namespaceURI: String?, qualifiedName: String?,
        attributes: [String: String]
    ) {
        let name = (element.split(separator: ":").last ?? "").lowercased()
        (path, text) = (path + [name], "")
        do {
            guard path[0] == "gpx" else {
                throw FieldError("this is XML but not GPX: it starts with <\(name.prefix(40))>")
            }
            guard path.count <= Self.deepestNesting else {
                throw FieldError("the XML is nested more than \(Self.deepestNesting) deep")
            }
            if name == "trk" { trackMode = nil }
            guard Self.pointElements.contains(name) else { return }
            let value = { (key: String) in
                (attributes[key] ?? attributes.first { $0.key.lowercased() == key }?.value)?.trimmed
            }
            guard let latitude = value("lat"), let longitude = value("lon") else {
                throw FieldError("<\(name)> needs both lat and lon")
            }
            let coordinate = try Coordinate(
                latitudeText: latitude.isEmpty ? nil : latitude, longitudeText: longitude.isEmpty ? nil : longitude)
            points[name, default: []].append(
                TraceFile.Row(line: parser.lineNumber, coordinate: coordinate, mode: name == "trkpt" ? trackMode : nil))
        } catch {
            failure = failure ?? file.error(row: parser.lineNumber, String(describing: error))
            parser.abortParsing()
        }
    }

    func parser(_ parser: XMLParser, foundCharacters characters: String) {
        if path.last == "time" || path.last == "type" { text += characters }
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
        if name == "type", parent == "trk" { trackMode = Trace.Mode(name: text) }
        if name == "time", !text.trimmed.isEmpty, let count = points[parent]?.count {
            points[parent]?[count - 1].time = text.trimmed
        }
    }
}
