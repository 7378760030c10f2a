/// The postcodes that a map's addresses have. They show when an address is in another town with the same street.
struct Postcodes: Sendable {
    /// A code of digits alone has this many, in the countries whose codes can be told from house numbers.
    static let digitCount = 5
    /// A code with letters, as in Canada or Britain, is compared by this many characters, which name its district.
    private static let districtLength = 3

    /// A code is wrong more often than an address is, and large offices have their own. So these are not 0.
    private static let otherCodeFactor = 0.75
    private static let unknownCodeFactor = 0.5

    /// A map with this many districts is taken to have them all.
    private static let leastDistrictsOfFullMap = 5

    private let districts: Set<String>

    init(_ codes: [String]) {
        districts = Set(codes.compactMap { Word.split($0).first.flatMap(Self.district) })
    }

    /// The district of a word that begins a postcode, or nil if it cannot be one.
    static func district(of word: Word) -> String? {
        let text = word.text
        if text.count == digitCount, text.allSatisfy(\.isNumber) { return text }

        let mixesLettersAndDigits = !word.startsWithDigit && text.contains(where: \.isNumber)
        return mixesLettersAndDigits && text.count >= districtLength ? String(text.prefix(districtLength)) : nil
    }

    /// What the confidence of a finding is multiplied by, given the district that was typed.
    func factor(for finding: Finding, inDistrict typed: String) -> Double {
        let mapped = finding.postcode.flatMap { Word.split($0).first }.flatMap(Self.district)
        if mapped == typed { return 1 }
        if districts.contains(typed) { return mapped == nil ? 1 : Self.otherCodeFactor }

        // Where few houses have codes, that the map lacks one says nothing.
        let hasCodes = mapped != nil || districts.count >= Self.leastDistrictsOfFullMap
        return hasCodes ? Self.unknownCodeFactor : 1
    }
}
