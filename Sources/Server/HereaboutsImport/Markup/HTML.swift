import CLibXML
import Foundation
import HereaboutsText

/// Turns the HTML in feeds, maps and spreadsheets into the plain text that an alert can show. libxml2 parses it.
enum HTML {
    /// The elements that may stand inside a word. Any other element separates the text on either side of it.
    private static let inlineElements: Set = [
        "a", "b", "i", "u", "em", "strong", "span", "sup", "sub", "abbr", "code", "font", "small", "mark", "cite",
    ]
    /// The elements whose content is not part of the article's text.
    private static let skippedElements: Set = [
        "script", "style", "figcaption", "head", "noscript", "iframe", "template",
    ]
    /// Further elements that stand inside a paragraph, and so must not end one in an article's whole text.
    private static let phraseElements: Set = ["time", "q", "s", "del", "ins", "strike", "big", "bdi", "wbr", "img"]
    /// Inside these, a line break in the markup is only a space. Elsewhere it is kept, because WordPress stores an
    /// article with line breaks in place of `<p>` and `<br>`.
    private static let paragraphElements: Set = ["p", "li", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6"]
    /// The tags that show a text to be HTML. "!--" starts a comment.
    private static let telltaleTags: Set = [
        "p", "br", "div", "span", "b", "i", "em", "strong", "ul", "li", "h1", "h2", "h3", "h4", "table", "font",
        "sub", "sup", "cite", "u", "code", "abbr", "small", "mark", "!--",
    ]
    /// Nothing after this many bytes is parsed. What is wanted of an article comes from its start.
    private static let longestParsedBytes = 200_000
    /// These tell libxml2 to read broken markup as well as possible, to fetch nothing, and to ignore any encoding that
    /// the markup declares.
    private static let parserOptions =
        HTML_PARSE_RECOVER.rawValue | HTML_PARSE_NONET.rawValue | HTML_PARSE_IGNORE_ENC.rawValue

    /// The visible text on one line, cut to the length of a title or a blurb.
    static func shortText(of html: String) -> String {
        visibleText(of: html).oneLine(limit: TextLimit.titleOrBlurb)
    }

    /// The text without tags, comments, scripts or hidden elements.
    static func visibleText(of html: String) -> String {
        text(of: html) { appendText(ofSiblingsFrom: $0, to: &$1) }
    }

    /// The visible text with its captions, and with a line break only where a paragraph or a line ends.
    static func articleText(of html: String) -> String {
        text(of: html) { appendArticleText(ofSiblingsFrom: $0, isInParagraph: false, to: &$1) }
    }

    /// Parses the markup, and has `append` gather the text of its nodes.
    private static func text(of html: String, append: (xmlNodePtr?, inout String) -> Void) -> String {
        let opening = String(decoding: html.utf8.prefix(longestParsedBytes), as: UTF8.self)
        // Text with no tags needs no parser, only its entities (such as `&amp;`) replaced by their characters.
        guard opening.utf8.contains(UInt8(ascii: "<")) else { return decodingEntities(opening) }

        // This initializes libxml2, and keeps it from printing errors that could quote a user's file.
        LibXML.prepare()
        // The HTML is usually a fragment, so it is given to the parser as the body of a page.
        let page = "<body>" + opening
        guard let document = htmlReadMemory(page, Int32(page.utf8.count), nil, "UTF-8", Int32(parserOptions)) else {
            return ""
        }
        defer { xmlFreeDoc(document) }
        var text = ""
        append(document.pointee.children, &text)
        return text
    }

    /// Whether a text that may be plain, such as a spreadsheet's cell, is HTML. Angle brackets alone do not show that,
    /// since they may be meant to be read, as in "Under <5 and >2" or a title about "<script>". So only one of the
    /// `telltaleTags` counts, or an `<a>` tag that holds a web address.
    static func isMarkup(_ text: String) -> Bool {
        guard text.utf8.contains(UInt8(ascii: "<")) else { return false }
        let piecesAfterBrackets = text.split(separator: "<", omittingEmptySubsequences: false).dropFirst()
        return piecesAfterBrackets.contains { piece in
            guard let tagEnd = piece.firstIndex(of: ">") else { return false }
            let name = piece.prefix { !" />".contains($0) }.lowercased()
            let isLink = name == "a" && piece[..<tagEnd].contains("http")
            return telltaleTags.contains(name) || isLink
        }
    }

    /// Appends the text of a node and of its later siblings. libxml2 nests no deeper than 256, which bounds the
    /// recursion.
    private static func appendText(ofSiblingsFrom first: xmlNodePtr?, to text: inout String) {
        var next = first
        while let node = next?.pointee {
            next = node.next
            if node.type == XML_TEXT_NODE, let content = node.content {
                text += String(cString: content)
            }
            guard node.type == XML_ELEMENT_NODE, let name = LibXML.string(node.name) else { continue }
            let separator = inlineElements.contains(name) ? "" : "\n"
            text += separator
            if !skippedElements.contains(name), !isHiddenByAttribute(node) {
                appendText(ofSiblingsFrom: node.children, to: &text)
            }
            text += separator
        }
    }

    private static func appendArticleText(ofSiblingsFrom first: xmlNodePtr?, isInParagraph: Bool, to text: inout String)
    {
        for node in sequence(state: first, next: takeNode) {
            if node.type == XML_TEXT_NODE, let content = node.content {
                let bytes = String(cString: content).utf8
                // The control characters, line breaks among them, are those that come before the space.
                let kept = isInParagraph ? bytes.map { max($0, UInt8(ascii: " ")) } : Array(bytes)
                text += String(decoding: kept, as: UTF8.self)
            }
            guard node.type == XML_ELEMENT_NODE, let name = LibXML.string(node.name) else { continue }
            let separator = inlineElements.contains(name) || phraseElements.contains(name) ? "" : "\n"
            let isSkipped = skippedElements.contains(name) && name != "figcaption"
            text += separator
            if !isSkipped, !isHiddenByAttribute(node) {
                let holdsParagraph = isInParagraph || paragraphElements.contains(name)
                appendArticleText(ofSiblingsFrom: node.children, isInParagraph: holdsParagraph, to: &text)
            }
            text += separator
        }
    }

    /// Returns the node, and moves on to its next sibling.
    private static func takeNode(_ pointer: inout xmlNodePtr?) -> xmlNode? {
        let node = pointer?.pointee
        pointer = node?.next
        return node
    }

    /// Whether an element has `hidden` or `style="display: none"`.
    private static func isHiddenByAttribute(_ element: xmlNode) -> Bool {
        var next = element.properties
        while let attribute = next?.pointee {
            next = attribute.next
            let name = LibXML.string(attribute.name)
            if name == "hidden" { return true }
            guard name == "style", let style = LibXML.string(attribute.children?.pointee.content) else { continue }
            // `fieldName` keeps only letters and digits, so the spacing does not matter.
            if style.lowercasedAlphanumerics.contains("displaynone") { return true }
        }
        return false
    }
}
