import Foundation

/// The result of decoding a file's bytes, from which ``TextFile`` is made.
///
/// Foundation does the decoding on Apple's systems, in this file. On Linux the ICU library does it, in
/// `DecodedText+ICU.swift`.
struct DecodedText {
    let text: String
    /// The name of the encoding that the user chose or that was detected.
    let encoding: String
}

// CICU is this package's module for the ICU library, and is used only on Linux.
#if !canImport(CICU)
    extension DecodedText {
        /// Decodes a file's bytes.
        ///
        /// - Parameter chosenEncoding: The IANA name that the user gave. Nil has Foundation detect the encoding.
        static func decode(_ data: Data, as chosenEncoding: String?, file: String) throws(InputError) -> DecodedText {
            // Foundation takes an encoding as a number. A name is turned into one by way of Core Foundation's number.
            // With no name, UTF-8 is only a suggestion, and Foundation may detect another encoding.
            var suggestedEncoding = String.Encoding.utf8.rawValue
            if let chosenEncoding {
                let coreFoundationEncoding = CFStringConvertIANACharSetNameToEncoding(chosenEncoding as CFString)
                suggestedEncoding = CFStringConvertEncodingToNSStringEncoding(coreFoundationEncoding)
            }
            let options: [StringEncodingDetectionOptionsKey: Any] = [
                .suggestedEncodingsKey: [suggestedEncoding],
                .useOnlySuggestedEncodingsKey: chosenEncoding != nil,
                .allowLossyKey: false,
            ]
            var text: NSString?
            let usedEncoding = NSString.stringEncoding(
                for: data, encodingOptions: options, convertedString: &text, usedLossyConversion: nil)
            guard let text else {
                // Foundation does not say where the bad byte is, so the error names no row.
                throw TextFile.badByte(in: file, row: nil, encoding: chosenEncoding ?? "UTF-8")
            }
            let encodingName = String.localizedName(of: String.Encoding(rawValue: usedEncoding))
            return DecodedText(text: text as String, encoding: encodingName)
        }
    }
#endif
