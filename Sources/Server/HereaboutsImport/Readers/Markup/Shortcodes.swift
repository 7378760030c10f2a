import Foundation

/// Takes WordPress's shortcodes, such as `[gallery ids="1,2"]`, out of a post's text. An aside such as `[sic]` stays.
enum Shortcodes {
    /// What is between these and their ends is no part of the story's text.
    private static let withContent: Set<Substring> = [
        "caption", "embed", "video", "audio", "youtube", "vimeo", "code", "vc_raw_html", "vc_raw_js", "et_pb_code",
        "tweet",
    ]
    private static let bare: Set<Substring> = [
        "gallery", "playlist", "toc", "ad", "divider", "more", "slideshow", "newsletter",
    ]
    /// These are followed by an id with no name, as in `[tweet 123]`.
    private static let withID: Set<Substring> = ["tweet", "wpvideo", "videopress", "youtube", "vimeo", "gist"]

    /// Whether a spreadsheet's cell has the end of a shortcode, which no writer would type.
    static func areIn(_ cell: String) -> Bool { cell.utf8.contains(UInt8(ascii: "[")) && cell.contains("[/") }

    /// The start of a post as an alert's text.
    static func blurb(fromHTML html: String) -> String {
        var text = removing(from: HTML.allText(of: html)).drop(while: \.isWhitespace)
        // WordPress shows an address by itself as the video or the post that it leads to.
        while text.hasPrefix("http://") || text.hasPrefix("https://") {
            text = text.drop { !$0.isWhitespace }.drop(while: \.isWhitespace)
        }
        // An excerpt that was cut inside its shortcodes has only its "[…]" left.
        guard text.contains(where: { $0.isLetter || $0.isNumber }) else { return "" }
        return HTML.shortened(String(text.prefix(2000)), to: 300)
    }

    private static func removing(from text: String) -> String {
        let pieces = text.split(separator: "[", omittingEmptySubsequences: false)
        let closed = Set(pieces.dropFirst().filter { $0.hasPrefix("/") }.map { name(of: $0.dropFirst()) })
        var result = String(pieces[0])
        var hiddenUntil: Substring?
        for piece in pieces.dropFirst() {
            let inside = piece.prefix { $0 != "]" }
            let isEnd = inside.hasPrefix("/")
            let name = name(of: inside.dropFirst(isEnd ? 1 : 0))
            guard isShortcode(inside, named: name, hasEnd: closed.contains(name), after: result) else {
                if hiddenUntil == nil { result += "[" + piece }
                continue
            }
            if hiddenUntil == name, isEnd {
                hiddenUntil = nil
            } else if hiddenUntil == nil, !isEnd, withContent.contains(name), closed.contains(name) {
                hiddenUntil = name
            }
            let following = piece[inside.endIndex...].dropFirst()
            // A drop cap ends in the middle of a word.
            let gap = isEnd && following.first?.isLowercase == true ? "" : " "
            if hiddenUntil == nil { result += gap + following }
        }
        return result
    }

    private static func name(of inside: Substring) -> Substring {
        inside.prefix { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_" || $0 == "-") }
    }

    private static func isShortcode(_ inside: Substring, named name: Substring, hasEnd: Bool, after text: String)
        -> Bool
    {
        guard name.first?.isLetter == true else { return false }
        let isKnown =
            bare.contains(inside) || withID.contains(name) || name.first?.isLowercase == true && inside.contains("://")
        // In the middle of a sentence, a hyphenated word is likelier an editor's aside.
        let isInSentence = text.suffix(20).last { $0 != " " }.map { $0.isLetter || $0 == "," } ?? false
        let isHyphenated = name == inside && name.contains("-") && !isInSentence
        return hasEnd || isKnown || isHyphenated || name.contains("_") || inside.contains("=")
    }
}
