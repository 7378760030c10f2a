/// The name of a place as the stems of its words, without fillers such as "the". So "St. Anne's Gardens" and "Saint
/// Anne Garden" are equal.
struct PlaceName: Hashable, Sendable {
    /// Another form that people may use for a name.
    struct OtherForm {
        let name: PlaceName
        /// How likely it is to mean the place, from 0 to 1.
        let fit: Double
    }

    private static let withKindFit = 0.95
    private static let withoutTownFit = 0.95
    private static let withoutLastWordsFit = 0.92
    private static let withoutOtherWordsFit = 0.88

    let stems: [String]

    init(stems: some Sequence<String>) {
        self.stems = Array(stems)
    }

    init(_ words: some Sequence<Word>) {
        stems = words.filter { !Vocabulary.nameFillers.contains($0.text) }.map(\.stem)
    }

    init(_ text: String) {
        self.init(Word.split(text))
    }

    /// What names are looked up by. It has no spaces, since people join and split words as they please.
    var key: String { stems.joined() }

    /// Whether it only says what kind of place it is, as "Community Garden" does.
    var isGeneric: Bool { stems.allSatisfy(Vocabulary.placeKinds.contains) }

    /// Whether any of its words says what kind of place it is, alone or as the end of a longer word.
    var namesKind: Bool {
        stems.contains { stem in
            Vocabulary.placeKinds.contains(stem) || Vocabulary.joinedPlaceKinds.contains(where: stem.endsWithBytes)
        }
    }

    /// The forms without the town's name, the words for its kind, or some of the words between. A name that does not
    /// say its kind has a form that does, as a station's often has.
    ///
    /// - Parameters:
    ///   - kindTag: What the map says that the place is, such as "station".
    ///   - townStems: The names of the map's towns that are one word.
    func otherForms(kind kindTag: String, townStems: Set<String>) -> [OtherForm] {
        var forms: [OtherForm] = []
        let kindStem = Vocabulary.stem(kindTag)
        if Vocabulary.placeKinds.contains(kindStem), !stems.contains(kindStem) {
            forms.append(OtherForm(name: PlaceName(stems: stems + [kindStem]), fit: Self.withKindFit))
        }

        // A town's adjective, such as "Kölner", has one ending more than the town.
        func isTown(_ stem: String) -> Bool { townStems.contains(stem) || townStems.contains(Vocabulary.stem(stem)) }

        if let index = stems.lastIndex(where: Vocabulary.placeKinds.contains), index < stems.count - 1 {
            // People say "Saint Anne's Church" for the Church of Saint Anne.
            let turned = PlaceName(stems: stems[(index + 1)...] + [stems[index]])
            forms.append(OtherForm(name: turned, fit: Self.withoutOtherWordsFit))
        }

        let withoutTown = PlaceName(stems: stems.filter { !isTown($0) })
        if withoutTown != self, withoutTown.namesKind {
            forms.append(OtherForm(name: withoutTown, fit: Self.withoutTownFit))
        }

        // "Ada Byron Secondary School" has two words of its own, and two for its kind.
        let ownCount = stems.count - stems.reversed().prefix(while: Vocabulary.placeKinds.contains).count
        guard ownCount > 0, ownCount < stems.count else { return forms }
        let own = stems[..<ownCount]
        let kind = stems[ownCount...]

        let kindForms = Set((1...kind.count).flatMap { [kind.prefix($0), kind.suffix($0)] })
        let ownForms = Set([own, own.prefix(1), own.suffix(1), own.suffix(2)])
        for ownForm in ownForms {
            let fit = ownForm == own ? Self.withoutLastWordsFit : Self.withoutOtherWordsFit
            forms += kindForms.map { OtherForm(name: PlaceName(stems: ownForm + $0), fit: fit) }
        }
        if !own.allSatisfy(isTown) {
            forms.append(OtherForm(name: PlaceName(stems: own), fit: Self.withoutOtherWordsFit))
        }
        return forms.filter { $0.name != self && !$0.name.isGeneric }
    }
}
