import Foundation

/// Makes a blurb in plain text from an article's HTML, taking out WordPress's shortcodes, such as
/// `[gallery ids="1,2"]`.
///
/// Any plug-in can define a shortcode, so there is no full list. They are told from a writer's own brackets, such as
/// `[sic]`, by their form.
enum Shortcodes {
    /// A piece of a text that has been split at each "[". It has the contents of one bracket, and then the ordinary
    /// text up to the next "[".
    private struct Bracket {
        /// The text between the brackets, such as `gallery ids="1,2"` or `/caption`.
        let inside: Substring
        /// The text after the closing bracket.
        let following: Substring
        /// Whether the bracket starts with a slash, as the end of a shortcode does.
        let isEnd: Bool
        /// The first word inside the brackets.
        let name: Substring

        init(_ piece: Substring) {
            inside = piece.prefix { $0 != "]" }
            following = piece[inside.endIndex...].dropFirst()
            isEnd = inside.hasPrefix("/")
            name = inside.dropFirst(isEnd ? 1 : 0).prefix { character in
                character.isASCII && (character.isLetter || character.isNumber || "_-".contains(character))
            }
        }
    }

    /// The shortcodes whose content, up to their end, is not part of the story's text.
    private static let namesWithSkippedContent: Set<Substring> = [
        "caption", "embed", "video", "audio", "youtube", "vimeo", "code", "vc_raw_html", "vc_raw_js", "et_pb_code",
        "tweet",
    ]
    /// The shortcodes that may be a single word, as in `[gallery]`.
    private static let namesThatStandAlone: Set<Substring> = [
        "gallery", "playlist", "toc", "ad", "divider", "more", "slideshow", "newsletter",
    ]
    /// The shortcodes that take a bare id, as in `[tweet 123]`.
    private static let namesWithBareID: Set<Substring> = ["tweet", "wpvideo", "videopress", "youtube", "vimeo", "gist"]
    /// A blurb is made from this many characters, which leaves room for the white space that is then taken out.
    private static let longestBlurbSource = 2000
    /// To tell whether a bracket is in the middle of a sentence, this many characters before it are searched for one
    /// that is not a space.
    private static let lookBehindLength = 20

    /// Whether a spreadsheet's cell has shortcodes in it. The sign is a closing tag such as "[/caption]", which no
    /// writer would type.
    static func areIn(_ cell: String) -> Bool {
        // The search for one byte is much the quicker, and rules out most cells.
        cell.utf8.contains(UInt8(ascii: "[")) && cell.contains("[/")
    }

    /// The start of a post as plain text for a notification. Empty if the post has no words.
    static func blurb(fromHTML html: String) -> String {
        var text = removingShortcodes(from: HTML.visibleText(of: html)).drop(while: \.isWhitespace)
        // WordPress shows a bare address as the video or post that it leads to, so an address at the start is dropped
        // as not being part of the text.
        while text.hasPrefix("http://") || text.hasPrefix("https://") {
            text = text.drop { !$0.isWhitespace }.drop(while: \.isWhitespace)
        }
        // An excerpt that WordPress cut off among its shortcodes has only its "[…]" left.
        guard text.contains(where: { $0.isLetter || $0.isNumber }) else { return "" }
        return String(text.prefix(longestBlurbSource)).oneLine(limit: TextLimit.titleOrBlurb)
    }

    /// An article's text without its shortcodes, and with each caption on a line of its own.
    static func articleText(from text: String) -> String {
        guard text.utf8.contains(UInt8(ascii: "[")) else { return text }
        return removingShortcodes(from: text, keepingCaptions: true)
    }

    private static func removingShortcodes(from text: String, keepingCaptions: Bool = false) -> String {
        let pieces = text.split(separator: "[", omittingEmptySubsequences: false)
        let namesWithEnd = Set(pieces.dropFirst().filter { $0.hasPrefix("/") }.map { Bracket($0).name })
        var result = String(pieces[0])
        // The name of the shortcode whose content is being skipped, if there is one.
        var skippedName: Substring?
        for piece in pieces.dropFirst() {
            let bracket = Bracket(piece)
            let hasEnd = namesWithEnd.contains(bracket.name)
            guard isShortcode(bracket, hasEnd: hasEnd, after: result) else {
                if skippedName == nil { result += "[" + piece }
                continue
            }
            if keepingCaptions, bracket.name == "caption", skippedName == nil {
                result += "\n" + bracket.following
                continue
            }
            if bracket.isEnd {
                if skippedName == bracket.name { skippedName = nil }
            } else if skippedName == nil, hasEnd, namesWithSkippedContent.contains(bracket.name) {
                skippedName = bracket.name
            }
            guard skippedName == nil else { continue }
            // A shortcode can end inside a word, as in "[dropcap]P[/dropcap]ier".
            let endsInsideWord = bracket.isEnd && bracket.following.first?.isLowercase == true
            if !endsInsideWord { result += " " }
            result += bracket.following
        }
        return result
    }

    /// Whether a bracket is a shortcode, and not the writer's own. `hasEnd` says whether the post has an end bracket of
    /// the same name, such as `[/caption]`, and `precedingText` is the text that has been kept so far.
    private static func isShortcode(_ bracket: Bracket, hasEnd: Bool, after precedingText: String) -> Bool {
        guard let initial = bracket.name.first, initial.isLetter else { return false }
        if hasEnd || bracket.name.contains("_") || bracket.inside.contains("=") { return true }
        if namesThatStandAlone.contains(bracket.inside) || namesWithBareID.contains(bracket.name) { return true }
        // An embed, as in "[instagram https://…]".
        if initial.isLowercase, bracket.inside.contains("://") { return true }

        // A bracket that holds only a hyphenated word may be a shortcode, such as "[leaflet-map]". But in the middle of
        // a sentence it is likelier the writer's own insertion, such as "[then-mayor]".
        guard bracket.name == bracket.inside, bracket.name.contains("-") else { return false }
        guard let previous = precedingText.suffix(lookBehindLength).last(where: { $0 != " " }) else { return true }
        let isInSentence = previous.isLetter || previous == ","
        return !isInSentence
    }
}
