/// Notices text that was decoded as windows-1252, the usual old encoding of Western Europe, and was really in another
/// encoding, so that an import can warn of it.
///
/// Western text seldom has a symbol such as ³ inside a word, an accented capital after a small letter, a control
/// character, or three characters beyond ASCII in a row. Wrongly decoded text often does.
enum GarbledText {
    /// Only this many Unicode scalars at the start of a file are examined.
    private static let examinedLength = 100_000
    /// Symbols whose bytes are letters in other encodings, as "³" is the Polish "ł" in windows-1250.
    private static let suspectSymbols = "³¹¿¾¼½±‰¶¬¥£¯§".unicodeScalars
    /// The control characters beyond ASCII, which Unicode calls C1.
    private static let upperControlCharacters: ClosedRange<UInt32> = 0x80...0x9F

    static func isFound(in text: String) -> Bool {
        let scalars = Array(text.unicodeScalars.prefix(examinedLength))
        // A scalar is judged by its two neighbours, so the first and the last are skipped.
        return scalars.indices.dropFirst().dropLast().contains { index in
            isSuspect(scalars[index], after: scalars[index - 1], before: scalars[index + 1])
        }
    }

    private static func isSuspect(_ scalar: UnicodeScalar, after previous: UnicodeScalar, before next: UnicodeScalar)
        -> Bool
    {
        guard !scalar.isASCII else { return false }
        // Any character beyond ASCII may itself be a wrongly decoded letter.
        let mayFollowLetter = previous.properties.isAlphabetic || !previous.isASCII
        let isSymbolInWord = suspectSymbols.contains(scalar) && mayFollowLetter && next.properties.isAlphabetic
        let isCapitalInWord = previous.properties.isLowercase && scalar.properties.isUppercase
        let isControl = upperControlCharacters.contains(scalar.value)
        let isInRunOfThree = !previous.isASCII && !next.isASCII
        return isSymbolInWord || isCapitalInWord || isControl || isInRunOfThree
    }
}
