import Foundation
import HereaboutsText

/// An XML file, read with libxml2 one record at a time. No entity is expanded, and nothing outside the file is opened.
struct XML {
    final class Element {
        /// In lower case, with any prefix.
        let qualifiedName: String
        let name: String
        let line: Int
        var attributes: [(name: String, value: String)] = []
        var children: [Element] = []
        var bytes: [UInt8] = []
        /// How many bytes of its parent's own text come before it.
        var offsetInParent = 0
        /// What its relative addresses are relative to, if an `xml:base` says.
        var base: URL?

        init(_ name: String, line: Int) {
            qualifiedName = name.lowercased()
            self.name = XML.withoutPrefix(qualifiedName)
            self.line = line
        }

        var rawText: String { String(decoding: bytes, as: UTF8.self) }
        /// Nil if it is blank.
        var text: String? { Optional(rawText.trimmed).flatMap { $0.isEmpty ? nil : $0 } }

        /// With that of the elements in it, each in its place.
        var allText: String {
            var parts: [String] = []
            var start = 0
            for child in children {
                parts += [String(decoding: bytes[start..<child.offsetInParent], as: UTF8.self), child.allText]
                start = child.offsetInParent
            }
            return (parts + [String(decoding: bytes[start...], as: UTF8.self)]).joined(separator: " ")
        }

        /// The first child of a name. One with no prefix comes before one that has any.
        subscript(name: String) -> Element? {
            children.first { $0.qualifiedName == name } ?? children.first { $0.name == name }
        }

        func attribute(_ name: String) -> String? { attributes.first { $0.name == name }?.value }
        func all(_ name: String) -> [Element] { children.filter { $0.name == name || $0.qualifiedName == name } }
        func descendants(_ name: String) -> [Element] {
            children.flatMap { $0.name == name ? [$0] : $0.descendants(name) }
        }
    }

    /// Thrown to stop a reading early.
    struct Enough: Error {}

    let file: String
    /// The name of the outermost element.
    private(set) var root = ""
    /// As the file declares it, or as was chosen for it.
    private(set) var encoding = "UTF-8"
    private let bytes: [UInt8]
    /// Whether the bytes have been turned into UTF-8 already, so that the declaration no longer holds.
    private let isConverted: Bool

    /// - Parameter chosenEncoding: In place of the one that the file declares.
    init(name: String, data: Data, encoding chosenEncoding: String? = nil) throws(InputError) {
        file = name
        // The repairs look for single bytes, which UTF-16 does not have.
        let isUTF16 = data.prefix(4).contains(0)
        // A byte order mark outranks the declaration, and .NET declares UTF-16 in files that it then saves as UTF-8.
        let declaration = String(decoding: data.prefix(100).prefix { $0 != UInt8(ascii: ">") }, as: UTF8.self)
        let isMisdeclared =
            declaration.lowercased().contains("utf-16")
            || data.starts(with: "\u{FEFF}".utf8) && !declaration.lowercased().contains("utf-8")
        isConverted = chosenEncoding != nil || isUTF16 || isMisdeclared
        let converted = isConverted ? try TextFile(name: name, data: data, encoding: chosenEncoding) : nil
        bytes = try XMLRepair.repaired(converted.map { Array($0.text.utf8) } ?? Array(data), file: name)

        var rootName = ""
        let reading = XMLReading(file: name) { name, _ in
            rootName = name
            throw Enough()
        }
        try reading.run(on: bytes, ignoringDeclaration: isConverted)
        root = rootName
        encoding = converted?.encoding ?? reading.encoding
    }

    /// Whether a file starts with "<", in any encoding.
    static func recognizes(_ data: Data) -> Bool {
        let byteOrderMarks: Set<UInt8> = [0xEF, 0xBB, 0xBF, 0xFE, 0xFF]
        return data.first { $0 > UInt8(ascii: " ") && !byteOrderMarks.contains($0) } == UInt8(ascii: "<")
    }

    /// Hands over each element of these names, with all that is in it.
    func forEach(_ names: Set<String>, _ body: @escaping (Element) throws -> Void) throws(InputError) {
        try read(where: { name, _ in names.contains(name) }, body)
    }

    /// - Parameters:
    ///   - isWanted: Asked at the start of each element that is not inside a wanted one.
    ///   - didLeave: Told of the end of each that was not wanted.
    func read(
        where isWanted: @escaping (_ name: String, _ parent: String?) -> Bool,
        didLeave: @escaping (_ name: String) -> Void = { _ in }, _ body: @escaping (Element) throws -> Void
    ) throws(InputError) {
        let reading = XMLReading(file: file, isWanted: isWanted)
        reading.take = body
        reading.didLeave = didLeave
        try reading.run(on: bytes, ignoringDeclaration: isConverted)
    }

    static func withoutPrefix(_ name: String) -> String {
        name.utf8.lastIndex(of: UInt8(ascii: ":")).map { String(name[name.utf8.index(after: $0)...]) } ?? name
    }
}
