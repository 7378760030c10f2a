import Foundation

extension String {
    /// The characters that RFC 3986 lets stand for themselves anywhere in a URL.
    private static let unreservedCharacters = CharacterSet(
        charactersIn: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~")

    /// The text as one part of a URL's path, or one value of its query.
    ///
    /// Foundation fails to encode only text that is not valid Unicode, which gives an empty string here.
    package var percentEncoded: String { addingPercentEncoding(withAllowedCharacters: Self.unreservedCharacters) ?? "" }
}
