import Foundation
import HereaboutsText

// Tells what kind of file some bytes are, and hands them to the matching readers in `Readers`.
extension Records {
    /// The start of Microsoft's compound files, which include .xls workbooks and any workbook with a password.
    private static let compoundFileSignature: [UInt8] = [0xD0, 0xCF, 0x11, 0xE0]
    /// A message quotes at most this many characters of an XML element's name.
    private static let longestQuotedName = 40

    /// Reads a file of any supported format, and converts its positions to degrees.
    ///
    /// - Parameters:
    ///   - name: The file's name, for messages. The format is told from the content alone.
    ///   - data: The whole file.
    ///   - options: What the person importing the file chose for its sheet, encoding, coordinate system and columns.
    package init(name: String, data: Data, options: ImportOptions = ImportOptions()) throws(InputError) {
        guard data.count <= Self.largestBytes else { throw TextFile.tooLarge(name) }
        self = try Self.read(data, name: name, options: options)
        // `arePosts` is true only for formats that are made for articles, such as feeds. A spreadsheet may also hold
        // articles, if it was exported from WordPress, and its rows may then be drafts or have private locations.
        if !arePosts {
            WordPress.markRestrictedRows(inSpreadsheet: &self)
        }
        try Reprojection.apply(to: &self, options: options)
    }

    private static func read(_ data: Data, name: String, options: ImportOptions) throws(InputError) -> Records {
        try refuseUnsupportedBinaryFile(data, name: name)
        for reader in Readers.binary {
            if let records = try reader.records(in: data, name: name, options: options) { return records }
        }
        if Zip.recognizes(data) { return try readArchive(Zip(data, name: name), options: options) }
        if XML.recognizes(data) { return try readXML(data, name: name, options: options) }
        return try readText(data, name: name, options: options)
    }

    /// Throws, with advice, for the files that people often try and that cannot be read.
    private static func refuseUnsupportedBinaryFile(_ data: Data, name: String) throws(InputError) {
        if data.starts(with: compoundFileSignature) {
            throw InputError(
                file: name, "this is an old or encrypted workbook. Save it as xlsx with no password, or as CSV")
        }
        if data.starts(with: Shapefile.signature) {
            throw InputError(
                file: name, "this is one part of a Shapefile. Zip it with its .dbf, .shx and .prj, and import that")
        }
    }

    private static func readArchive(_ zip: Zip, options: ImportOptions) throws(InputError) -> Records {
        for reader in Readers.archive {
            if let records = try reader.records(in: zip, options: options) { return records }
        }
        throw InputError(
            file: zip.name,
            "this archive is neither an xlsx workbook nor a KMZ nor a Shapefile. Unpack it, or save it as CSV")
    }

    private static func readXML(_ data: Data, name: String, options: ImportOptions) throws(InputError) -> Records {
        let xml = try XML(name: name, data: data, encoding: options.encoding)
        for reader in Readers.xml where reader.rootNames.contains(xml.rootName) {
            var records = try reader.records(in: xml, options: options)
            records.setEncoding(xml.encoding, of: data)
            return records
        }
        if xml.rootName == "html" {
            throw InputError(file: name, "this is a web page. Give the address of its feed, or choose WordPress")
        }
        let root = xml.rootName.prefix(longestQuotedName)
        throw InputError(
            file: name, "this XML starts with <\(root)>, and is not KML, GPX, a feed or a WordPress export")
    }

    private static func readText(_ data: Data, name: String, options: ImportOptions) throws(InputError) -> Records {
        let file = try TextFile(name: name, data: data, encoding: options.encoding)
        guard let firstNonWhitespace = file.firstNonWhitespace else { throw file.error("the file is empty") }
        let isJSON = firstNonWhitespace == "{" || firstNonWhitespace == "["
        var records = try isJSON ? readJSON(file, options: options) : CSV.records(in: file, options: options)
        records.setEncoding(file.encoding, of: data)

        let wasGuessedToBeWindows1252 = options.encoding == nil && file.encoding == "windows-1252"
        if wasGuessedToBeWindows1252, GarbledText.isFound(in: file.text) {
            records.addNote("it was read as windows-1252, and its accents look wrong. Name its encoding (--encoding)")
        }
        return records
    }

    private static func readJSON(_ file: TextFile, options: ImportOptions) throws(InputError) -> Records {
        let document = try JSONDocument(file)
        guard document.root["type"]?.text != "Topology" else {
            throw file.error("this is TopoJSON. Export it as GeoJSON")
        }
        for reader in Readers.json {
            guard var records = try reader.records(in: document, options: options) else { continue }
            // The file may be only the first page of an API's answer.
            if let warning = Pagination(of: document.root).warning(rowCount: records.rows.count) {
                records.addNote(warning)
            }
            return records
        }
        throw file.error("this JSON is not GeoJSON, and holds no array of records")
    }

    /// Records the encoding. An encoding that the user chose, or that the file declares, is obeyed even if some of the
    /// file is really UTF-8. That garbles its accents, so the import's report gets a warning.
    ///
    /// - Parameter name: The encoding's name, such as "windows-1252".
    private mutating func setEncoding(_ name: String, of data: Data) {
        encoding = name
        guard TextFile.hasUTF8Accents(data, despite: name) else { return }
        addNote(
            "it was read as \(name), but some of it is UTF-8, and those accents are now wrong. Save it all as UTF-8")
    }
}
