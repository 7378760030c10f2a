import CExpat
import Foundation
import HereaboutsModel

/// An XML file, read with Expat one record at a time. No entity is expanded, and nothing outside the file is opened.
struct XML {
    final class Element {
        /// In lower case, with any prefix.
        let qualifiedName: String
        let name: String
        let line: Int
        fileprivate var attributes: [(name: String, value: String)] = []
        fileprivate(set) var children: [Element] = []
        fileprivate var bytes: [UInt8] = []

        fileprivate init(_ name: String, line: Int) {
            (qualifiedName, self.line) = (name.lowercased(), line)
            self.name = XML.local(qualifiedName)
        }

        var rawText: String { String(decoding: bytes, as: UTF8.self) }
        /// Nil if it is blank.
        var text: String? { Optional(rawText.trimmed).flatMap { $0.isEmpty ? nil : $0 } }
        var allText: String { ([rawText] + children.map(\.allText)).joined(separator: " ") }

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

    private final class Reading {
        let parser: XML_Parser
        let wanted: (_ name: String, _ parent: String?) -> Bool
        let body: (Element) throws -> Void
        var path: [String] = []
        var open: [Element] = []
        var size = 0
        var failure: (any Error)?

        init(
            _ parser: XML_Parser, wanted: @escaping (String, String?) -> Bool, body: @escaping (Element) throws -> Void
        ) {
            (self.parser, self.wanted, self.body) = (parser, wanted, body)
        }

        static func of(_ pointer: UnsafeMutableRawPointer?) -> Reading? {
            pointer.map { Unmanaged<Reading>.fromOpaque($0).takeUnretainedValue() }.flatMap {
                $0.failure == nil ? $0 : nil
            }
        }

        func stop(_ error: any Error) {
            failure = error
            XML_StopParser(parser, 0)
        }
    }

    private struct Enough: Error {}

    private static let deepestNesting = 64
    private static let mostElementsInRecord = 500_000

    let file: String
    /// The name of the outermost element.
    private(set) var root = ""
    private let bytes: [UInt8]

    init(_ file: TextFile) throws(InputError) {
        (self.file, bytes) = (file.name, Self.mended(Array(file.text.utf8)))
        var root = ""
        let noteRoot = { (name: String, _: String?) in
            root = name
            return false
        }
        try read(where: noteRoot, stoppingAtRoot: true) { _ in }
        self.root = root
    }

    /// Hands over each element of these names, with all that is in it.
    func forEach(_ names: Set<String>, _ body: @escaping (Element) throws -> Void) throws(InputError) {
        try read(where: { name, _ in names.contains(name) }, body)
    }

    func read(
        where wanted: @escaping (_ name: String, _ parent: String?) -> Bool, stoppingAtRoot: Bool = false,
        _ body: @escaping (Element) throws -> Void
    ) throws(InputError) {
        // The text is UTF-8 by now, whatever the declaration says.
        guard let parser = XML_ParserCreate("UTF-8") else {
            throw InputError(file: file, "there is no memory to read it")
        }
        defer { XML_ParserFree(parser) }
        var reading: Reading?
        defer { reading = nil }
        reading = Reading(
            parser,
            wanted: { name, parent in
                if stoppingAtRoot { reading?.stop(Enough()) }
                return wanted(name, parent)
            }, body: body)
        XML_SetUserData(parser, reading.map { Unmanaged.passUnretained($0).toOpaque() })
        Self.setHandlers(of: parser)
        var status = XML_STATUS_OK
        for start in stride(from: 0, through: bytes.count, by: 1 << 20) where status == XML_STATUS_OK {
            status = bytes[start..<min(start + 1 << 20, bytes.count)].withUnsafeBytes {
                XML_Parse(
                    parser, $0.bindMemory(to: CChar.self).baseAddress, Int32($0.count),
                    start + 1 << 20 > bytes.count ? 1 : 0)
            }
        }
        guard status != XML_STATUS_OK, !(reading?.failure is Enough) else { return }
        if let error = reading?.failure as? InputError { throw error }
        let cause =
            reading?.failure.map { "\($0)" }
            ?? "the XML is broken or cut short: \(String(cString: XML_ErrorString(XML_GetErrorCode(parser))))"
        throw InputError(file: file, row: Int(XML_GetCurrentLineNumber(parser)), cause)
    }

    private static func local(_ name: String) -> String {
        name.utf8.lastIndex(of: UInt8(ascii: ":")).map { String(name[name.utf8.index(after: $0)...]) } ?? name
    }

    private static func setHandlers(of parser: XML_Parser) {
        XML_SetEntityDeclHandler(parser) { data, _, _, _, _, _, _, _, _ in
            Reading.of(data)?.stop(FieldError("it declares XML entities, which are not read"))
        }
        XML_SetCharacterDataHandler(parser) { data, text, count in
            Reading.of(data)?.open.last?.bytes += UnsafeRawBufferPointer(start: text, count: Int(count))
        }
        XML_SetStartElementHandler(parser) { data, name, attributes in
            guard let reading = Reading.of(data), let name else { return }
            let element = Element(String(cString: name), line: Int(XML_GetCurrentLineNumber(reading.parser)))
            let isKept = !reading.open.isEmpty || reading.wanted(element.name, reading.path.last)
            reading.path.append(element.name)
            reading.size = reading.open.isEmpty ? 0 : reading.size + 1
            guard reading.path.count <= XML.deepestNesting, reading.size <= XML.mostElementsInRecord else {
                return reading.stop(
                    FieldError(
                        "the XML is nested more than \(XML.deepestNesting) deep, or one record has over \(XML.mostElementsInRecord) elements"
                    ))
            }
            guard isKept, var pair = attributes else { return }
            while let name = pair[0], let value = pair[1] {
                element.attributes.append((XML.local(String(cString: name).lowercased()), String(cString: value)))
                pair += 2
            }
            reading.open.last?.children.append(element)
            reading.open.append(element)
        }
        XML_SetEndElementHandler(parser) { data, _ in
            guard let reading = Reading.of(data) else { return }
            reading.path.removeLast()
            guard let element = reading.open.popLast(), reading.open.isEmpty else { return }
            do {
                try reading.body(element)
            } catch {
                reading.stop(error)
            }
        }
    }

    /// Blogs write what XML forbids: control characters, a bare "&", HTML's entities, and space before the declaration.
    /// Those entities are left as text. Line numbers stay as they were.
    private static func mended(_ bytes: [UInt8]) -> [UInt8] {
        let (opening, closing) = (Array("<![CDATA[".utf8), Array("]]>".utf8))
        let known = ["amp;", "lt;", "gt;", "quot;", "apos;"].map { Array($0.utf8) }
        let start = bytes.firstIndex { $0 > 32 } ?? 0
        let declarationEnd =
            bytes[start...].starts(with: "<?xml ".utf8) ? bytes[start...].firstIndex(of: UInt8(ascii: ">")) : nil
        var (mended, isInCDATA) = ([UInt8](), false)
        mended.reserveCapacity(bytes.count)
        for (index, byte) in bytes.enumerated() {
            if index <= declarationEnd ?? -1 || byte < 32 {
                if byte == 10 || byte == 9 { mended.append(byte) }
                continue
            }
            mended.append(byte)
            if byte == (isInCDATA ? closing[0] : opening[0]),
                bytes[index...].starts(with: isInCDATA ? closing : opening)
            {
                isInCDATA.toggle()
            } else if byte == UInt8(ascii: "&"), !isInCDATA {
                let rest = bytes[(index + 1)...]
                if !known.contains(where: rest.starts(with:)),
                    HTML.numericEntity(in: rest).map({ $0.scalar.value >= 32 || $0.scalar == "\n" }) != true
                {
                    mended += "amp;".utf8
                }
            }
        }
        return mended
    }
}
