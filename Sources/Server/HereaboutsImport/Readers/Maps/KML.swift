import Foundation
import HereaboutsText

/// Reads KML, as Google My Maps and Google Earth write it, and KMZ, which is a zip archive of KML files.
///
/// This type walks the files and their folders. ``Placemark`` turns each place that it finds into a row.
final class KML: XMLFormatReader, ArchiveFormatReader {
    /// A folder, a document or a link to another file. The placemarks inside it inherit its name and its time span.
    struct Container {
        var name: String?
        var timeSpan: XML.Element?
    }

    /// The names that the outermost element of a KML file may have. The parser gives all names in lower case.
    static let rootNames: Set = ["kml", "document", "folder", "placemark"]
    /// A linked file inherits from at most this many containers, which bounds the work for a long chain of links.
    private static let mostInheritedContainers = 20

    private var records: Records
    /// The encoding that the person importing chose for an archive's files. Nil to obey each file's declaration.
    private let chosenEncoding: String?
    /// The names of the archive's files that will be read. A link to any other file is reported as not followed.
    private var archivedFileNames: Set<String> = []
    /// For each file that is linked to, the containers round the link.
    private var containersByFileName: [String: [Container]] = [:]
    /// Each file of an archive numbers its placemarks afresh. So an id that an earlier file used is dropped, and its
    /// row later gets one that is made from its content.
    private var idsOfEarlierFiles: Set<String> = []

    static func records(in xml: XML, options: ImportOptions) throws(InputError) -> Records {
        let reader = KML(file: xml.file, chosenEncoding: nil)
        try reader.addFile(xml, within: [])
        return reader.records
    }

    /// Reads every KML file of a KMZ, since the first may be only an index of the others. Returns nil if the archive
    /// has no KML file, and so is in another format.
    static func records(in zip: Zip, options: ImportOptions) throws(InputError) -> Records? {
        guard !zip.entryNames(endingIn: ".kml").isEmpty else { return nil }
        let reader = KML(file: zip.name, chosenEncoding: options.encoding)
        try reader.addArchive(zip, within: [])
        // Google Earth stores a layer that came from a KMZ as an archive inside the archive.
        for entry in zip.entryNames(endingIn: ".kmz") {
            let containers = reader.containersByFileName[fileName(of: entry)] ?? []
            try reader.addArchive(zip.nestedArchive(entry), within: containers)
        }
        return reader.records
    }

    private init(file: String, chosenEncoding: String?) {
        records = Records(file: file, format: .kml)
        self.chosenEncoding = chosenEncoding
    }

    private func addArchive(_ zip: Zip, within outer: [Container]) throws(InputError) {
        let entries = zip.entryNames(endingIn: ".kml")
        archivedFileNames.formUnion(entries.map(Self.fileName))
        // A KMZ inside the user's archive is read too, but not one that is nested any deeper.
        if !zip.isNested {
            archivedFileNames.formUnion(zip.entryNames(endingIn: ".kmz").map(Self.fileName))
        }
        // The index, doc.kml, is read first, because its links say which folders the other files are in.
        let indexFirst = entries.filter(Self.isIndex) + entries.filter { !Self.isIndex($0) }
        for entry in indexFirst {
            let xml = try XML(name: zip.name, data: zip.read(entry), encoding: chosenEncoding)
            // The records have room for only one encoding, so that of the last file stands for the archive.
            records.encoding = xml.encoding
            try addFile(xml, within: containersByFileName[Self.fileName(of: entry)] ?? outer)
        }
    }

    /// - Parameter outer: The containers round the link to this file, from the outermost.
    private func addFile(_ xml: XML, within outer: [Container]) throws(InputError) {
        // The parser calls `selecting` as an element starts, `onElement` with each whole element that was selected, and
        // `onLeaving` as any other ends. So `containers` always holds those that are open.
        var containers = outer
        var idsOfThisFile: Set<String> = []
        try xml.read(
            selecting: { name, parent in
                if Self.isContainer(name) { containers.append(Container()) }
                return Self.isNeeded(name, in: parent, containerDepth: containers.count - outer.count)
            },
            onElement: { [self] element in
                switch element.name {
                case "name": containers[containers.count - 1].name = element.text
                case "timespan": containers[containers.count - 1].timeSpan = element
                case "networklink": addLink(element, within: containers)
                default:
                    // The only other element that `isNeeded` selects is a placemark.
                    let id = usableID(of: element)
                    if let id { idsOfThisFile.insert(id) }
                    addPlacemark(Placemark(element: element, containers: containers), id: id)
                }
            },
            onLeaving: { name in
                if Self.isContainer(name) { containers.removeLast() }
            })
        idsOfEarlierFiles.formUnion(idsOfThisFile)
    }

    /// Whether an element is a placemark, a link, or the name or time span of a container.
    ///
    /// - Parameter containerDepth: How many of this file's containers the element is in.
    private static func isNeeded(_ name: String, in parent: String?, containerDepth: Int) -> Bool {
        switch name {
        case "placemark", "networklink": true
        case "timespan": isContainer(parent)
        // The outermost document's name is that of the whole map, and not of a layer.
        case "name": parent == "folder" || (parent == "document" && containerDepth > 1)
        default: false
        }
    }

    /// Nil if the placemark has no id, or one that an earlier file used.
    private func usableID(of placemark: XML.Element) -> String? {
        guard let id = placemark.attribute("id"), !idsOfEarlierFiles.contains(id) else { return nil }
        return id
    }

    private func addPlacemark(_ placemark: Placemark, id: String?) {
        let cells = [NamedCell("id", id)] + placemark.cells
        records.addRow(line: placemark.element.line, cells, geometry: placemark.geometry)
    }

    /// Remembers which containers are round a link to another of the archive's files, so that the placemarks of that
    /// file inherit from them. Nothing outside the archive is ever fetched.
    private func addLink(_ link: XML.Element, within containers: [Container]) {
        guard let address = link.descendants(named: "href").first?.text, !address.contains("://"),
            archivedFileNames.contains(Self.fileName(of: address))
        else {
            records.addNote(
                row: link.line,
                "a link to another file was not followed. In Google My Maps, export without \"Keep data up to date\"")
            return
        }
        // The link itself counts as the innermost container of the file that it leads to.
        let path = containers + [Container(name: link["name"]?.text, timeSpan: link["timespan"])]
        containersByFileName[Self.fileName(of: address)] = Array(path.suffix(Self.mostInheritedContainers))
    }

    private static func isContainer(_ elementName: String?) -> Bool {
        elementName == "folder" || elementName == "document"
    }

    private static func isIndex(_ entry: String) -> Bool {
        entry.lowercased() == "doc.kml"
    }

    /// The last part of a path, in lower case, by which a link is matched to an entry of the archive.
    private static func fileName(of path: String) -> String {
        let decoded = path.removingPercentEncoding ?? path
        return decoded.split(whereSeparator: "/\\".contains).last?.lowercased() ?? ""
    }
}
