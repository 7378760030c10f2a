import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// One `<Placemark>` of a KML file, as the cells and the geometry of a row. ``KML`` makes one for each that it finds.
///
/// An import treats every file as a table, so a placemark is a row, and each of its fields is a cell. The XML parser
/// gives all names in lower case, so `<TimeSpan>` is "timespan" here.
struct Placemark {
    /// The data field in which Google My Maps lists a place's pictures, separated by spaces.
    private static let picturesField = "gx_media_links"
    /// The kinds of geometry that cannot be places: lines, rings that are not part of a polygon, tracks and 3D models.
    private static let unusableGeometryNames = ["linestring", "linearring", "track", "model"]
    private static let possibleMonthLengths = 28...31

    let element: XML.Element
    /// The folders and documents that the placemark is in, and any links that led to its file, from the outermost.
    let containers: [KML.Container]

    // MARK: Cells

    var cells: [NamedCell] { standardCells + dataCells + timeSpanCells + layerCells }

    private var standardCells: [NamedCell] {
        [
            NamedCell("name", element["name"]?.text.map(HTML.decodingEntities)),
            NamedCell("description", element["description"].map { HTML.shortText(of: $0.allText) }),
            NamedCell("address", element["address"]?.text),
            NamedCell("time_stamp", element["timestamp"]?["when"]?.text),
        ]
    }

    /// The fields that the map's author added, and then the first picture.
    private var dataCells: [NamedCell] {
        var fields: [NamedCell] = []
        // KML has two ways to write a field: `<Data>` with a `<value>` inside it, and `<SimpleData>` with plain text.
        for data in element.descendants(named: "data") {
            if let name = data.attribute("name") { fields.append(NamedCell(name, data["value"]?.text)) }
        }
        for data in element.descendants(named: "simpledata") {
            if let name = data.attribute("name") { fields.append(NamedCell(name, data.text)) }
        }
        let pictures = fields.first { $0.name == Self.picturesField }?.text
        let firstPicture = pictures?.split(whereSeparator: \.isWhitespace).first
        return fields.filter { $0.name != Self.picturesField } + [NamedCell("image", firstPicture.map(String.init))]
    }

    /// On a map of local history, a time span says when a building stood, and not when its story should be shown. So
    /// these columns have names that the import does not recognise as a story's start and end. An editor can still
    /// choose them for that.
    private var timeSpanCells: [NamedCell] {
        // A placemark with no span of its own inherits that of the innermost container that has one.
        let span = element["timespan"] ?? containers.compactMap(\.timeSpan).last
        return [
            NamedCell("span_begin", span?["begin"]?.text.map(Self.firstDay)),
            NamedCell("span_end", span?["end"]?.text.map(Self.lastDay)),
        ]
    }

    /// The name of the innermost folder is the placemark's layer. The folders round it go in a second cell.
    private var layerCells: [NamedCell] {
        let names = containers.compactMap(\.name)
        return [NamedCell("layer", names.last), NamedCell("outer layers", names.dropLast().joined(separator: ";"))]
    }

    /// The first day of a year or a month, which KML allows in place of a date. A date is returned as it is.
    private static func firstDay(of period: String) -> String {
        switch period.count {
        case "YYYY".count: period + "-01-01"
        case "YYYY-MM".count: period + "-01"
        default: period
        }
    }

    /// The last day of a year or a month. A date is returned as it is.
    private static func lastDay(of period: String) -> String {
        switch period.count {
        case "YYYY".count:
            return period + "-12-31"
        case "YYYY-MM".count:
            let candidates = possibleMonthLengths.map { "\(period)-\($0)" }
            let lastValidDate = candidates.last { (try? TimestampParser().parse($0)) != nil }
            return lastValidDate ?? period
        default:
            return period
        }
    }

    // MARK: Geometry

    /// Nil if the placemark has no geometry, as with one that Google My Maps made from an address. Bad
    /// coordinates give a geometry that is marked as unreadable, which holds the error.
    var geometry: Records.Geometry? {
        // Beside a polygon, a point only says where the label goes.
        let polygons = element.descendants(named: "polygon")
        if !polygons.isEmpty {
            return Records.Geometry(catching: { [.area(try Area(polygons.map(Self.polygon)))] })
        }
        let points = element.descendants(named: "point").filter { $0["coordinates"]?.text != nil }
        if !points.isEmpty {
            return Records.Geometry(catching: {
                // A KML point has one position, so any more are ignored.
                try points.compactMap { try Self.coordinates(in: $0).first }.map(Shape.point)
            })
        }
        let hasUnusableGeometry = Self.unusableGeometryNames.contains { !element.descendants(named: $0).isEmpty }
        // An empty list of shapes means that there was only such geometry, for which the row is later rejected.
        return hasUnusableGeometry ? .shapes([]) : nil
    }

    private static func polygon(_ polygon: XML.Element) throws -> GeoPolygon {
        let outlines = try rings(in: polygon.children(named: "outerboundaryis"))
        let holes = try rings(in: polygon.children(named: "innerboundaryis"))
        // A KML polygon has one outline. If that is missing, `GeoPolygon` throws for the empty ring.
        return try GeoPolygon(outline: outlines.first ?? [], holes: holes)
    }

    private static func rings(in boundaries: [XML.Element]) throws -> [[Coordinate]] {
        let rings = boundaries.flatMap { $0.children(named: "linearring") }
        return try rings.map { unwrapped(try coordinates(in: $0)) }
    }

    /// Brings a ring whose longitudes are all beyond ±180° back into range, as from 284.84 to -75.16. A web map gives
    /// such rings after a pan round the world.
    private static func unwrapped(_ ring: [Coordinate]) -> [Coordinate] {
        guard ring.allSatisfy({ Degrees.isWrapped(longitude: $0.longitude) }) else { return ring }
        return ring.map(\.unwrapped)
    }

    /// Reads `<coordinates>`: tuples of longitude, latitude and perhaps altitude, with spaces between the tuples.
    private static func coordinates(in geometry: XML.Element) throws -> [Coordinate] {
        let written = geometry["coordinates"]?.rawText ?? ""
        // Some programs put spaces round the commas too.
        let tidied = written.split(separator: ",").map(\.trimmed).joined(separator: ",")
        return try tidied.split(whereSeparator: \.isWhitespace).map { tuple in
            let numbers = tuple.split(separator: ",").prefix(2).compactMap { Numeral.parse(String($0)) }
            guard numbers.count == 2 else { throw FieldError("coordinates \(tuple.quoted) are not longitude,latitude") }
            return Coordinate(latitude: numbers[1], longitude: numbers[0])
        }
    }
}
