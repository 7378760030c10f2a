import CLibXML

/// The global set-up of libxml2, which ``XMLPass`` and ``HTML`` share.
enum LibXML {
    /// Each key is an encoding, and its value is Windows's extension of it. A file that declares such an encoding often
    /// has the extension's extra characters, so it is read as the extension, as browsers read it.
    private static let windowsSupersets = [
        "ISO-8859-1": "WINDOWS-1252", "SHIFT_JIS": "CP932", "GB2312": "GBK", "EUC-KR": "CP949",
    ]

    /// Swift runs the initializer of a static property once, when the property is first read.
    private static let initializeOnce: Void = {
        xmlInitParser()
        for (declared, superset) in windowsSupersets {
            xmlAddEncodingAlias(superset, declared)
        }
    }()

    /// Makes the library ready for use on the calling thread.
    static func prepare() {
        _ = initializeOnce
        discardErrors()
    }

    /// Keeps the library from printing the calling thread's errors, since they could quote a user's file in the log.
    /// ``XMLPass`` sets an error handler of its own while it parses, and calls this afterwards to remove it.
    static func discardErrors() {
        xmlSetStructuredErrorFunc(nil) { _, _ in }
    }

    /// Copies one of the library's strings. Nil for a null pointer.
    static func string(_ pointer: UnsafePointer<xmlChar>?) -> String? {
        pointer.map { String(cString: $0) }
    }
}
