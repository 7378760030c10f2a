import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// Reads well-known text, such as `POINT (-75.16 39.95)`. Its longitude comes first.
enum WKT {
    /// Nil if the text is not WKT, and none for a line.
    static func shapes(in cell: String) throws -> [Shape]? {
        guard let open = cell.firstIndex(of: "("), cell[..<open].utf8.count < 40 else { return nil }
        let heading = cell[..<open].uppercased().split(separator: ";")
        let kinds = ["MULTIPOLYGON", "MULTIPOINT", "MULTILINESTRING", "POLYGON", "POINT", "LINESTRING"]
        guard let word = heading.last?.trimmed, let kind = kinds.first(where: word.hasPrefix),
            word.dropFirst(kind.count).allSatisfy(" ZM".contains)
        else { return nil }
        if heading.count > 1, !["4326", "4269", "4258"].contains(where: heading[0].hasSuffix) {
            throw FieldError(
                "its coordinates are projected, in \(heading[0].quoted). Export the file as WGS 84 (EPSG:4326)")
        }
        var rest = Array(cell[open...].utf8)[...]
        let coordinates = try list(&rest, depth: 0)
        // A multipoint's points may each have brackets of their own.
        let points = coordinates.map { $0.elements?.first?.elements == nil ? $0 : $0.elements?.first ?? $0 }
        let geometry: JSONValue =
            kind.hasSuffix("POINT")
            ? ["type": "MultiPoint", "coordinates": points] : ["type": kind, "coordinates": coordinates]
        return try GeoJSON.shapes(of: geometry.unwrappingPolygons)
    }

    private static func list(_ rest: inout ArraySlice<UInt8>, depth: Int) throws(FieldError) -> [JSONValue] {
        let broken = FieldError("the WKT is broken or cut short")
        guard depth < 3 else { throw broken }
        var items: [JSONValue] = []
        repeat {
            rest = rest.dropFirst().drop { $0 <= 32 }
            if rest.first == UInt8(ascii: "(") {
                items.append(.array(try list(&rest, depth: depth + 1)))
            } else {
                let text = rest.prefix { $0 != UInt8(ascii: ",") && $0 != UInt8(ascii: ")") }
                let numbers = text.split { $0 <= 32 }.prefix(2).compactMap {
                    Numeral.parse(String(decoding: $0, as: UTF8.self))
                }
                guard numbers.count == 2, numbers.allSatisfy(\.isFinite) else { throw broken }
                try Position.checkUnprojected(Coordinate(latitude: numbers[1], longitude: numbers[0]))
                items.append(numbers.json)
                rest = rest.dropFirst(text.count)
            }
            rest = rest.drop { $0 <= 32 }
        } while rest.first == UInt8(ascii: ",")
        guard rest.popFirst() == UInt8(ascii: ")") else { throw broken }
        return items
    }
}
