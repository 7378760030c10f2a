import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// Reads an item's GeoRSS, in its simple form or as GML.
struct GeoRSS {
    private let shape: XML.Element
    /// GML may say otherwise with `srsName`, and may add heights with `srsDimension`.
    private let isLongitudeFirst: Bool
    private let dimension: Int?

    static func geometry(of item: XML.Element) -> Records.Geometry? {
        let kinds = ["point", "circle", "polygon", "box", "envelope", "line", "linestring"]
        let shapes = (item["where"] ?? item).children.filter {
            $0.descendants("lat").isEmpty && !$0.allText.trimmed.isEmpty
        }
        guard let shape = kinds.lazy.compactMap({ kind in shapes.first { $0.name == kind } }).first else {
            guard item["where"] != nil, let other = shapes.first else { return nil }
            return .broken("its shape \(other.name.quoted) is not read. A place must be a point, a circle or a polygon")
        }
        let radius = item["radius"]?.text.flatMap(Numeral.parse).flatMap { (1...50_000).contains($0) ? $0 : nil }
        do {
            let reader = GeoRSS(shape)
            if let system = try reader.attribute("srsname").flatMap(Reprojection.system(named:)), system != "EPSG:4979"
            {
                return try reader.projected(in: system)
            }
            return .shapes(try reader.shapes(radius: radius))
        } catch {
            return .broken("\(error)")
        }
    }

    private init(_ shape: XML.Element) {
        self.shape = shape
        let system = Self.attribute("srsname", in: shape)?.uppercased() ?? ""
        isLongitudeFirst = Reprojection.isLongitudeAndLatitude(system) || system.hasSuffix("EPSG.XML#4326")
        dimension =
            Self.attribute("srsdimension", in: shape).flatMap { Int($0) } ?? (system.hasSuffix("4979") ? 3 : nil)
    }

    private func attribute(_ name: String) -> String? { Self.attribute(name, in: shape) }

    /// Of an element, or else of one inside it.
    private static func attribute(_ name: String, in element: XML.Element) -> String? {
        element.attribute(name) ?? element.children.lazy.compactMap { attribute(name, in: $0) }.first
    }

    private func shapes(radius: Double?) throws -> [Shape] {
        switch shape.name {
        case "point":
            return try coordinates(shape.allText).prefix(1).map { center in
                guard let radius, center.isValid else { return .point(center) }
                return .area(Area(GeoCircle(center: center, radiusMeters: radius)))
            }
        case "circle":
            let words = shape.allText.split(whereSeparator: \.isWhitespace)
            guard let center = try coordinates(words.dropLast().joined(separator: " ")).first,
                let radius = Numeral.parse(String(words.last ?? ""))
            else { throw FieldError("a circle needs a latitude, a longitude and a radius") }
            return [.area(Area(GeoCircle(center: center, radiusMeters: radius)))]
        case "polygon":
            let rings = try rings.map(coordinates)
            return [.area(Area(try GeoPolygon(outline: rings[0], holes: Array(rings.dropFirst()))))]
        case "box", "envelope":
            let corners = try coordinates(shape.allText)
            guard corners.count == 2 else { throw FieldError("a box needs two corners") }
            let outline = [(0, 0), (0, 1), (1, 1), (1, 0)].map {
                Coordinate(latitude: corners[$0].latitude, longitude: corners[$1].longitude)
            }
            return [.area(Area(try GeoPolygon(outline: outline)))]
        default: return []
        }
    }

    private func projected(in system: String) throws -> Records.Geometry {
        let geometry: JSONValue
        switch shape.name {
        case "point": geometry = ["type": "MultiPoint", "coordinates": try pairs(shape.allText)]
        case "polygon": geometry = ["type": "Polygon", "coordinates": try rings.map(pairs)]
        default: throw FieldError("in \(system), only a point or a polygon is read")
        }
        // "EPSG:2180" has the easting first by custom. A URN or an address has the order of the system's own definition.
        let isOfficial = attribute("srsname").map { $0.hasPrefix("urn:") || $0.contains("/def/crs/") } == true
        return .foreign(geometry.line, system: (isOfficial ? Reprojection.officialOrderMark : "") + system)
    }

    /// The text of a polygon's outline, and then of its holes.
    private var rings: [String] { ([shape["exterior"] ?? shape] + shape.all("interior")).map(\.allText) }

    private func coordinates(_ text: String) throws -> [Coordinate] {
        // One point may have decimal commas.
        if !text.contains("."), text.count(where: { $0 == "," }) == 2,
            case .point(let point)? = try? Position.shapes(in: text.trimmed).first
        {
            return [point]
        }
        return try pairs(text).map { pair in
            isLongitudeFirst
                ? Coordinate(latitude: pair[1], longitude: pair[0]) : Coordinate(latitude: pair[0], longitude: pair[1])
        }
    }

    private func pairs(_ text: String) throws -> [[Double]] {
        let numbers = text.split { $0.isWhitespace || $0 == "," }.map { Numeral.parse(String($0)) ?? .nan }
        // One point may have a height without saying so.
        let size = dimension ?? (numbers.count == 3 ? 3 : 2)
        guard (2...4).contains(size), numbers.count.isMultiple(of: size), numbers.allSatisfy(\.isFinite) else {
            throw FieldError("\(text.trimmed.quoted) is not pairs of latitude and longitude")
        }
        return stride(from: 0, to: numbers.count, by: size).map { Array(numbers[$0...$0 + 1]) }
    }
}
