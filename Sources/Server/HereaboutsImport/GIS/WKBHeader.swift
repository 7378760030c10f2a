/// The start of a geometry in hexadecimal well-known binary (WKB), as PostGIS and CARTO export it.
///
/// The outside toolkit GDAL reads the geometry itself. The header is read here to recognise a table cell that has WKB,
/// and to find its coordinate system, which GDAL ignores. The header has one byte for the byte order, a 32-bit type,
/// and, if the type says so, a 32-bit SRID, which is the number of the coordinate system.
struct WKBHeader {
    private static let digitsPerByte = 2
    private static let digitsPerInteger = 8
    /// The smallest geometry is a point with no SRID: the byte order, the type and two doubles.
    private static let leastBytes = 21
    /// PostGIS sets this bit of the type if an SRID follows.
    private static let hasSRIDFlag: UInt32 = 0x2000_0000
    /// The bits of the type that are not PostGIS's flags.
    private static let typeMask: UInt32 = 0xFFFF
    /// ISO's WKB adds a multiple of this to the type of a geometry that has heights (Z) or measures (M) as well as X
    /// and Y.
    private static let isoDimensionStep: UInt32 = 1000
    /// The types from a point to a collection.
    private static let knownTypes: ClosedRange<UInt32> = 1...7

    /// The whole geometry, without any prefix.
    let hexDigits: Substring
    /// The number of the geometry's coordinate system. Nil if it states none.
    let srid: UInt32?

    /// Nil if the cell is not WKB.
    init?(_ cell: String) {
        // PostgreSQL writes "\x" before a value that is raw bytes.
        let digits = cell.trimmingPrefix("\\x")
        // The first byte is 1 for little-endian numbers, and 0 for big-endian ones.
        let isLittleEndian = digits.hasPrefix("01")
        guard digits.utf8.count >= Self.leastBytes * Self.digitsPerByte, isLittleEndian || digits.hasPrefix("00"),
            digits.allSatisfy(\.isHexDigit)
        else { return nil }

        let digitsFromType = digits.dropFirst(Self.digitsPerByte)
        let type = Self.integer(startingAt: digitsFromType, isLittleEndian: isLittleEndian)
        guard Self.knownTypes.contains((type & Self.typeMask) % Self.isoDimensionStep) else { return nil }

        let hasSRID = type & Self.hasSRIDFlag != 0
        let digitsFromSRID = digitsFromType.dropFirst(Self.digitsPerInteger)
        hexDigits = digits
        srid = hasSRID ? Self.integer(startingAt: digitsFromSRID, isLittleEndian: isLittleEndian) : nil
    }

    /// Reads the first eight digits. The initializer has checked that they are hexadecimal, so the parse cannot fail.
    private static func integer(startingAt digits: Substring, isLittleEndian: Bool) -> UInt32 {
        let value = UInt32(digits.prefix(digitsPerInteger), radix: 16) ?? 0
        // Parsing takes the first digits as the most significant, which is the big-endian order.
        return isLittleEndian ? value.byteSwapped : value
    }
}
