import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// Thrown for a link to a map that marks no spot.
struct LinkWithNoPin: Error {
    let view: Coordinate?
}

/// Reads positions as people write them. What comes out may be out of range: it is judged later, beside the other rows.
package enum Position {
    /// Nil if both cells are blank.
    static func point(latitude: String?, longitude: String?) throws(FieldError) -> Coordinate? {
        let (north, east) = (
            try degrees(latitude, "latitude", ("N", "S")), try degrees(longitude, "longitude", ("E", "W"))
        )
        guard north != nil || east != nil else { return nil }
        guard let north, let east else {
            throw FieldError("it has a \(north == nil ? "longitude but no latitude" : "latitude but no longitude")")
        }
        return Coordinate(latitude: north, longitude: east)
    }

    /// Metres or feet, which may have grouped thousands. Nil unless both are numbers.
    static func projectedPoint(northing: String?, easting: String?) -> Coordinate? {
        let number = { (text: String) in Numeral.parse(ungrouped(text) ?? text).flatMap { $0.isFinite ? $0 : nil } }
        guard let northing = northing.flatMap(number), let easting = easting.flatMap(number) else { return nil }
        return Coordinate(latitude: northing, longitude: easting)
    }

    /// Such as "2693060.5" for "2,693,060.5". Nil unless the text has groups of three digits.
    private static func ungrouped(_ text: String) -> String? {
        guard text.utf8.count <= 30, let mark = text.first(where: ",. '".contains) else { return nil }
        let whole = text.prefix { $0.isNumber || $0 == mark || $0 == "-" }
        let groups = whole.split(separator: mark)
        let isGrouped = groups.count > 1 && groups[0].count(where: \.isNumber) <= 3
        guard isGrouped, groups.dropFirst().allSatisfy({ $0.count == 3 }) else { return nil }
        let digits = groups.joined() + text[whole.endIndex...]
        return Numeral.parse(digits) == nil ? nil : digits
    }

    /// One cell with a latitude and a longitude, a map's link, WKT or GeoJSON. None for a line.
    package static func shapes(in cell: String) throws -> [Shape] {
        if let shapes = try WKT.shapes(in: cell) { return shapes }
        if let link = MapLink(cell) {
            guard let pin = link.pin else { throw LinkWithNoPin(view: link.view) }
            return [.point(pin)]
        }
        if cell.hasPrefix("{"), let geometry = (try? JSONValue(parsing: cell, file: ""))?.firstGeometry {
            return try GeoJSON.shapes(of: geometry)
        }
        guard cell.utf8.count <= 2000, let point = pair(in: numbers(of: cell)) else {
            throw FieldError("\(cell.quoted) is not a position such as 39.95, -75.16")
        }
        return [.point(point)]
    }

    /// The two plain numbers of a cell such as `[2.36, 48.86]`, in the order written.
    static func numbers(inPair cell: String) -> (first: Double, second: Double)? {
        guard cell.utf8.count <= 80, cell.first?.isLetter != true || isProgramsList(cell) else { return nil }
        let parts = numbers(of: cell).split(whereSeparator: ", ;|'\"".contains).map { Double($0) }
        guard (2...3).contains(parts.count), let first = parts[0], let second = parts[1] else { return nil }
        return (first, second)
    }

    /// Whether a cell is a list as JSON, Python or R writes it.
    static func isProgramsList(_ cell: String) -> Bool { ["[", "c(", "list("].contains(where: cell.hasPrefix) }

    /// Whether a longitude is one that a web map gives after a pan of one or two turns round the world.
    static func isWrapped(_ longitude: Double) -> Bool { abs(longitude) > 180 && abs(longitude) <= 180 + 2 * 360 }

    static func unwrapped(_ longitude: Double) -> Double {
        (longitude.remainder(dividingBy: 360) * 1e9).rounded() / 1e9
    }

    static func isBlank(_ cell: String) -> Bool {
        cell.utf8.count <= 7 && Numeral.blanks.contains(cell.lowercased())
            || cell.utf8.last.map { $0 | 32 } == UInt8(ascii: "y") && cell.uppercased().hasSuffix(" EMPTY")
    }

    /// Throws if the numbers are metres or feet on some flat map, saying which it is likeliest to be.
    static func checkUnprojected(_ point: Coordinate) throws(FieldError) {
        let (x, y) = (abs(point.longitude), abs(point.latitude))
        guard x > 360 || y > 360, !isWrapped(x) || y > 90 else { return }
        guard x > 360, y > 360 else {
            throw FieldError(
                "latitude \(point.latitude.json.line) or longitude \(point.longitude.json.line) has lost its decimal point"
            )
        }
        let guess =
            if (1e5..<9e5).contains(point.longitude), (1e6..<1e7).contains(y) {
                (kind: "UTM", example: "EPSG:32618 for zone 18 north")
            } else if point.longitude < 0, x < 2.004e7, y < 2.004e7 {
                (kind: "Web Mercator", example: "EPSG:3857 for Web Mercator")
            } else {
                (kind: "State Plane or a national grid", example: "EPSG:2272 for Pennsylvania South")
            }
        throw FieldError(
            "\(point.longitude.json.line), \(point.latitude.json.line) are projected coordinates, perhaps \(guess.kind), and not degrees. "
                + "Give the code of their coordinate system (--crs), such as \(guess.example), or export the file as WGS 84"
        )
    }

    private static func degrees(_ text: String?, _ name: String, _ compass: (Character, Character)) throws(FieldError)
        -> Double?
    {
        guard let text else { return nil }
        if let degrees = text.utf8.count <= 60 ? Numeral.degrees(text, compass: compass) : nil, degrees.isFinite {
            return degrees
        }
        if isBlank(text) { return nil }
        // Grouped thousands are no degrees, but should be named as what they are.
        if let amount = try? Numeral.amount(
            text.count(where: { $0 == "," }) > 1 ? text.filter { $0 != "," } : text, named: name), abs(amount) > 360
        {
            return amount
        }
        throw FieldError("\(name) \(text.quoted) is not a number of degrees")
    }

    /// The part of a cell that holds the numbers.
    private static func numbers(of cell: String) -> String {
        // Socrata puts them in brackets after an address, and R writes c(…).
        if cell.hasSuffix(")"), let open = cell.lastIndex(of: "(") {
            return String(cell[open...].dropFirst().dropLast())
        }
        return cell.trimmingCharacters(in: CharacterSet(charactersIn: "[]{} "))
    }

    /// Tries each place where the text could be cut in two, the plainest marks first, and takes a cut only if it is the
    /// one that reads.
    private static func pair(in text: String) -> Coordinate? {
        // "2,693,060.5" is one number.
        guard text.count <= 80, text.count(where: { $0 == "," }) < 2 || ungrouped(text) == nil else { return nil }
        let letters = Array(text)
        let kinds: [(Int) -> Bool] = [
            { ";|/\t".contains(letters[$0]) }, { letters[$0] == "," && letters[$0 + 1] == " " },
            { letters[$0] == " " && "NSEW".contains(letters[$0 - 1].uppercased()) && !letters[0].isLetter },
            { letters[$0] == " " && "NSEW".contains(letters[$0 + 1].uppercased()) && letters[0].isLetter },
            { letters[$0] == " " }, { letters[$0] == "," },
        ]
        for isCut in kinds {
            let points = letters.indices.dropFirst().dropLast().filter(isCut).compactMap { cut in
                point(String(letters[..<cut]).trimmed, String(letters[(cut + 1)...]).trimmed)
            }
            // "39,95" is one number.
            if Set(points).count == 1,
                text.contains(where: { !$0.isNumber && $0 != "," && $0 != "-" }) || text.count(where: { $0 == "," }) > 1
            {
                return points[0]
            }
        }
        return nil
    }

    private static func point(_ first: String, _ second: String) -> Coordinate? {
        // Compass letters may put the longitude first.
        for (north, east) in [(first, second), (second, first)] {
            guard let latitude = Numeral.degrees(north, compass: ("N", "S")),
                let longitude = Numeral.degrees(east, compass: ("E", "W")),
                latitude.isFinite, longitude.isFinite
            else { continue }
            return Coordinate(latitude: latitude, longitude: longitude)
        }
        return nil
    }
}
