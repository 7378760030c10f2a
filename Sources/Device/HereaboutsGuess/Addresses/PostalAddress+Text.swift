extension PostalAddress {
    /// What an address in one field may mean, likeliest first. It is read from its end: the country, the code, the region, the city.
    static func ways(toSplit text: String, in gazetteer: Gazetteer) -> [PostalAddress] {
        var parts = text.suffix(300).split { $0 == "," || $0 == ";" || $0.isNewline }.map {
            $0.split(whereSeparator: \.isWhitespace).map(String.init)
        }.filter { !$0.isEmpty }
        var address = PostalAddress()
        // "CA" and "Georgia" are likelier to be states.
        let country = ending(of: parts) { name in
            gazetteer.country(named: name) != nil
                && gazetteer.regions(named: name, in: nil).allSatisfy { gazetteer.regions[$0].abbreviation.isEmpty }
                && (name.count > 3 || name == name.uppercased() || parts.last == [name])
        }
        if let country, parts.joined().count > country.count {
            address.country = country.joined(separator: " ")
            parts = dropping(country.count, from: parts)
        }
        for index in parts.indices.suffix(2).reversed() where address.postalCode.isEmpty {
            guard let last = parts[index].lastIndex(where: { $0.contains(where: \.isNumber) }),
                parts[index][last].count >= 3
            else { continue }
            let isPair =
                last > 0 && parts[index][last].count == 3 && parts[index][last - 1].count <= 4
                && parts[index][last - 1].contains(where: \.isNumber)
            let range = (isPair ? last - 1 : last)...last
            // In the first of several parts, or before a street, it is a house's number.
            guard index > 0 || parts.count == 1 && (last > 0 || parts[0].count <= 2) else { break }
            address.postalCode = parts[index][range].joined(separator: " ")
            parts[index].removeSubrange(range)
        }
        parts.removeAll(where: \.isEmpty)
        let known = gazetteer.country(named: address.country)
        let region = ending(of: parts) { !gazetteer.regions(named: $0, in: known).isEmpty }
        return ((region.map { [$0] } ?? []) + [[]]).flatMap { region -> [PostalAddress] in
            let rest = dropping(region.count, from: parts)
            // A county or a district may follow the city, and a street may come before it with no comma.
            let (last, isQualified) = (rest.last ?? [], !region.isEmpty || !address.isEmpty)
            let names =
                [last] + (rest.count > 2 ? [rest[rest.count - 2]] : [])
                + (rest.count == 1 && isQualified
                    ? (1..<max(min(last.count, 4), 1)).reversed().map { Array(last.suffix($0)) } : [])
            return names.map {
                PostalAddress(
                    city: $0.joined(separator: " "), region: region.joined(separator: " "),
                    postalCode: address.postalCode, country: address.country)
            }
        }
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
