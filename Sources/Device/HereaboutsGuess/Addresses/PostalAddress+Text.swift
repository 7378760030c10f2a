extension PostalAddress {
    /// What an address in one field may mean, likeliest first. It is read from its end: the country, the code, the region, the city.
    static func ways(toSplit text: String, in gazetteer: Gazetteer) -> [PostalAddress] {
        var parts = text.suffix(300).split { $0 == "," || $0 == ";" || $0.isNewline }.map {
            $0.split(whereSeparator: \.isWhitespace).map(String.init)
        }.filter { !$0.isEmpty }
        var address = PostalAddress()
        // An export may give the country twice.
        for _ in 0..<2 { address.country = takeCountry(from: &parts, in: gazetteer) ?? address.country }
        address.postalCode = takeCode(from: &parts) ?? ""
        let known = gazetteer.country(named: address.country)
        let region = ending(of: parts) { !gazetteer.regions(named: $0, in: known).isEmpty }
        return ((region.map { [$0] } ?? []) + [[]]).flatMap { region in
            cities(in: dropping(region.count, from: parts), isQualified: !region.isEmpty || !address.isEmpty, gazetteer)
                .map {
                    PostalAddress(
                        city: $0.joined(separator: " "), region: region.joined(separator: " "),
                        postalCode: address.postalCode, country: address.country)
                }
        }
    }

    private static func takeCountry(from parts: inout [[String]], in gazetteer: Gazetteer) -> String? {
        let words = ending(of: parts) { name in
            gazetteer.country(named: name) != nil
                && (name.count > 3 || name == name.uppercased() || parts.last == [name])
        }
        // "CA", "Georgia" and "New Jersey" are likelier to be states.
        let state = ending(of: parts) {
            gazetteer.regions(named: $0, in: nil).contains { !gazetteer.regions[$0].abbreviation.isEmpty }
        }
        guard let words, parts.joined().count > words.count, state?.count ?? 0 < words.count else { return nil }
        parts = dropping(words.count, from: parts)
        return words.joined(separator: " ")
    }

    private static func takeCode(from parts: inout [[String]]) -> String? {
        for index in parts.indices.suffix(2).reversed() {
            let words = parts[index]
            guard let last = words.lastIndex(where: { $0.contains(where: \.isNumber) }) else { continue }
            // As in "M3 1RH" and "114 55", and then "1012 LG".
            let isPair =
                last > 0 && (2...3).contains(words[last].count) && words[last - 1].count <= 4
                && words[last - 1].contains(where: \.isNumber)
            let hasLetters =
                words[last].count == 4 && words.count > last + 2 && words[last + 1].count == 2
                && words[last + 1].allSatisfy(\.isUppercase)
            guard isPair || words[last].count >= 3 else { continue }
            // In the first of several parts, or before a street, it is a house's number.
            guard index > 0 || parts.count == 1 && (last > 0 || words.count <= 2) else { return nil }
            let range = (isPair ? last - 1 : last)...(hasLetters ? last + 1 : last)
            parts[index].removeSubrange(range)
            parts.removeAll(where: \.isEmpty)
            return words[range].joined(separator: " ")
        }
        return nil
    }

    /// - Parameter isQualified: Whether anything else says that this is more than a street.
    private static func cities(in parts: [[String]], isQualified: Bool, _ gazetteer: Gazetteer) -> [[String]] {
        let last = parts.last ?? []
        // As in "Paris Cedex 08", "Dublin 4" and "Roma RM".
        var bare = Array(last.prefix { !$0.contains(where: \.isNumber) && $0.lowercased() != "cedex" })
        if bare.count > 1, bare[bare.count - 1].count == 2, bare[bare.count - 1].allSatisfy(\.isUppercase) {
            bare.removeLast()
        }
        let names = [last] + (bare != last && !bare.isEmpty && (isQualified || parts.count > 1) ? [bare] : [])
        // A street may come before the city with no comma.
        if parts.count == 1, isQualified {
            return names + (1..<max(min(last.count, 4), 1)).reversed().map { Array(last.suffix($0)) }
        }
        guard parts.count > 2 else { return names }
        // A district comes before a large city, and a county, whose name may be some town's, after a small one.
        let isLarge = gazetteer.towns(hashed: [Spelling.hash(Spelling.key(last.joined(separator: " ")).utf8)]).contains
        { $0.weight >= 300_000 }
        return isLarge ? names + [parts[parts.count - 2]] : [parts[parts.count - 2]] + names
    }

    /// The most words at the end of the last part that pass a test.
    private static func ending(of parts: [[String]], where passes: (String) -> Bool) -> [String]? {
        (1...5).reversed().lazy.compactMap { count in
            parts.last.flatMap { count <= $0.count ? Array($0.suffix(count)) : nil }
        }.first { passes($0.joined(separator: " ")) }
    }

    private static func dropping(_ count: Int, from parts: [[String]]) -> [[String]] {
        (parts.dropLast() + [Array(parts.last?.dropLast(count) ?? [])]).filter { !$0.isEmpty }
    }
}
