/// One sentence of a post, or its title.
struct Sentence {
    /// A longer run of words is a list. It is cut into parts of this length, which bounds the work on each.
    private static let mostWords = 150

    /// The paragraph that it is in. The words' ranges are in this.
    let paragraph: String
    let words: ArraySlice<Word>
    /// From its first character to the start of the next sentence.
    let range: Range<String.Index>
    let beginsParagraph: Bool

    /// The sentences of a text that has one paragraph on each line.
    static func split(_ text: String) -> [Sentence] {
        let lines = text.utf8.split(separator: UInt8(ascii: "\n"))
        return lines.flatMap { split(paragraph: String(decoding: $0, as: UTF8.self)) }
    }

    private static func split(paragraph: String) -> [Sentence] {
        let words = Word.split(paragraph)
        var starts: [Int] = []
        for index in words.indices {
            let isTooLong = index - (starts.last ?? 0) >= mostWords
            if isTooLong || beginsSentence(at: index, of: words) { starts.append(index) }
        }
        return zip(starts, starts.dropFirst() + [words.endIndex]).map { start, end in
            let from = start == 0 ? paragraph.startIndex : words[start].range.lowerBound
            let to = end == words.endIndex ? paragraph.endIndex : words[end].range.lowerBound
            return Sentence(
                paragraph: paragraph, words: words[start..<end], range: from..<to, beginsParagraph: start == 0)
        }
    }

    private static func beginsSentence(at index: Int, of words: [Word]) -> Bool {
        let word = words[index]
        if word.gap == .end { return true }
        guard word.gap == .fullStop, word.isCapitalized else { return false }

        // After an abbreviation, an initial or an ordinal, only a word such as "The" shows that the sentence ended too.
        let previous = words[index - 1]
        let isInitial = previous.text.utf8.count <= 2 && (previous.isInCapitals || previous.text.utf8.count == 1)
        let isAbbreviated = (isInitial && !previous.startsWithDigit) || Vocabulary.isAbbreviation(previous.text)
        let isOrdinal =
            previous.startsWithDigit && index >= 2 && Vocabulary.wordsBeforeOrdinals.contains(words[index - 2].text)
        return !(isAbbreviated || isOrdinal) || Vocabulary.commonWords.contains(word.text)
    }

    /// Whether a colon comes straight after a word.
    func hasColon(after word: Word) -> Bool {
        paragraph.unicodeScalars[word.range.upperBound...].first == ":"
    }

    /// Whether it is set as headlines often are, so that a capital letter is no sign of a name.
    var capitalizesEveryWord: Bool {
        let longWords = words.filter { $0.text.utf8.count > 3 && !$0.startsWithDigit }
        return longWords.count > 3 && longWords.allSatisfy(\.isCapitalized)
    }

    /// The words of the clause that come before an index, at most so many.
    func clause(before index: Int, atMost count: Int) -> ArraySlice<Word> {
        let earlier = words[..<index].suffix(count)
        if words[index].gap >= .pause { return earlier.suffix(0) }
        return earlier[(earlier.lastIndex { $0.gap >= .pause } ?? earlier.startIndex)...]
    }

    /// The words of the clause from an index onwards, at most so many.
    func clause(from index: Int, atMost count: Int) -> ArraySlice<Word> {
        words[index...].prefix(count).prefix { $0.gap < .pause }
    }
}
