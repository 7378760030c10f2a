import Foundation
import HereaboutsText

/// The list of every reader of a file format. `Records.init(name:data:options:)` consults it.
///
/// The `binary` readers are tried first. If none takes the file, its bytes are examined to see whether it is a zip
/// archive, XML or JSON, and the readers of that kind are tried in order. Text that is none of these is read by
/// ``CSV``. A format that may come either zipped or bare, such as KML, is in two lists.
///
/// To add a format:
/// 1. Add a case to ``FileFormat``.
/// 2. Write a type that adopts one of the protocols below, or ``PostFormat`` for posts in JSON. ``GPX`` is a short
///    example.
/// 3. Add that type to its list here. A ``PostFormat`` goes in `json`.
enum Readers {
    static var binary: [any BinaryFormatReader.Type] {
        [GeoPackage.self]
    }

    static var archive: [any ArchiveFormatReader.Type] {
        [Workbook.self, KML.self, Shapefile.self, GeoPackage.self]
    }

    static var xml: [any XMLFormatReader.Type] {
        [KML.self, GPX.self, Feed.self]
    }

    /// The last of these takes any JSON with a list of objects in it, so a new reader goes before it.
    static var json: [any JSONFormatReader.Type] {
        [
            WordPressJSON.self, Ghost.self, JSONFeed.self, ArcXP.self, OmekaClassic.self, OmekaS.self, Curatescape.self,
            FeatureCollections.self, PlainJSON.self,
        ]
    }
}

/// Reads a format that is known by its first bytes, and is neither text nor a zip archive.
protocol BinaryFormatReader {
    /// Returns nil if the data is not in this format.
    static func records(in data: Data, name: String, options: ImportOptions) throws(InputError) -> Records?
}

/// Reads a format that comes as a zip archive.
protocol ArchiveFormatReader {
    /// Returns nil if the archive is not in this format.
    static func records(in zip: Zip, options: ImportOptions) throws(InputError) -> Records?
}

/// Reads a format that is written in XML.
protocol XMLFormatReader {
    /// The names, in lower case, that the outermost element has in this format.
    static var rootNames: Set<String> { get }

    static func records(in xml: XML, options: ImportOptions) throws(InputError) -> Records
}

/// Reads a format that is written in JSON.
protocol JSONFormatReader {
    /// Returns nil if the document is not in this format.
    static func records(in document: JSONDocument, options: ImportOptions) throws(InputError) -> Records?
}
