/// Splits an address that is all in one field, such as "1500 Market St, Philadelphia, PA 19102", for ``AddressMatch``.
///
/// It works from the end, taking off the country, then the postal code, then the region. The city is what comes before.
struct AddressSplitter {
    /// The words between two commas, semicolons or line breaks.
    private typealias Part = [String]

    /// Only this much of the end of the text is read.
    private static let mostCharacters = 300
    private static let mostWordsInRegionOrCountry = 5
    /// The most words that are tried as a city that follows its street with no comma.
    private static let mostWordsInCity = 3
    /// A name counts as a large city's if some town of that name has this many people.
    private static let largeCityPopulation = 300_000.0

    /// The built-in list of towns, regions and countries, in which names are looked up.
    private let towns: Towns
    /// What has not yet been taken off. No part is empty.
    private var parts: [Part]

    /// The ways in which the text may split into city, region, postal code and country, likeliest first. The `street`
    /// of each is left empty.
    static func splits(of text: String, in towns: Towns) -> [PostalAddress] {
        var splitter = AddressSplitter(text, towns: towns)
        var address = PostalAddress()
        // An address that was exported from another program may end with the country twice, so up to two are taken off.
        for _ in 0..<2 { address.country = splitter.takeCountry() ?? address.country }
        address.postalCode = splitter.takePostalCode() ?? ""

        // What looks like a region may be the city, as "New York" may. So splits are also made before the region is
        // taken off, and are listed after those that have a region.
        let splitsWithoutRegion = splitter.fillingCity(of: address)
        guard let region = splitter.takeRegion(in: towns.country(named: address.country)) else {
            return splitsWithoutRegion
        }
        address.region = region
        return splitter.fillingCity(of: address) + splitsWithoutRegion
    }

    private init(_ text: String, towns: Towns) {
        self.towns = towns
        let pieces = text.suffix(Self.mostCharacters).split { $0 == "," || $0 == ";" || $0.isNewline }
        parts = pieces.map { $0.split(whereSeparator: \.isWhitespace).map(String.init) }
        parts.removeAll(where: \.isEmpty)
    }

    // MARK: Country and region

    private mutating func takeCountry() -> String? {
        guard let words = longestEnding(where: isCountry) else { return nil }
        // A country's name with nothing before it is left in place, to be tried as a region or a city.
        let isWholeAddress = parts.joined().count == words.count
        guard !isWholeAddress else { return nil }

        // "CA", "Georgia" and the end of "New Jersey" are likelier to be states than countries. The country wins only
        // if its name takes more of the last words than the state's does.
        if let state = longestEnding(where: isState), state.count >= words.count { return nil }

        return takeLastWords(words.count)
    }

    private func isCountry(_ name: String) -> Bool {
        guard towns.country(named: name) != nil else { return false }
        // Many short words are some country's code, such as "in" or "and". So a word of up to three letters counts only
        // if it is in capitals, or stands alone after a comma.
        let isLongerThanCode = name.count > 3
        return isLongerThanCode || name == name.uppercased() || parts.last == [name]
    }

    /// Whether a name is that of a region that addresses abbreviate, such as a US state or a Canadian province.
    private func isState(_ name: String) -> Bool {
        let regionIDsInAnyCountry = towns.regions(named: name, in: nil)
        return regionIDsInAnyCountry.contains { !towns.regions[$0].abbreviation.isEmpty }
    }

    private mutating func takeRegion(in country: CountryID?) -> String? {
        guard let words = longestEnding(where: { !towns.regions(named: $0, in: country).isEmpty }) else { return nil }
        return takeLastWords(words.count)
    }

    /// The most words at the end of the last part that together pass a test.
    private func longestEnding(where passes: (String) -> Bool) -> [String]? {
        guard let lastPart = parts.last else { return nil }
        for count in (1...Self.mostWordsInRegionOrCountry).reversed() where count <= lastPart.count {
            let words = Array(lastPart.suffix(count))
            if passes(words.joined(separator: " ")) { return words }
        }
        return nil
    }

    private mutating func takeLastWords(_ count: Int) -> String {
        let lastIndex = parts.count - 1
        let wordCount = parts[lastIndex].count
        return takeWords(wordCount - count..<wordCount, ofPart: lastIndex)
    }

    private mutating func takeWords(_ range: Range<Int>, ofPart index: Int) -> String {
        let taken = parts[index][range].joined(separator: " ")
        parts[index].removeSubrange(range)
        parts.removeAll(where: \.isEmpty)
        return taken
    }

    // MARK: Postal code

    /// Takes the code round the last word that has a digit. It looks in the last two parts, because a region may follow
    /// the code, as in "00184 Roma, Lazio".
    private mutating func takePostalCode() -> String? {
        for index in parts.indices.suffix(2).reversed() {
            let words = parts[index]
            guard let digitWordIndex = words.lastIndex(where: \.hasDigit) else { continue }
            guard let range = Self.rangeOfPostalCode(around: digitWordIndex, in: words) else { continue }

            // In the first of several parts, or before the name of a street, a number is that of a house. A street's
            // name is taken to have two words or more, as in "1500 Market St", which leaves "75001 Paris" as a code.
            let isInFirstOfSeveralParts = index == 0 && parts.count > 1
            let isBeforeStreetName = index == 0 && digitWordIndex == 0 && words.count > 2
            if isInFirstOfSeveralParts || isBeforeStreetName { return nil }

            return takeWords(range, ofPart: index)
        }
        return nil
    }

    /// The words of the code that includes a word with a digit. It is nil if that word is too short for a code.
    private static func rangeOfPostalCode(around index: Int, in words: Part) -> Range<Int>? {
        let word = words[index]

        // A code may be two short words that both have a digit, as in the British "M3 1RH" and the Swedish "114 55".
        let previous = index > 0 ? words[index - 1] : ""
        let isSecondHalf = (2...3).contains(word.count) && previous.count <= 4 && previous.hasDigit
        if isSecondHalf { return index - 1..<index + 1 }

        // A Dutch code is four digits and two capitals, and the city follows it, as in "1012 LG Amsterdam".
        let hasTwoMoreWords = words.count > index + 2
        let isDutch = word.count == 4 && hasTwoMoreWords && words[index + 1].isTwoCapitals
        if isDutch { return index..<index + 2 }

        return word.count >= 3 ? index..<index + 1 : nil
    }

    // MARK: City

    /// A copy of the address for each name that its city may have, likeliest first.
    private func fillingCity(of address: PostalAddress) -> [PostalAddress] {
        possibleCities(hasOtherFields: !address.isEmpty).map { words in
            var filled = address
            filled.city = words.joined(separator: " ")
            return filled
        }
    }

    /// The runs of words that may be the city's name, likeliest first.
    ///
    /// - Parameter hasOtherFields: Whether a region, code or country shows that the text is more than a street.
    private func possibleCities(hasOtherFields: Bool) -> [[String]] {
        let lastPart = parts.last ?? []
        var cities = [lastPart]

        let plainName = Self.withoutDistrict(lastPart)
        let isMoreThanStreet = hasOtherFields || parts.count > 1
        if isMoreThanStreet, !plainName.isEmpty, plainName != lastPart { cities.append(plainName) }

        // A street may come before the city with no comma, as in "1500 Market St Philadelphia". So the last three words
        // are tried as the city, then the last two, and then the last alone.
        if parts.count == 1, hasOtherFields {
            let mostWords = min(lastPart.count - 1, Self.mostWordsInCity)
            return cities + stride(from: mostWords, through: 1, by: -1).map { Array(lastPart.suffix($0)) }
        }
        guard parts.count > 2 else { return cities }

        // With three or more parts, the city is one of the last two. If the last names a large city, it is tried first,
        // and the part before is probably a district. Otherwise the part before is tried first, because the last may be
        // a county that happens to share its name with some small town.
        let partBefore = parts[parts.count - 2]
        return isLargeCity(lastPart) ? cities + [partBefore] : [partBefore] + cities
    }

    /// The city's name alone in the likes of "Paris Cedex 08", "Dublin 4" and "Roma RM". Those endings are a French
    /// business mail code, a postal district and an Italian province.
    private static func withoutDistrict(_ words: Part) -> [String] {
        var name = Array(words.prefix { !$0.hasDigit && $0.lowercased() != "cedex" })
        if name.count > 1, name.last?.isTwoCapitals == true { name.removeLast() }
        return name
    }

    private func isLargeCity(_ words: Part) -> Bool {
        // Towns are indexed by the hash of a name's key, which ignores case, accents, punctuation and spaces.
        let key = Spelling.key(words.joined(separator: " "))
        let candidates = towns.candidates(withNameHashes: [NameHash.of(key.utf8)])
        // A candidate's weight is the town's population, reduced if the name is only an alias of the town.
        return candidates.contains { $0.weight >= Self.largeCityPopulation }
    }
}

extension String {
    fileprivate var hasDigit: Bool { contains(where: \.isNumber) }
    fileprivate var isTwoCapitals: Bool { count == 2 && allSatisfy(\.isUppercase) }
}
