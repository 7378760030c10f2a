import HereaboutsText

/// Tells what kind of value a cell holds, so that an import can tell a header from data, and can recognise a column
/// whose name gives no clue.
enum CellContent {
    /// A longer cell is not taken for a latitude or a longitude.
    private static let longestDegreesBytes = 40
    /// A number with fewer decimal places could be a count or a price.
    private static let leastDecimalsInDegrees = 3
    /// A cell with fewer digits in all is not taken for a latitude and a longitude.
    private static let leastDigitsInPosition = 6
    /// A cell of this length or more is not taken for a street address.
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
        // The two readers differ only in the compass letters that they accept. The cell could be either, so it is held
        // to the wider range, which is that of a longitude.
        guard let degrees = Degrees.latitude(in: cell) ?? Degrees.longitude(in: cell),
            abs(degrees) <= Degrees.greatestLongitude
        else { return false }

        let afterDecimalMark = cell.drop { $0 != "." && $0 != "," }.dropFirst()
        let decimalCount = afterDecimalMark.prefix(while: \.isNumber).count
        if decimalCount >= leastDecimalsInDegrees || cell.contains("°") { return true }
        // The cell was read as degrees above, so a letter at its end is taken for a compass letter, as in "39.9 N".
        let endsWithCompassLetter = cell.last?.isLetter == true
        return endsWithCompassLetter && decimalCount > 0
    }

    /// Whether a cell looks like a whole position: a link to a map, a geometry, or a pair of coordinates.
    static func isPosition(_ cell: String) -> Bool {
        // Of the forms below, only a link can do without digits.
        guard cell.contains(where: \.isNumber) || cell.hasPrefix("http") else { return false }
        // Well-known binary (WKB) is the form in which spatial databases export a geometry.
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
            // Well-known text (WKT), such as "POINT (-75.16 39.95)", throws if it is broken or is not in degrees. The
            // cell is still meant as a position.
            return true
        }
    }

    /// Whether a cell looks like a latitude and a longitude together, such as "39.952, -75.165".
    private static func isPair(_ cell: String) -> Bool {
        let hasDecimalMarkOrDegreeSign = cell.contains(where: ".,°".contains)
        guard hasDecimalMarkOrDegreeSign, cell.count(where: \.isNumber) >= leastDigitsInPosition else {
            return false
        }
        if (try? Position.shapes(in: cell)) != nil { return true }
        // A list such as "[2.36, 48.86, 35]" counts too.
        return NumberPair.isListLiteral(cell) && NumberPair(cell) != nil
    }
}
