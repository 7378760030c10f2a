import Foundation
import HereaboutsText

extension XML {
    /// An element with all that is inside it. ``XMLPass`` builds it, and the readers of XML formats query it.
    ///
    /// Names of elements and attributes are in lower case, since files often get the case wrong.
    final class Element {
        struct Attribute {
            /// The name without any prefix.
            let name: String
            let value: String
        }

        /// The name with any prefix, such as "georss:point".
        let qualifiedName: String
        /// The name without any prefix, such as "point".
        let name: String
        /// The element's line in the file.
        let line: Int
        var attributes: [Attribute] = []
        var children: [Element] = []
        /// The element's own text in UTF-8, without that of its children.
        var textBytes: [UInt8] = []
        /// How many bytes of its parent's own text come before this element.
        var offsetInParentText = 0
        /// The address that relative links in the element start from. Nil unless an `xml:base` gives one.
        var baseURL: URL?

        init(_ writtenName: String, line: Int) {
            qualifiedName = writtenName.lowercased()
            name = Self.withoutPrefix(qualifiedName)
            self.line = line
        }

        /// The element's own text, with any white space round it.
        var rawText: String { String(decoding: textBytes, as: UTF8.self) }

        /// The element's own text, trimmed. Nil if it is blank.
        var text: String? {
            let trimmed = rawText.trimmed
            return trimmed.isEmpty ? nil : trimmed
        }

        /// The text of the element and of all those inside it, in order, with a space in place of each tag.
        var allText: String {
            var pieces: [String] = []
            var start = 0
            for child in children {
                pieces.append(String(decoding: textBytes[start..<child.offsetInParentText], as: UTF8.self))
                pieces.append(child.allText)
                start = child.offsetInParentText
            }
            pieces.append(String(decoding: textBytes[start...], as: UTF8.self))
            return pieces.joined(separator: " ")
        }

        /// The element's content as HTML, whether it holds that as text or, as Atom allows, as elements.
        var innerHTML: String {
            children.isEmpty ? rawText : contentAsMarkup
        }

        private var contentAsMarkup: String {
            func escaped(_ bytes: ArraySlice<UInt8>) -> String {
                String(decoding: bytes, as: UTF8.self).replacing("&", with: "&amp;").replacing("<", with: "&lt;")
            }
            var markup = ""
            var start = 0
            for child in children {
                markup += escaped(textBytes[start..<child.offsetInParentText])
                markup += "<\(child.name)>\(child.contentAsMarkup)</\(child.name)>"
                start = child.offsetInParentText
            }
            return markup + escaped(textBytes[start...])
        }

        /// The first child with exactly this name, or else the first that has it after a prefix. So "link"
        /// finds `<link>` even if `<atom:link>` comes before it.
        subscript(name: String) -> Element? {
            children.first { $0.qualifiedName == name } ?? children.first { $0.name == name }
        }

        func attribute(_ name: String) -> String? {
            attributes.first { $0.name == name }?.value
        }

        /// Whether a boolean attribute is there and true.
        func isSet(_ attributeName: String) -> Bool {
            let value = attribute(attributeName)
            return value == "1" || value == "true"
        }

        /// The children that are called `name`, which may be given with or without its prefix.
        func children(named name: String) -> [Element] {
            children.filter { $0.name == name || $0.qualifiedName == name }
        }

        /// The elements at any depth that are called `name`, except those inside another of that name. `name` must be
        /// given without a prefix.
        func descendants(named name: String) -> [Element] {
            children.flatMap { $0.name == name ? [$0] : $0.descendants(named: name) }
        }

        /// "point" for "georss:point".
        static func withoutPrefix(_ name: String) -> String {
            guard let colon = name.utf8.lastIndex(of: UInt8(ascii: ":")) else { return name }
            return String(name[name.utf8.index(after: colon)...])
        }
    }
}
