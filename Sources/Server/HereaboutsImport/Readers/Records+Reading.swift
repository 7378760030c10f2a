import Foundation
import HereaboutsText

// Tells a file's format from its content, and hands it to that format's reader.
extension Records {
    private static let oldWorkbookSignature: [UInt8] = [0xD0, 0xCF, 0x11, 0xE0]

    /// - Parameter options: Those for the sheet, the encoding and the coordinate system count here.
    package init(name: String, data: Data, options: ImportOptions = ImportOptions()) throws(InputError) {
        guard data.count <= Self.largestBytes else { throw TextFile.tooLarge(name) }
        self = try Self.read(data, name: name, options)
        if !arePosts { WordPress.restrictRows(of: &self) }
        try Reprojection.apply(to: &self, options)
    }

    private static func read(_ data: Data, name: String, _ options: ImportOptions) throws(InputError) -> Records {
        guard !data.starts(with: oldWorkbookSignature) else {
            throw InputError(
                file: name, "this is an old or encrypted workbook. Save it as xlsx with no password, or as CSV")
        }
        guard !data.starts(with: GISFile.shapefileSignature) else {
            throw InputError(
                file: name, "this is one part of a Shapefile. Zip it with its .dbf, .shx and .prj, and import that")
        }
        if data.starts(with: GISFile.geoPackageSignature) {
            return try GISFile.records(inGeoPackage: data, name: name, options)
        }
        if Zip.recognizes(data) { return try read(Zip(data, name: name), options) }
        if XML.recognizes(data) {
            let xml = try XML(name: name, data: data, encoding: options.encoding)
            var records = try read(xml)
            records.encoding = xml.encoding
            records.noteIfPartlyUTF8(data, readAs: xml.encoding)
            return records
        }
        let file = try TextFile(name: name, data: data, encoding: options.encoding)
        guard let mark = file.firstMark else { throw file.error("the file is empty") }
        let isJSON = mark == "{" || mark == "["
        var records =
            try isJSON
            ? JSONRecords.records(in: file, chosenSystem: options.coordinateSystem) : Spreadsheet.records(in: file)
        records.noteIfPartlyUTF8(data, readAs: file.encoding)
        records.encoding = file.encoding
        if options.encoding == nil, file.encoding == "windows-1252", looksGarbled(file.text) {
            records.note("it was read as windows-1252, and its accents look wrong. Name its encoding (--encoding)")
        }
        return records
    }

    /// For an encoding that was chosen or declared, and so is obeyed although it garbles.
    private mutating func noteIfPartlyUTF8(_ data: Data, readAs encoding: String) {
        guard TextFile.hasUTF8Accents(data, despite: encoding) else { return }
        note(
            "it was read as \(encoding), but some of it is UTF-8, and those accents are now wrong. Save it all as UTF-8"
        )
    }

    /// Western text seldom has a symbol such as ³ or an accented capital inside a word, a control character, or three
    /// accented letters in a row.
    private static func looksGarbled(_ text: String) -> Bool {
        let start = Array(text.unicodeScalars.prefix(100_000))
        return zip(start, zip(start.dropFirst(), start.dropFirst(2))).contains { first, rest in
            let (middle, last) = rest
            let isSymbol = "³¹¿¾¼½±‰¶¬¥£¯§".unicodeScalars.contains(middle)
            let isInWord = (first.properties.isAlphabetic || !first.isASCII) && last.properties.isAlphabetic
            let isStrayCapital = first.properties.isLowercase && !middle.isASCII && middle.properties.isUppercase
            let isControl = (0x80...0x9F).contains(middle.value)
            return isSymbol && isInWord || isStrayCapital || isControl
                || [first, middle, last].allSatisfy { !$0.isASCII }
        }
    }

    private static func read(_ zip: Zip, _ options: ImportOptions) throws(InputError) -> Records {
        if zip.names.contains(Workbook.index) { return try Workbook(zip).records(of: options.sheet) }
        if !zip.names(endingIn: ".kml").isEmpty { return try KML.records(in: zip, encoding: options.encoding) }
        if !zip.names(endingIn: ".shp").isEmpty { return try GISFile.records(inShapefiles: zip, options) }
        if let package = zip.names(endingIn: ".gpkg").first, zip.names(endingIn: ".gpkg").count == 1 {
            return try GISFile.records(inGeoPackage: zip.read(package), name: zip.name, options)
        }
        throw InputError(
            file: zip.name,
            "this archive is neither an xlsx workbook nor a KMZ nor a Shapefile. Unpack it, or save it as CSV")
    }

    private static func read(_ xml: XML) throws(InputError) -> Records {
        switch xml.root {
        case "kml", "document", "folder", "placemark": return try KML.records(in: xml)
        case "gpx": return try Waypoints.records(in: xml)
        case "rss", "feed", "rdf", "entry", "item": return try Feed.records(in: xml)
        case "html":
            throw InputError(file: xml.file, "this is a web page. Give the address of its feed, or choose WordPress")
        default:
            throw InputError(
                file: xml.file,
                "this XML starts with <\(xml.root.prefix(40))>, and is not KML, GPX, a feed or a WordPress export")
        }
    }
}
