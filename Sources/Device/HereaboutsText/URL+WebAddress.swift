import Foundation

extension URL {
    /// Nil for any other scheme, since a link ends up in a browser.
    package init?(webAddress text: String) {
        var url = URL(string: text)
        // Older systems refuse a space or an accent instead of escaping it.
        if #unavailable(iOS 17, macOS 14), url == nil {
            let allowed = CharacterSet.urlFragmentAllowed.union(CharacterSet(charactersIn: "%#"))
            url = text.addingPercentEncoding(withAllowedCharacters: allowed).flatMap { URL(string: $0) }
        }
        guard let url, url.host != nil, ["http", "https"].contains(url.scheme?.lowercased()) else {
            return nil
        }
        self = url
    }
}
