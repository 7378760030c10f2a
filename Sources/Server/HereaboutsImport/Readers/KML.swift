import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// Reads the placemarks of KML, as Google My Maps and Google Earth write it.
final class KML {
    /// A folder, a document or a link that placemarks are in. They take its name and its time span.
    private struct Container {
        var name: String?
        var span: XML.Element?
    }

    /// It bounds the work for a long chain of links.
    private static let mostContainersOfLink = 20

    private var records: Records
    private let encoding: String?
    /// The file names of an archive's entries, in lower case. A link to one of these needs no note.
    private var archivedNames: Set<String> = []
    /// By file name: what is round the link to that file.
    private var containersByFile: [String: [Container]] = [:]
    /// Each file of an archive numbers its placemarks from the start.
    private var idsOfEarlierFiles: Set<String> = []

    static func records(in xml: XML) throws(InputError) -> Records {
        let reader = KML(file: xml.file, encoding: nil)
        try reader.add(xml, within: [])
        return reader.records
    }

    /// Reads every KML file of a KMZ, since its first may be only an index of the others.
    static func records(in zip: Zip, encoding: String?) throws(InputError) -> Records {
        let reader = KML(file: zip.name, encoding: encoding)
        try reader.add(zip, within: [])
        // Google Earth packs a layer that was a KMZ as one.
        for entry in zip.names(endingIn: ".kmz") {
            try reader.add(zip.archive(in: entry), within: reader.containersByFile[fileName(of: entry)] ?? [])
        }
        return reader.records
    }

    private init(file: String, encoding: String?) {
        records = Records(file: file, format: "KML")
        self.encoding = encoding
    }

    private static func fileName(of path: String) -> String {
        (path.removingPercentEncoding ?? path).split(whereSeparator: "/\\".contains).last?.lowercased() ?? ""
    }

    private func add(_ zip: Zip, within outer: [Container]) throws(InputError) {
        let entries = zip.names(endingIn: ".kml")
        archivedNames.formUnion((entries + (zip.isNested ? [] : zip.names(endingIn: ".kmz"))).map(Self.fileName))
        let isIndex = { (entry: String) in entry.lowercased() == "doc.kml" }
        for entry in entries.filter(isIndex) + entries.filter({ !isIndex($0) }) {
            let xml = try XML(name: zip.name, data: zip.read(entry), encoding: encoding)
            records.encoding = xml.encoding
            try add(xml, within: containersByFile[Self.fileName(of: entry)] ?? outer)
        }
    }

    private func add(_ xml: XML, within outer: [Container]) throws(InputError) {
        var containers = outer
        var ids: Set<String> = []
        let isContainer = { (name: String?) in name == "folder" || name == "document" }
        let isWanted = { (name: String, parent: String?) in
            if isContainer(name) { containers.append(Container()) }
            // The outermost document's name is the whole map's, and no layer's.
            let isLayerName =
                name == "name" && (parent == "folder" || parent == "document" && containers.count > outer.count + 1)
            return name == "placemark" || name == "networklink" || isLayerName
                || name == "timespan" && isContainer(parent)
        }
        let didLeave = { (name: String) in if isContainer(name) { containers.removeLast() } }
        try xml.read(where: isWanted, didLeave: didLeave) { [self] element in
            switch element.name {
            case "name": containers[containers.count - 1].name = element.text
            case "timespan": containers[containers.count - 1].span = element
            case "networklink": follow(element, from: containers)
            default:
                let id = element.attribute("id").flatMap { idsOfEarlierFiles.contains($0) ? nil : $0 }
                if let id { ids.insert(id) }
                let cells = [("id", id)] + Self.cells(of: element) + Self.inheritedCells(of: element, in: containers)
                records.add(line: element.line, cells, geometry: Self.geometry(of: element))
            }
        }
        idsOfEarlierFiles.formUnion(ids)
    }

    private func follow(_ link: XML.Element, from containers: [Container]) {
        let address = link.descendants("href").first?.text ?? "://"
        guard !address.contains("://"), archivedNames.contains(Self.fileName(of: address)) else {
            return records.note(
                row: link.line,
                "a link to another file was not followed. In Google My Maps, export without \"Keep data up to date\"")
        }
        let path = containers + [Container(name: link["name"]?.text, span: link["timespan"])]
        containersByFile[Self.fileName(of: address)] = path.suffix(Self.mostContainersOfLink)
    }

    private static func inheritedCells(of placemark: XML.Element, in containers: [Container]) -> [(String, String?)] {
        let names = containers.compactMap(\.name)
        // On a history map a span is when something stood, so it is no schedule unless an editor says so.
        let span = placemark["timespan"] ?? containers.compactMap(\.span).last
        return [
            ("span_begin", span?["begin"]?.text.map(firstDay)), ("span_end", span?["end"]?.text.map(lastDay)),
            ("layer", names.last), ("outer layers", names.dropLast().joined(separator: ";")),
        ]
    }

    /// KML allows a year or a month alone.
    private static func firstDay(of period: String) -> String {
        period.count == "YYYY".count ? period + "-01-01" : period.count == "YYYY-MM".count ? period + "-01" : period
    }

    private static func lastDay(of period: String) -> String {
        if period.count == "YYYY".count { return period + "-12-31" }
        guard period.count == "YYYY-MM".count else { return period }
        let days = (28...31).map { "\(period)-\($0)" }
        return days.last { (try? TimestampParser().parse($0)) != nil } ?? period
    }

    private static func cells(of placemark: XML.Element) -> [(name: String, text: String?)] {
        let data =
            placemark.descendants("data").map { ($0, $0["value"]?.text) }
            + placemark.descendants("simpledata").map { ($0, $0.text) }
        let pictures = data.first { $0.0.attribute("name") == "gx_media_links" }?.1
        return [
            ("name", placemark["name"]?.text.map(HTML.decodingEntities)),
            ("description", placemark["description"].map { HTML.text(of: $0.allText) }),
            ("address", placemark["address"]?.text),
            ("time_stamp", placemark["timestamp"]?["when"]?.text),
        ]
            + data.compactMap { element, text in
                element.attribute("name").flatMap { $0 == "gx_media_links" ? nil : ($0, text) }
            }
            + [("image", pictures?.split(whereSeparator: \.isWhitespace).first.map(String.init))]
    }

    /// Nil if the placemark has none, as those do that My Maps made from addresses.
    private static func geometry(of placemark: XML.Element) -> Records.Geometry? {
        let (points, polygons) = (
            placemark.descendants("point").filter { $0["coordinates"]?.text != nil }, placemark.descendants("polygon")
        )
        guard !points.isEmpty || !polygons.isEmpty else {
            return ["linestring", "linearring", "track", "model"].contains { !placemark.descendants($0).isEmpty }
                ? .shapes([]) : nil
        }
        return Records.Geometry {
            // A point beside a polygon is only where its label goes.
            guard polygons.isEmpty else { return [.area(try Area(polygons.map(polygon)))] }
            return try points.flatMap { try coordinates(in: $0).prefix(1).map(Shape.point) }
        }
    }

    private static func polygon(_ element: XML.Element) throws -> GeoPolygon {
        let rings = { (side: String) in
            try element.all(side).flatMap { $0.all("linearring") }.map(coordinates).map(unwrapped)
        }
        return try GeoPolygon(outline: rings("outerboundaryis").first ?? [], holes: rings("innerboundaryis"))
    }

    /// A ring that was drawn after a pan round the world, moved back by whole turns.
    private static func unwrapped(_ ring: [Coordinate]) -> [Coordinate] {
        guard ring.allSatisfy({ Position.isWrapped($0.longitude) }) else { return ring }
        return ring.map { Coordinate(latitude: $0.latitude, longitude: Position.unwrapped($0.longitude)) }
    }

    /// Tuples of longitude, latitude and perhaps altitude. Some programs put spaces round the commas.
    private static func coordinates(in element: XML.Element) throws -> [Coordinate] {
        let text = (element["coordinates"]?.rawText ?? "").split(separator: ",").map(\.trimmed).joined(separator: ",")
        return try text.split(whereSeparator: \.isWhitespace).map { tuple in
            let numbers = tuple.split(separator: ",").prefix(2).compactMap { Numeral.parse(String($0)) }
            guard numbers.count == 2 else { throw FieldError("coordinates \(tuple.quoted) are not longitude,latitude") }
            return Coordinate(latitude: numbers[1], longitude: numbers[0])
        }
    }
}
