#if canImport(CICU)
    import CICU
    import Foundation

    /// Guesses the encoding of a file on Linux, when the user has named none. ``DecodedText`` calls it.
    ///
    /// The ICU library rates every encoding that the bytes could be in. Its verdict on UTF-8, UTF-16 and UTF-32 is
    /// reliable, since those have strict patterns of bytes. Among the older encodings it can only guess.
    enum EncodingDetector {
        /// An encoding that ICU finds possible.
        private struct Candidate {
            let name: String
            /// From 1 to 100.
            let confidence: Int32
        }

        /// Below this confidence, ICU's guess among the single-byte encodings is no better than chance. That is so for
        /// most short files.
        private static let minConfidence: Int32 = 50
        /// The size of the sample that ICU is given: 1 MB. ICU reads its input many times over, so it would be slow on
        /// a whole file.
        private static let sampleBytes = 1 << 20
        /// A sample starts a multiple of this many bytes into the file. The number is divisible by four, so that a
        /// sample never starts inside one of the two-byte or four-byte units of UTF-16 or UTF-32.
        private static let sampleAlignmentBytes = 1024
        /// The encoding to assume when ICU has no confident guess, since Excel saves it in western Europe and the
        /// Americas. It also replaces a guess of ISO 8859-1, because Windows-1252 has all the same letters, and curly
        /// quotes besides.
        private static let westernEncoding = "windows-1252"

        /// The IANA name of the encoding that the bytes are most likely in.
        static func likeliestEncoding(of data: Data) -> String {
            // ICU offers UTF-8 only for bytes that fit it or nearly do, so UTF-8 is accepted even at a low confidence.
            let plausible = candidates(for: data).filter { $0.confidence >= minConfidence || $0.name == "UTF-8" }
            if let unicode = plausible.first(where: { $0.name.hasPrefix("UTF") }) { return unicode.name }
            guard let best = plausible.first, best.name != "ISO-8859-1" else { return westernEncoding }
            return best.name
        }

        /// The encodings that ICU finds possible, the likeliest first.
        private static func candidates(for data: Data) -> [Candidate] {
            var candidates: [Candidate] = []
            data.withUnsafeBytes { bytes in
                let sample = Self.sample(of: bytes).bindMemory(to: CChar.self)
                // `hereabouts_detect` is our C wrapper round ICU, which calls back once for each possible encoding.
                // A callback from C can capture nothing, so it reaches the array through the context pointer.
                withUnsafeMutablePointer(to: &candidates) { list in
                    hereabouts_detect(sample.baseAddress, Int32(sample.count), list) { context, name, confidence in
                        guard let context, let name else { return }
                        let candidate = Candidate(name: String(cString: name), confidence: confidence)
                        context.assumingMemoryBound(to: [Candidate].self).pointee.append(candidate)
                    }
                }
            }
            return candidates
        }

        /// ASCII looks the same in most encodings, so the sample starts shortly before the first byte that is not
        /// ASCII.
        private static func sample(of bytes: UnsafeRawBufferPointer) -> UnsafeRawBufferPointer {
            let firstNonASCII = bytes.firstIndex { !$0.isASCII } ?? 0
            let start = firstNonASCII - firstNonASCII % sampleAlignmentBytes
            return UnsafeRawBufferPointer(rebasing: bytes[start...].prefix(sampleBytes))
        }
    }
#endif
