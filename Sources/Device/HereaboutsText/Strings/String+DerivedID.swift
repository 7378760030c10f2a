extension String {
    // The two constants of the 64-bit Fowler–Noll–Vo hash, FNV-1a.
    private static let fnvOffsetBasis: UInt64 = 0xCBF2_9CE4_8422_2325
    private static let fnvPrime: UInt64 = 0x100_0000_01B3
    /// Base 36 uses ten digits and 26 letters. It is the largest that `String(_:radix:)` allows, so it gives the
    /// shortest id.
    private static let derivedIDRadix = 36

    /// A short id made from this text: `p-` and then the text's FNV-1a hash in base 36.
    ///
    /// It serves as the id of a place whose row in an imported file has none, and as a short form of a long id. The
    /// prefix is the same for every use. Unlike `Hasher`, it gives the same result in every run. The formula must never
    /// change, because these ids are stored, and `docs/protocol.md` publishes the formula so that other people's apps
    /// can work out the same ids.
    package var derivedID: String {
        var hash = Self.fnvOffsetBasis
        for byte in utf8 {
            hash = (hash ^ UInt64(byte)) &* Self.fnvPrime
        }
        return "p-" + String(hash, radix: Self.derivedIDRadix)
    }
}
