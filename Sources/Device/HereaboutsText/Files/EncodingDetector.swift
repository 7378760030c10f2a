#if canImport(CICU)
    import CICU
    import Foundation

    /// Guesses the encoding of a file on Linux, when the user has named none. ``DecodedText`` calls it.
    ///
    /// The ICU library rates every encoding that the bytes could be in. It can rule Unicode in or out, and only guesses
    /// at the rest.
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
        /// The size of the sample that ICU is given. It reads all that it gets many times over, so a whole file is
        /// slow.
        private static let sampleBytes = 1 << 20
        /// A sample starts at a multiple of this. It is divisible by four, so that UTF-16 and UTF-32 stay aligned.
        private static let sampleAlignmentBytes = 1024
        /// What Excel saves in the West. It has all of ISO 8859-1, and curly quotes besides.
        private static let westernEncoding = "windows-1252"

        /// The IANA name of the encoding that the bytes are most likely in.
        static func likeliestEncoding(of data: Data) -> String {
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
