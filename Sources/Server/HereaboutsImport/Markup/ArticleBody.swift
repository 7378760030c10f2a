import HereaboutsText

/// The whole text of an article, as its source gave it. It is made plain only when that is asked for, since most
/// imports never need it. It is a class so that a row with no article spends only a pointer on it.
final class ArticleBody: Sendable {
    /// Only this many bytes of an article's markup are kept.
    private static let longestSourceBytes = 200_000
    /// The plain text is cut to this many bytes, which is about 8,000 words.
    static let longestTextBytes = 50_000

    private let source: String
    private let isHTML: Bool
    /// Whether it was given as a blurb or a description, and so may be only a small part of the article.
    let isSummary: Bool

    /// Nil if there is no text.
    convenience init?(html: String?, isSummary: Bool = false) {
        self.init(html, isHTML: true, isSummary: isSummary)
    }

    /// For a text that is meant to be plain, but may have HTML in it all the same. Nil if there is no text.
    convenience init?(text: String?, isSummary: Bool = false) {
        self.init(text, isHTML: false, isSummary: isSummary)
    }

    private init?(_ source: String?, isHTML: Bool, isSummary: Bool) {
        guard let source, source.contains(where: { !$0.isWhitespace }) else { return nil }
        self.source = source.prefix(utf8Bytes: Self.longestSourceBytes)
        self.isHTML = isHTML
        self.isSummary = isSummary
    }

    /// The text with one paragraph on each line. A heading, a caption or an item of a list counts as a paragraph.
    var plainText: String {
        let visible = isHTML || HTML.isMarkup(source) ? HTML.articleText(of: source) : HTML.decodingEntities(source)
        let lines = Shortcodes.articleText(from: visible).utf8.split(whereSeparator: Self.endsLine)
        let paragraphs = lines.map(Self.singleSpaced).filter { !$0.isEmpty && !Self.isEmbed($0) }
        return paragraphs.joined(separator: "\n").prefix(utf8Bytes: Self.longestTextBytes)
    }

    private static func endsLine(_ byte: UInt8) -> Bool {
        byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r")
    }

    /// The line with one space in place of each run of spaces and control characters. This works on bytes, since an
    /// archive has millions of words.
    private static func singleSpaced(_ line: Substring.UTF8View) -> String {
        let space = UInt8(ascii: " ")
        var bytes: [UInt8] = []
        bytes.reserveCapacity(line.count)
        var previous = space
        for byte in line {
            let kept = max(byte, space)
            if kept != space || previous != space { bytes.append(kept) }
            previous = kept
        }
        return String(decoding: bytes, as: UTF8.self).trimmed
    }

    /// WordPress shows a web address on a line of its own as the video or post that it leads to.
    private static func isEmbed(_ line: String) -> Bool {
        (line.hasPrefix("http://") || line.hasPrefix("https://")) && !line.utf8.contains(UInt8(ascii: " "))
    }
}

extension String {
    /// As much of the start of the text as fits in `limit` bytes, with no Unicode scalar cut in two.
    fileprivate func prefix(utf8Bytes limit: Int) -> String {
        guard utf8.count > limit else { return self }
        var end = utf8.index(startIndex, offsetBy: limit)
        while UTF8.isContinuation(utf8[end]) {
            end = utf8.index(before: end)
        }
        return String(decoding: utf8[..<end], as: UTF8.self)
    }
}
