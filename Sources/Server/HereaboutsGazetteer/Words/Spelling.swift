import HereaboutsText

/// A name prepared for finding the names that it may be a misspelling of.
struct Spelling: Sendable {
    /// A name with fewer letters than this is like too many others to be corrected.
    private static let leastLettersForOneMistake = 4
    private static let leastLettersForTwoMistakes = 9

    private let bytes: [UInt8]
    /// A bit for each letter that the name has. One mistake changes two of these bits at most.
    private let letterBits: UInt32

    init(_ name: String) {
        bytes = Array(name.utf8)
        letterBits = bytes.reduce(0) { bits, byte in bits | 1 << UInt32(byte % 32) }
    }

    /// How many slips turn this name into another, or nil if it is more than a name of this length may have.
    func mistakes(from other: Spelling) -> Int? {
        let allowed = allowedMistakes
        guard abs(bytes.count - other.bytes.count) <= allowed else { return nil }
        guard (letterBits ^ other.letterBits).nonzeroBitCount <= 2 * allowed else { return nil }

        let distance = bytes.editDistance(to: other.bytes)
        return distance <= allowed ? distance : nil
    }

    private var allowedMistakes: Int {
        // "104th" is not a misspelling of "140th".
        if bytes.count < Self.leastLettersForOneMistake || bytes.contains(where: \.isDigit) { return 0 }
        return bytes.count < Self.leastLettersForTwoMistakes ? 1 : 2
    }
}
