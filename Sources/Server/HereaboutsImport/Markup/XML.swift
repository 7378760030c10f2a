import Foundation
import HereaboutsText

/// An XML file, from which the readers of XML formats take one element at a time.
///
/// Only the elements that a reader selects are built, so a large file never becomes one tree in memory. Entities that
/// the file declares for itself with `<!ENTITY>` are not expanded, and nothing outside the file is opened.
struct XML {
    /// The XML declaration is looked for in this many bytes at the start.
    private static let longestDeclarationBytes = 100
    /// A file is taken for UTF-16 if it has a zero among this many first bytes. They cover a byte order mark and the
    /// opening "<", which UTF-16 writes as two bytes, one of them zero.
    private static let utf16ProbeBytes = 4
    /// The bytes that make up the byte order marks of UTF-8 and UTF-16.
    private static let byteOrderMarkBytes: Set<UInt8> = [0xEF, 0xBB, 0xBF, 0xFE, 0xFF]

    /// The user's file, for messages.
    let file: String
    /// The name of the outermost element, in lower case and without any prefix.
    let rootName: String
    /// The encoding that the file is read in.
    let encoding: String

    /// The file's bytes, after ``XMLRepair`` has mended common mistakes, such as a bare "&".
    private let bytes: [UInt8]
    /// Whether the bytes have been converted to UTF-8, so that the file's declaration of its encoding no longer holds.
    private let isConvertedToUTF8: Bool

    /// Opens a file, and reads as far as its first element.
    ///
    /// - Parameter chosenEncoding: An encoding to use in place of the one that the file declares.
    init(name: String, data: Data, encoding chosenEncoding: String? = nil) throws(InputError) {
        var converted: TextFile?
        if chosenEncoding != nil || Self.needsConverting(data) {
            converted = try TextFile(name: name, data: data, encoding: chosenEncoding)
        }
        let unrepaired = converted.map { Array($0.text.utf8) } ?? Array(data)
        let repaired = try XMLRepair.repaired(unrepaired, file: name)

        var firstName = ""
        // A pass is one reading of the file by the XML parser. It calls this closure at the start of each element, to
        // ask whether to build that element.
        let pass = XMLPass(file: name) { elementName, _ in
            firstName = elementName
            // The first element is the root. This ends the pass there, and is not reported as an error.
            throw XMLPass.Stop()
        }
        try pass.run(on: repaired, ignoringDeclaredEncoding: converted != nil)

        file = name
        rootName = firstName
        encoding = converted?.encoding ?? pass.encoding
        bytes = repaired
        isConvertedToUTF8 = converted != nil
    }

    /// Whether a file starts with "<", in any encoding.
    static func recognizes(_ data: Data) -> Bool {
        let firstVisibleByte = data.first { $0 > UInt8(ascii: " ") && !byteOrderMarkBytes.contains($0) }
        return firstVisibleByte == UInt8(ascii: "<")
    }

    /// Calls `body` for each element that has one of the names, with all that is inside it.
    func forEachElement(named names: Set<String>, _ body: @escaping (Element) throws -> Void) throws(InputError) {
        try read(selecting: { name, _ in names.contains(name) }, onElement: body)
    }

    /// Reads the file from its start. Names are in lower case and without any prefix.
    ///
    /// - Parameters:
    ///   - isSelected: Says whether to build an element. It is called at the start of each element that is not inside a
    ///     selected one. For the root, `parent` is nil.
    ///   - onElement: Takes each selected element, with all that is inside it.
    ///   - onLeaving: Is called at the end of each element that `isSelected` turned down.
    func read(
        selecting isSelected: @escaping (_ name: String, _ parent: String?) -> Bool,
        onElement: @escaping (Element) throws -> Void, onLeaving: @escaping (_ name: String) -> Void = { _ in }
    ) throws(InputError) {
        let pass = XMLPass(file: file, isSelected: isSelected)
        pass.onElement = onElement
        pass.onLeaving = onLeaving
        try pass.run(on: bytes, ignoringDeclaredEncoding: isConvertedToUTF8)
    }

    /// Whether a file must be converted to UTF-8 here, and not left for libxml2 to decode as it is declared.
    private static func needsConverting(_ data: Data) -> Bool {
        // XMLRepair looks for single bytes of ASCII, which UTF-16 does not have.
        let isUTF16 = data.prefix(utf16ProbeBytes).contains(0)
        if isUTF16 { return true }

        let declarationBytes = data.prefix(longestDeclarationBytes).prefix { $0 != UInt8(ascii: ">") }
        let declaration = String(decoding: declarationBytes, as: UTF8.self).lowercased()
        // .NET declares UTF-16 in files that it then saves as UTF-8.
        if declaration.contains("utf-16") { return true }
        // A byte order mark outranks the declaration.
        return data.starts(with: "\u{FEFF}".utf8) && !declaration.contains("utf-8")
    }
}
