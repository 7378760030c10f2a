/// Some words of a sentence that name a place on the map.
struct Mention {
    /// How a place is named, which says how likely the words are to be a place at all, and one that matters.
    enum Form {
        /// An address, a block or a corner.
        case spot
        /// A name that says what it is of, such as "Clark Park", or one that an editor has placed.
        case clearName
        /// A name that could also be a person's or an ordinary phrase.
        case doubtfulName
        case street
    }

    /// The indices of the words in their sentence.
    let range: Range<Int>
    let form: Form
    /// The rival readings, the best first. There is at least one.
    let findings: [Finding]

    /// How well the words fit the best reading, which is about the chance that they name a place at all.
    let fit: Double

    /// Nil if there is no reading.
    init?(_ range: Range<Int>, _ form: Form, readings: [Finding]) {
        findings = readings.weighed
        guard !findings.isEmpty else { return nil }
        fit = readings.bestFit
        self.range = range
        self.form = form
    }

    var best: Finding { findings[0] }
}
