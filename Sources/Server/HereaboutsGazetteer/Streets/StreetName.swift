import HereaboutsText

/// A street's name in parts, so that "W 4th Ave" and "West Fourth Avenue" are equal.
struct StreetName: Hashable, Sendable {
    /// A joined type such as "weg" is split off only if this many letters are left.
    private static let shortestJoinedBase = 2
    /// Nobody calls a street by fewer initials than this.
    private static let leastInitials = 3

    /// What is left without the type and the direction, with no spaces: "4", or "karlmarx".
    let base: String
    /// The words of the base.
    private let baseWords: [String]
    /// In full, such as "avenue".
    let type: String?
    /// In full, such as "west".
    let direction: String?

    /// The base from its words' stems, which is alike in "Obere Gasse" and "in der Oberen Gasse".
    var baseStem: String { baseWords.map(Vocabulary.stem).joined() }
    var isNumbered: Bool { base.utf8.allSatisfy(\.isDigit) }

    /// Nil if there are no words.
    ///
    /// - Parameter readsType: False takes a last word such as "Spring" or "Court" as part of the base.
    init?(_ words: ArraySlice<Word>, readsType: Bool = true) {
        var parts = Self.parts(of: words)[...]
        guard !parts.isEmpty else { return nil }

        // The direction follows the type in "Main Street North".
        var directionAfterType: String?
        if parts.count > 2, Vocabulary.streetTypes[parts[parts.endIndex - 2]] != nil {
            directionAfterType = Self.takeDirection(from: &parts, at: parts.endIndex - 1)
        }
        type = readsType ? Self.takeType(from: &parts) : nil
        // "South Street" has no direction, since nothing else would be left.
        direction =
            directionAfterType ?? Self.takeDirection(from: &parts, at: parts.startIndex)
            ?? Self.takeDirection(from: &parts, at: parts.endIndex - 1)

        // A second direction stays in the base, as in "N Capitol St NE". A letter alone is a name, as in "S Street".
        let directions = parts.count > 1 ? Vocabulary.directions : [:]
        let fullParts = parts.map { Vocabulary.synonyms[$0] ?? Vocabulary.streetTypes[$0] ?? directions[$0] ?? $0 }
        base = fullParts.joined()
        baseWords = fullParts
    }

    private init(base: String, type: String?, direction: String?) {
        self.base = base
        baseWords = [base]
        self.type = type
        self.direction = direction
    }

    /// For a street that is named by its place on a grid, the name of the whole line: "300 South" for "East 300 South".
    var gridLine: StreetName? {
        guard baseWords.count == 2, baseWords[0].utf8.allSatisfy(\.isDigit),
            let side = Vocabulary.directions[baseWords[1]]
        else { return nil }
        return StreetName(base: baseWords[0], type: type, direction: side)
    }

    /// A street that is named after a person is often called by the surname, or by the initials.
    var shortForms: [StreetName] {
        let words = baseWords.filter { !Vocabulary.nameFillers.contains($0) && !Vocabulary.nameSuffixes.contains($0) }
        guard type != nil, words.count > 1, let surname = words.last else { return [] }
        guard !surname.contains(where: \.isNumber), Vocabulary.directions[surname] == nil else { return [] }

        let initials = words.count >= Self.leastInitials ? [String(words.compactMap(\.first))] : []
        return ([surname] + initials).map { StreetName(base: $0, type: type, direction: direction) }
    }

    /// Names are equal however their words are joined.
    static func == (one: StreetName, other: StreetName) -> Bool {
        one.base == other.base && one.type == other.type && one.direction == other.direction
    }

    func hash(into hasher: inout Hasher) {
        hasher.combine(base)
    }

    /// The words, with ordinals as digits, and "south east" as one word.
    private static func parts(of words: ArraySlice<Word>) -> [String] {
        var parts: [String] = []
        for word in words {
            if let ordinal = word.ordinal {
                let tens = word.startsWithDigit ? nil : parts.last.flatMap { Vocabulary.tens[$0] }
                if tens != nil { parts.removeLast() }
                parts.append(String(ordinal + (tens ?? 0)))
            } else if let last = parts.last, Vocabulary.directions[last] != nil,
                let joined = Vocabulary.directions[last + word.text]
            {
                parts[parts.count - 1] = joined
            } else {
                parts.append(word.text)
            }
        }
        return parts
    }

    private static func takeDirection(from parts: inout ArraySlice<String>, at index: Int) -> String? {
        guard parts.count > 1, let direction = Vocabulary.directions[parts[index]] else { return nil }
        parts.remove(at: index)
        return direction
    }

    private static func takeType(from parts: inout ArraySlice<String>) -> String? {
        guard let last = parts.last else { return nil }
        if let type = Vocabulary.streetTypes[last] {
            guard parts.count > 1 else { return nil }
            parts.removeLast()
            return type
        }

        let joinedType = Vocabulary.joinedStreetTypes.first { type in
            last.utf8.count >= type.utf8.count + shortestJoinedBase && last.endsWithBytes(of: type)
        }
        guard let joinedType else { return nil }
        parts[parts.endIndex - 1] = String(last.dropLast(joinedType.count))
        return Vocabulary.streetTypes[joinedType]
    }
}

// MARK: - Comparing names

extension StreetName {
    /// People often leave out a type or a direction, and sometimes add one that the map lacks.
    private static let omittedPartFit = 0.96
    private static let addedTypeFit = 0.92
    private static let addedDirectionFit = 0.86
    private static let wrongDirectionFit = 0.55
    private static let wrongTypeFit = 0.65
    /// 104th Avenue and 104th Road are both likely to exist, so one is seldom meant by the other.
    private static let wrongTypeOfNumberedStreetFit = 0.3

    /// How well a name on the map fits this one, from 0 to 1, given that their bases match.
    func fit(to mapped: StreetName) -> Double {
        let wrongType = isNumbered ? Self.wrongTypeOfNumberedStreetFit : Self.wrongTypeFit
        let typeFit = Self.fit(of: type, to: mapped.type, ifAdded: Self.addedTypeFit, ifWrong: wrongType)
        let directionFit = Self.fit(
            of: direction, to: mapped.direction, ifAdded: Self.addedDirectionFit, ifWrong: Self.wrongDirectionFit)
        return typeFit * directionFit
    }

    /// Whether neither name has a type or a direction that contradicts the other's.
    func agrees(with other: StreetName) -> Bool {
        let typesAgree = type == nil || other.type == nil || type == other.type
        let directionsAgree = direction == nil || other.direction == nil || direction == other.direction
        return typesAgree && directionsAgree
    }

    private static func fit(of given: String?, to mapped: String?, ifAdded: Double, ifWrong: Double) -> Double {
        if given == mapped { return 1 }
        if given == nil { return omittedPartFit }
        return mapped == nil ? ifAdded : ifWrong
    }
}
