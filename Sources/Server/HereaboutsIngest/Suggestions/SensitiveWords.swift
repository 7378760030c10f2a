import HereaboutsText

/// Words that show a story to be about crime, death, children, illness or people in hiding. An archive often has no
/// categories to say so.
///
/// The lists err towards caution, since a false alarm only costs an editor one key. They have no case or accents.
enum SensitiveWords {
    /// Each counts only as a whole word.
    private static let wholeWords = Set(split(englishWords + " " + germanWords))
    /// Each counts at the start of a word, so that "arrest" finds "arrested".
    private static let stemsByFirstByte = Dictionary(grouping: split(englishStems + " " + germanStems)) {
        $0.utf8.first
    }
    /// Each counts anywhere in a word, since German joins words, as in "Wohnungseinbruch".
    private static let partsOfWords = split(germanParts)

    private static let englishWords = """
        baby babies body boy boys cop cops court dead deadly die died dies drug drugs dui fire gang gangs girl girls gun
        guns hiv ice jail jailed kid kids minor minors missing raid raided rape raped rapes rapist rehab robbed sex shot
        shots slain stab stole stolen teen teens victim victims youth
        """
    private static let englishStems = """
        abduct abus accus addict alleg arraign arrest arson assault asylum attack blaze burglar carjack charged child
        convict coroner crash crime crimin custody daycare death deceased defendant deport deputies detain detective
        domestic drown evict fatal felon firefight foster fraud fugitive funeral gunfire gunm gunpoint gunshot harass
        homeless homicid hospice hospitaliz hostage immigra indict infant injur inmate juvenile kidnap kill manslaughter
        mental misdemeanor molest murder narcotic obituar offender overdos parole police prison prosecut psychiatr refuge
        robber sentenced sexual shelter sheriff shoot stabb stalk suicid surviv suspect teenage theft thief thieves
        threat toddler trafficking trooper undocumented violen warrant weapon witness wound
        """
    private static let germanWords = "brand feuer haft jungen raub starb tod todes tot tote toten toter"
    private static let germanStems = """
        angeklagt angriff anklage asyl beraubt bestohlen droge ermitt erschoss erstoch festgenommen festnahme gefangnis
        gefluchtet gestohlen gestorben getotet jugendlich kita leiche madchen messer minderjahrig obdachlos psych razzia
        saugling schuler schuss sexuell staatsanwalt straftat suizid tater tatort todlich verhaft vermisst verstorben
        verurteil zeuge
        """
    private static let germanParts = """
        diebstahl einbrech einbruch feuerwehr fluchtling frauenhaus gewalt kind kriminal missbrauch mord opfer polizei
        polizist uberfall unfall unterkunft verdacht verletz
        """
    /// English words that have one of the German parts in them.
    private static let harmlessWords: Set<String> = [
        "kind", "kinds", "kindly", "kindness", "kindle", "kindred", "mankind", "rekindle", "rekindled",
    ]

    /// The first sensitive word of a text. Nil if it has none.
    static func first(in text: String) -> String? {
        var seen: Set<Substring> = []
        let words = text.foldedForSearch.split { !$0.isLetter }
        return words.first { seen.insert($0).inserted && isSensitive(String($0)) }.map(String.init)
    }

    private static func isSensitive(_ word: String) -> Bool {
        if wholeWords.contains(word) { return true }
        if harmlessWords.contains(word) { return false }
        let stems = stemsByFirstByte[word.utf8.first] ?? []
        if stems.contains(where: { word.utf8.starts(with: $0.utf8) }) { return true }
        return partsOfWords.contains { $0.utf8.count <= word.utf8.count && word.utf8.contains($0.utf8) }
    }

    private static func split(_ list: String) -> [String] {
        list.split(whereSeparator: \.isWhitespace).map(String.init)
    }
}
