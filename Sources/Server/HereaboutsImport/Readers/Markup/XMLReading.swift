import CLibXML
import Foundation
import HereaboutsText

/// One pass of libxml2 over a file. It builds only the elements that are wanted, and lets each go once it is taken.
final class XMLReading {
    private static let deepestNesting = 64
    private static let mostElementsInRecord = 500_000

    var take: (XML.Element) throws -> Void = { _ in }
    var didLeave: (String) -> Void = { _ in }
    private(set) var encoding = "UTF-8"

    private let file: String
    private let isWanted: (_ name: String, _ parent: String?) throws -> Bool
    private var parser: xmlParserCtxtPtr?
    /// From the root to the element that is being read.
    private var path: [XML.Element] = []
    /// The position in the path of the wanted element, if the parser is inside one.
    private var recordDepth: Int?
    private var elementsInRecord = 0
    private var failure: (error: any Error, line: Int)?

    init(file: String, isWanted: @escaping (String, String?) throws -> Bool) {
        self.file = file
        self.isWanted = isWanted
    }

    func run(on bytes: [UInt8], ignoringDeclaration: Bool) throws(InputError) {
        LibXML.prepare()
        try bytes.withUnsafeBytes { buffer in Result { () throws(InputError) in try parse(buffer, ignoringDeclaration) }
        }.get()
    }

    private var line: Int { Int(parser?.pointee.input?.pointee.line ?? 1) }

    private func parse(_ bytes: UnsafeRawBufferPointer, _ ignoringDeclaration: Bool) throws(InputError) {
        guard let parser = xmlCreateMemoryParserCtxt(bytes.bindMemory(to: CChar.self).baseAddress, Int32(bytes.count))
        else {
            throw InputError(file: file, "the file is empty")
        }
        self.parser = parser
        defer {
            xmlFreeDoc(parser.pointee.myDoc)
            xmlFreeParserCtxt(parser)
            self.parser = nil
        }
        parser.pointee.sax.pointee = Self.handlers()
        parser.pointee.userData = Unmanaged.passUnretained(self).toOpaque()
        // NOENT only unescapes "&amp;" in attributes, since a file that declares an entity is refused. HUGE lifts the
        // library's limits on size, in favour of ours.
        var options = XML_PARSE_NONET.rawValue | XML_PARSE_NOENT.rawValue | XML_PARSE_HUGE.rawValue
        if ignoringDeclaration { options |= XML_PARSE_IGNORE_ENC.rawValue }
        xmlCtxtUseOptions(parser, Int32(options))
        LibXML.onError(context: parser.pointee.userData) { context, error in
            guard let error = error?.pointee, error.level == XML_ERR_FATAL else { return }
            XMLReading.of(context)?.note(error)
        }
        defer { LibXML.prepare() }
        xmlParseDocument(parser)

        guard let failure, !(failure.error is XML.Enough) else { return }
        throw failure.error as? InputError ?? InputError(file: file, row: failure.line, "\(failure.error)")
    }

    /// Keeps the library's first error, since the later ones follow from it.
    private func note(_ error: xmlError) {
        noteEncoding()
        let message = error.message.map { String(cString: $0) }?.prefix { $0 != "\n" }.printable ?? ""
        let isAboutBytes = error.domain == XML_FROM_I18N.rawValue || message.contains("UTF-8")
        let cause: any Error =
            if error.code == XML_ERR_UNSUPPORTED_ENCODING.rawValue {
                FieldError(
                    "its encoding \((error.str1.map { String(cString: $0) } ?? "").quoted) cannot be read. Name another (--encoding)"
                )
            } else if isAboutBytes {
                TextFile.badByte(in: file, row: error.line > 0 ? Int(error.line) : nil, encoding: encoding)
            } else {
                FieldError("the XML is broken or cut short: \(message.prefix(200))")
            }
        failure = (cause, line)
    }

    private func noteEncoding() {
        if let name = parser?.pointee.input?.pointee.buf?.pointee.encoder?.pointee.name {
            encoding = String(cString: name)
        }
    }

    private func start(_ name: String, attributes: UnsafeMutablePointer<UnsafePointer<xmlChar>?>?) throws {
        let element = XML.Element(name, line: line)
        element.base = path.last?.base
        var pair = attributes
        while let name = pair?[0], let value = pair?[1] {
            let attribute = (name: String(cString: name).lowercased(), value: String(cString: value))
            if attribute.name == "xml:base" {
                element.base = URL(string: attribute.value, relativeTo: element.base)?.absoluteURL
            }
            element.attributes.append((XML.withoutPrefix(attribute.name), attribute.value))
            pair = pair.map { $0 + 2 }
        }
        if path.isEmpty { noteEncoding() }
        if recordDepth != nil {
            elementsInRecord += 1
            element.offsetInParent = path.last?.bytes.count ?? 0
            path.last?.children.append(element)
        } else if try isWanted(element.name, path.last?.name) {
            recordDepth = path.count
            elementsInRecord = 0
        }
        path.append(element)
        guard path.count <= Self.deepestNesting, elementsInRecord <= Self.mostElementsInRecord else {
            throw FieldError(
                "the XML is nested more than \(Self.deepestNesting) deep, or one record has over \(Self.mostElementsInRecord) elements"
            )
        }
    }

    private func end() throws {
        guard let element = path.popLast() else { return }
        if recordDepth == path.count {
            recordDepth = nil
            try take(element)
        } else if recordDepth == nil {
            didLeave(element.name)
        }
    }

    private func attempt(_ step: () throws -> Void) {
        do {
            try step()
        } catch {
            failure = (error, line)
            xmlStopParser(parser)
        }
    }

    /// Nil once the reading has failed.
    private static func of(_ context: UnsafeMutableRawPointer?) -> XMLReading? {
        let reading = context.map { Unmanaged<XMLReading>.fromOpaque($0).takeUnretainedValue() }
        return reading?.failure == nil ? reading : nil
    }

    /// The library's first interface, which does not insist that a prefix be declared. Many feeds do not.
    private static func handlers() -> xmlSAXHandler {
        var handlers = xmlSAXHandler()
        handlers.initialized = 1
        handlers.entityDecl = { context, _, _, _, _, _ in
            XMLReading.of(context)?.attempt { throw FieldError("it declares XML entities, which are not read") }
        }
        handlers.startElement = { context, name, attributes in
            guard let reading = XMLReading.of(context), let name else { return }
            reading.attempt { try reading.start(String(cString: name), attributes: attributes) }
        }
        handlers.endElement = { context, _ in
            guard let reading = XMLReading.of(context) else { return }
            reading.attempt(reading.end)
        }
        handlers.characters = { context, text, count in
            guard let reading = XMLReading.of(context), reading.recordDepth != nil else { return }
            reading.path.last?.bytes += UnsafeBufferPointer(start: text, count: Int(count))
        }
        handlers.ignorableWhitespace = handlers.characters
        handlers.cdataBlock = handlers.characters
        return handlers
    }
}

/// The library's global state.
enum LibXML {
    private static let isReady: Bool = {
        xmlInitParser()
        // Files that name these have the extra characters of Windows in them, as browsers assume too.
        let supersets = ["ISO-8859-1": "WINDOWS-1252", "SHIFT_JIS": "CP932", "GB2312": "GBK", "EUC-KR": "CP949"]
        return supersets.allSatisfy { declared, superset in xmlAddEncodingAlias(superset, declared) == 0 }
    }()

    /// Starts the library, and keeps it from printing this thread's errors, which could quote a file.
    static func prepare() {
        _ = isReady
        onError(context: nil) { _, _ in }
    }

    /// For this thread.
    fileprivate static func onError(context: UnsafeMutableRawPointer?, _ handler: xmlStructuredErrorFunc) {
        xmlSetStructuredErrorFunc(context, handler)
    }
}
