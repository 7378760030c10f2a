import Foundation

extension URL {
    /// Reads an `http` or `https` address that has a host, such as the link or the image of a story.
    ///
    /// Returns nil for any other text. A link ends up in a browser, where a scheme such as `javascript` would be
    /// unsafe.
    package init?(webAddress text: String) {
        guard let url = Self.parseEscapingIfNeeded(text), url.host != nil else { return nil }
        let scheme = url.scheme?.lowercased()
        guard scheme == "http" || scheme == "https" else { return nil }
        self = url
    }

    /// Foundation escapes a space or an accent by itself from iOS 17 on. Older systems refuse the address instead.
    private static func parseEscapingIfNeeded(_ text: String) -> URL? {
        if let url = URL(string: text) { return url }
        // A newer system has already tried escaping, so the text is not an address.
        if #available(iOS 17, macOS 14, *) { return nil }
        // "%" and "#" stay as they are, so that existing escapes and the fragment survive.
        let charactersToKeep = CharacterSet.urlFragmentAllowed.union(CharacterSet(charactersIn: "%#"))
        guard let escaped = text.addingPercentEncoding(withAllowedCharacters: charactersToKeep) else { return nil }
        return URL(string: escaped)
    }
}
