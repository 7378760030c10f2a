import Foundation

#if canImport(CICU)
    import CICU
#endif

// The one place where the bytes of a plain file become text.
extension TextFile {
    /// A null among this many first bytes marks a file that is not text.
    private static let sniffedBytes = 4096

    package init(path: String, encoding: String? = nil) throws(InputError) {
        try self.init(name: path, data: Self.data(at: path), encoding: encoding)
    }

    /// - Parameter encoding: Its name as IANA has it. Nil leaves that to the library.
    package init(name: String, data: Data, encoding: String? = nil) throws(InputError) {
        guard data.count <= Self.largestBytes else { throw Self.tooLarge(name) }
        if data.starts(with: [0x1F, 0x8B]) { throw InputError(file: name, "this is a gzip archive. Unpack it") }
        if data.starts(with: [0x50, 0x4B, 3, 4]) {
            throw InputError(file: name, "this is a workbook or an archive. Save it as CSV, or unpack it")
        }
        let decoded = try Self.decode(data, as: encoding, name: name)
        guard !decoded.text.utf8.prefix(Self.sniffedBytes).contains(0) else {
            throw InputError(file: name, "this is not a text file")
        }
        self.init(name: name, text: decoded.text, encoding: decoded.encoding)
    }

    package static func badByte(in name: String, row: Int?, encoding: String) -> InputError {
        InputError(
            file: name, row: row,
            "it has a byte that is not \(encoding). Correct that row. If the whole file is in another encoding, name it (--encoding)"
        )
    }

    /// Whether bytes that are being read one to a letter have a small accented letter, a curly quote or a dash in UTF-8.
    /// Those would come out as "Ã©" or "â€™", which nobody writes.
    package static func hasUTF8Accents(_ data: Data, despite encoding: String) -> Bool {
        let name = encoding.fieldName
        guard ["windows125", "cp125", "iso8859", "latin"].contains(where: name.hasPrefix) else { return false }
        return zip(data, data.dropFirst()).contains { first, second in
            first == 0xC3 && (0xA0...0xBF).contains(second) && name != "windows1251" || first == 0xE2 && second == 0x80
        }
    }
}

#if canImport(CICU)
    extension TextFile {
        /// Below this, ICU's guess among the encodings of one byte is no better than chance. That is so for most short files.
        private static let leastConfidence: Int32 = 50
        /// ICU reads all that it is given, many times over.
        private static let sampleBytes = 1 << 20
        /// A multiple of four, so that a sample of UTF-16 or UTF-32 starts on a character.
        private static let sampleStepBytes = 1024
        /// What Excel saves in the West. It has all of ISO 8859-1, and curly quotes besides.
        private static let western = "windows-1252"

        fileprivate static func decode(_ data: Data, as chosen: String?, name: String) throws(InputError) -> (
            text: String, encoding: String
        ) {
            let encoding = chosen ?? likeliestEncoding(of: data)
            // ICU would take a name with a slash for the path of a table.
            guard encoding.wholeMatch(of: /[A-Za-z0-9][-A-Za-z0-9_:. ]{0,40}/) != nil else {
                throw unknown(encoding, name)
            }
            var outcome = HereaboutsConverted
            // No byte becomes more than three.
            let capacity = 3 * data.count + 1
            let utf8 = [UInt8](unsafeUninitializedCapacity: capacity) { output, written in
                guard !data.isEmpty else { return }
                outcome = data.withUnsafeBytes { input in
                    output.withMemoryRebound(to: CChar.self) { output in
                        hereabouts_convert(
                            encoding, input.bindMemory(to: CChar.self).baseAddress, input.count, output.baseAddress,
                            capacity, &written)
                    }
                }
            }
            guard outcome != HereaboutsUnknownEncoding else { throw unknown(encoding, name) }
            guard outcome == HereaboutsConverted else {
                throw badByte(in: name, row: utf8.count { $0 == UInt8(ascii: "\n") } + 1, encoding: encoding)
            }
            if chosen == nil, !encoding.hasPrefix("UTF"), !utf8.prefix(sniffedBytes).contains(0),
                let row = strayRow(in: data, readAs: encoding)
            {
                throw badByte(in: name, row: row, encoding: "UTF-8")
            }
            return (String(decoding: utf8, as: UTF8.self), encoding)
        }

        /// ICU rates every encoding that the bytes could be in. It can rule Unicode in or out, and only guesses at the rest.
        private static func likeliestEncoding(of data: Data) -> String {
            var matches: [(name: String, confidence: Int32)] = []
            data.withUnsafeBytes { whole in
                // Plain ASCII tells encodings apart by nothing, so the sample starts shortly before the first other byte.
                let firstAccent = whole.firstIndex { $0 >= 0x80 } ?? 0
                let start = firstAccent - firstAccent % sampleStepBytes
                let bytes = UnsafeRawBufferPointer(rebasing: whole[start...].prefix(sampleBytes))
                withUnsafeMutablePointer(to: &matches) { list in
                    hereabouts_detect(bytes.bindMemory(to: CChar.self).baseAddress, Int32(bytes.count), list) {
                        list, name, confidence in
                        guard let list, let name else { return }
                        list.assumingMemoryBound(to: [(name: String, confidence: Int32)].self).pointee.append(
                            (String(cString: name), confidence))
                    }
                }
            }
            let likely = matches.filter { $0.confidence >= leastConfidence || $0.name == "UTF-8" }.map(\.name)
            let best = likely.first { $0.hasPrefix("UTF") } ?? likely.first ?? western
            return best == "ISO-8859-1" ? western : best
        }

        /// The first row that is not UTF-8, if others plainly are. No one encoding reads such a file rightly.
        private static func strayRow(in data: Data, readAs encoding: String) -> Int? {
            let rows = Array(data).split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).enumerated()
            let accented = rows.filter { $0.element.contains { $0 >= 0x80 } }
            let strays = accented.filter { String(bytes: $0.element, encoding: .utf8) == nil }
            let isMixed = 2 * strays.count <= accented.count || hasUTF8Accents(data, despite: encoding)
            return isMixed ? strays.first.map { $0.offset + 1 } : nil
        }

        private static func unknown(_ encoding: String, _ name: String) -> InputError {
            InputError(
                file: name, "the encoding \(encoding.quoted) is not known. Give one such as UTF-8 or windows-1252")
        }
    }
#else
    extension TextFile {
        fileprivate static func decode(_ data: Data, as chosen: String?, name: String) throws(InputError) -> (
            text: String, encoding: String
        ) {
            let named = chosen.map {
                CFStringConvertEncodingToNSStringEncoding(CFStringConvertIANACharSetNameToEncoding($0 as CFString))
            }
            let options: [StringEncodingDetectionOptionsKey: Any] = [
                .suggestedEncodingsKey: [named ?? String.Encoding.utf8.rawValue],
                .useOnlySuggestedEncodingsKey: named != nil,
                .allowLossyKey: false,
            ]
            var text: NSString?
            let encoding = NSString.stringEncoding(
                for: data, encodingOptions: options, convertedString: &text, usedLossyConversion: nil)
            guard let text else { throw badByte(in: name, row: nil, encoding: chosen ?? "UTF-8") }
            return (text as String, String.localizedName(of: String.Encoding(rawValue: encoding)))
        }
    }
#endif
