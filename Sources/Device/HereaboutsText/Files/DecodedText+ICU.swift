#if canImport(CICU)
    import CICU
    import Foundation

    // Decodes a file on Linux, with the system's ICU library (International Components for Unicode).
    extension DecodedText {
        /// No byte of any encoding becomes more than three bytes of UTF-8.
        private static let maxUTF8BytesPerByte = 3

        /// Decodes a file's bytes.
        ///
        /// - Parameter chosenEncoding: The IANA name that the user gave. Nil has ICU detect the encoding.
        static func decode(_ data: Data, as chosenEncoding: String?, file: String) throws(InputError) -> DecodedText {
            let encoding = chosenEncoding ?? EncodingDetector.likeliestEncoding(of: data)
            let utf8 = try convertToUTF8(data, from: encoding, file: file)

            // One bad byte in a UTF-8 file makes the detector guess an encoding from before Unicode, such as
            // windows-1252, which would garble every accent. Such a file is refused, naming the row to correct. A
            // binary file is let through here, since the caller refuses it with a better message.
            let isGuessedLegacyEncoding = chosenEncoding == nil && !encoding.hasPrefix("UTF")
            if isGuessedLegacyEncoding, !TextFile.isBinary(utf8) {
                if let row = firstBadRowOfMixedFile(data, guessedEncoding: encoding) {
                    throw TextFile.badByte(in: file, row: row, encoding: "UTF-8")
                }
            }
            return DecodedText(text: String(decoding: utf8, as: UTF8.self), encoding: encoding)
        }

        private static func convertToUTF8(_ data: Data, from encoding: String, file: String) throws(InputError)
            -> [UInt8]
        {
            // ICU would take a name with a slash for the path of a conversion table, so only plain names reach it.
            guard encoding.wholeMatch(of: /[A-Za-z0-9][-A-Za-z0-9_:. ]{0,40}/) != nil else {
                throw unknownEncoding(encoding, file: file)
            }
            guard !data.isEmpty else { return [] }

            // `hereabouts_convert` is our C wrapper round ICU, and `HereaboutsConverted` is its result for success.
            var outcome = HereaboutsConverted
            // ICU ends its output with a zero, which takes one more byte.
            let capacity = maxUTF8BytesPerByte * data.count + 1
            let utf8 = [UInt8](unsafeUninitializedCapacity: capacity) { buffer, writtenCount in
                outcome = data.withUnsafeBytes { rawInput in
                    let input = rawInput.bindMemory(to: CChar.self)
                    return buffer.withMemoryRebound(to: CChar.self) { output in
                        hereabouts_convert(
                            encoding, input.baseAddress, input.count, output.baseAddress, capacity, &writtenCount)
                    }
                }
            }
            guard outcome != HereaboutsUnknownEncoding else { throw unknownEncoding(encoding, file: file) }
            guard outcome == HereaboutsConverted else {
                // The conversion stopped at the bad byte, which is therefore on the last row of the output.
                let wholeRows = utf8.count { $0 == UInt8(ascii: "\n") }
                throw TextFile.badByte(in: file, row: wholeRows + 1, encoding: encoding)
            }
            return utf8
        }

        /// Finds the first row (line of text) that is not UTF-8, in a file that otherwise plainly is UTF-8. Rows are
        /// counted from 1. A file is plainly UTF-8 if at least half of its rows that go beyond ASCII are valid UTF-8.
        /// It also is if it has UTF-8's bytes for an accent or a curly quote, which `guessedEncoding` would garble.
        ///
        /// No single encoding reads such a file rightly. Returns nil if the file does not mix encodings.
        private static func firstBadRowOfMixedFile(_ data: Data, guessedEncoding: String) -> Int? {
            let rows = Array(data).split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
            let nonASCIIRows = rows.indices.filter { index in rows[index].contains { !$0.isASCII } }
            let badRows = nonASCIIRows.filter { index in String(bytes: rows[index], encoding: .utf8) == nil }
            guard let firstBadRow = badRows.first else { return nil }

            let isAtLeastHalfUTF8 = 2 * badRows.count <= nonASCIIRows.count
            guard isAtLeastHalfUTF8 || TextFile.hasUTF8Accents(data, despite: guessedEncoding) else { return nil }
            return firstBadRow + 1
        }

        private static func unknownEncoding(_ encoding: String, file: String) -> InputError {
            InputError(
                file: file, "the encoding \(encoding.quoted) is not known. Give one such as UTF-8 or windows-1252")
        }
    }
#endif
