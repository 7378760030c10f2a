/// The postcodes that a map's addresses have. They show when an address is in another town with the same street.
struct Postcodes: Sendable {
    /// A code of digits alone has this many, in most countries.
    private static let usualDigitCount = 5
    /// It has this many in Austria, Switzerland and some others.
    private static let shortDigitCount = 4
    /// A code with letters, as in Canada or Britain, is compared by this many characters, which name its district.
    private static let districtLength = 3

    /// A code is wrong more often than an address is, and large offices have their own. So these are not 0.
    private static let otherCodeFactor = 0.75
    private static let unknownCodeFactor = 0.5

    /// A map with this many districts is taken to have them all.
    private static let leastDistrictsOfFullMap = 5

    private let districts: Set<String>

    /// How many digits the codes on this map have.
    private let digitCount: Int

    init(_ codes: [String]) {
        let words = codes.compactMap { Word.split($0).first }
        let shortCount = words.count { $0.startsWithDigit && $0.text.count == Self.shortDigitCount }
        let digitCount = shortCount > words.count / 2 ? Self.shortDigitCount : Self.usualDigitCount

        self.digitCount = digitCount
        districts = Set(words.compactMap { Self.district(of: $0, digitCount: digitCount) })
    }

    /// The district of a word that begins a postcode, or nil if it cannot be one.
    func district(of word: Word) -> String? {
        Self.district(of: word, digitCount: digitCount)
    }

    private static func district(of word: Word, digitCount: Int) -> String? {
        let text = word.text
        if text.count == digitCount, text.allSatisfy(\.isNumber) { return text }

        let mixesLettersAndDigits = !word.startsWithDigit && text.contains(where: \.isNumber)
        return mixesLettersAndDigits && text.count >= districtLength ? String(text.prefix(districtLength)) : nil
    }

    /// What the confidence of a reading is multiplied by, given the district that was typed.
    func factor(for reading: Reading, inDistrict typed: String) -> Double {
        let mapped = reading.postcode.flatMap { Word.split($0).first }.flatMap(district)
        if mapped == typed { return 1 }
        if districts.contains(typed) { return mapped == nil ? 1 : Self.otherCodeFactor }

        // Where few houses have codes, that the map lacks one says nothing.
        let hasCodes = mapped != nil || districts.count >= Self.leastDistrictsOfFullMap
        return hasCodes ? Self.unknownCodeFactor : 1
    }
}
