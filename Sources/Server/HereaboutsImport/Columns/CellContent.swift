import HereaboutsText

/// Tells what kind of value a cell holds, for finding a file's header and the columns whose names say nothing.
enum CellContent {
    private static let longestDegreesBytes = 40
    /// A number with fewer decimal places could be a count or a price.
    private static let leastDecimalsInDegrees = 3
    private static let leastDigitsInPosition = 6
    private static let streetBytesLimit = 200
    private static let streetKinds: Set<Substring> = [
        "st", "street", "ave", "avenue", "rd", "road", "blvd", "boulevard", "dr", "drive", "lane", "ln", "way", "pike",
        "pl", "pkwy", "sq",
    ]
    private static let linkPrefixes = ["http://", "https://", "www."]
    private static let imageSuffixes = [".jpg", ".jpeg", ".png", ".gif", ".webp"]

    /// Whether a cell looks like one latitude or one longitude, such as "39.952", "39°57′" or "39.9 N".
    static func isDegrees(_ cell: String) -> Bool {
        guard cell.utf8.count <= longestDegreesBytes else { return false }
        guard let degrees = Degrees.latitude(in: cell) ?? Degrees.longitude(in: cell),
            abs(degrees) <= Degrees.greatestLongitude
        else { return false }

        let afterDecimalMark = cell.drop { $0 != "." && $0 != "," }.dropFirst()
        let decimalCount = afterDecimalMark.prefix(while: \.isNumber).count
        if decimalCount >= leastDecimalsInDegrees || cell.contains("°") { return true }
        let endsWithCompassLetter = cell.last?.isLetter == true
        return endsWithCompassLetter && decimalCount > 0
    }

    /// Whether a cell looks like a whole position: a link to a map, a geometry, or a pair of coordinates.
    static func isPosition(_ cell: String) -> Bool {
        guard cell.contains(where: \.isNumber) || cell.hasPrefix("http") else { return false }
        return MapLink(cell) != nil || WKBHeader(cell) != nil || isGeoJSON(cell) || isWKT(cell) || isPair(cell)
    }

    /// Whether a cell looks like "12 Pine St".
    static func isStreet(_ cell: String) -> Bool {
        guard cell.utf8.count < streetBytesLimit, cell.first?.isNumber == true else { return false }
        let words = cell.lowercased().split { !$0.isLetter && !$0.isNumber }
        let wordsAfterNumberAndName = words.dropFirst(2)
        return !streetKinds.isDisjoint(with: wordsAfterNumberAndName)
    }

    static func isLink(_ cell: String) -> Bool {
        linkPrefixes.contains(where: cell.hasPrefix)
    }

    /// Whether a cell is a link to an image file.
    static func isImage(_ cell: String) -> Bool {
        guard isLink(cell) else { return false }
        let withoutQuery = cell.prefix { $0 != "?" }.lowercased()
        return imageSuffixes.contains(where: withoutQuery.hasSuffix)
    }

    private static func isGeoJSON(_ cell: String) -> Bool {
        cell.hasPrefix("{") && cell.contains("\"coordinates\"")
    }

    private static func isWKT(_ cell: String) -> Bool {
        do {
            return try WKT.shapes(in: cell) != nil
        } catch {
            // WKT that is broken or projected is still meant as a position.
            return true
        }
    }

    private static func isPair(_ cell: String) -> Bool {
        guard cell.contains(where: ".,°".contains), cell.count(where: \.isNumber) >= leastDigitsInPosition else {
            return false
        }
        if (try? Position.shapes(in: cell)) != nil { return true }
        return NumberPair.isListLiteral(cell) && NumberPair(cell) != nil
    }
}
