/// Hashes names for ``TownNameIndex``.
///
/// The hash is FNV-1a, which is quicker than Swift's own. It can also be continued from a prefix, so a name's typos are
/// hashed without being spelt out.
enum NameHash {
    private static let fnvOffsetBasis: UInt64 = 0xCBF2_9CE4_8422_2325
    private static let fnvPrime: UInt64 = 0x100_0000_01B3

    /// Typos are sought only in keys with this many letters.
    private static let lengthsWithTypos = 5...24
    private static let oftenOmittedLetters = Array("aeiouyhlnrst".utf8)
    private static let vowels = Array("aeiouy".utf8)

    /// - Parameters:
    ///   - bytes: A key from ``Spelling/key(_:)``, or part of one.
    ///   - prefixHash: The hash of what comes before those bytes.
    static func of(_ bytes: some Sequence<UInt8>, after prefixHash: UInt64 = fnvOffsetBasis) -> UInt64 {
        bytes.reduce(prefixHash) { hash, byte in (hash ^ UInt64(byte)) &* fnvPrime }
    }

    /// The hashes of the keys that may have been meant, if this one has one likely typo.
    static func ofCorrections(to key: String) -> [UInt64] {
        let letters = Array(key.utf8)
        let aToZ = UInt8(ascii: "a")...UInt8(ascii: "z")
        guard lengthsWithTypos.contains(letters.count), letters.allSatisfy(aToZ.contains) else { return [] }

        var hashes: [UInt64] = []
        // The first letter is left alone. It is seldom wrong, and changing it finds other towns.
        for index in 1...letters.count {
            let head = of(letters[..<index])
            let tail = letters[index...]

            // A letter was left out, or one of a double letter was.
            for letter in oftenOmittedLetters { hashes.append(joining(head, letter, tail)) }
            hashes.append(joining(head, letters[index - 1], tail))
            guard !tail.isEmpty else { break }

            // This letter is one too many, or should be a vowel.
            hashes.append(of(tail.dropFirst(), after: head))
            for vowel in vowels { hashes.append(joining(head, vowel, tail.dropFirst())) }

            // This letter and the next were swapped.
            if tail.count >= 2 {
                let headAndNext = of(CollectionOfOne(letters[index + 1]), after: head)
                hashes.append(joining(headAndNext, letters[index], tail.dropFirst(2)))
            }
        }
        return hashes
    }

    private static func joining(_ headHash: UInt64, _ letter: UInt8, _ tail: ArraySlice<UInt8>) -> UInt64 {
        of(tail, after: of(CollectionOfOne(letter), after: headHash))
    }
}
