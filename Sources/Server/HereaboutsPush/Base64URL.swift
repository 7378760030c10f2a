import Foundation

/// The form of Base64 in which the parts of a JSON Web Token are written: `-` for `+`, `_` for `/`, and no padding.
enum Base64URL {
    /// Standard Base64 is padded with `=` to a multiple of this many characters.
    private static let groupLength = 4

    static func encode(_ bytes: [UInt8]) -> String {
        let standard = Data(bytes).base64EncodedString()
        return standard.replacing("+", with: "-").replacing("/", with: "_").replacing("=", with: "")
    }

    /// Empty if the text is malformed.
    static func decode(_ text: String) -> [UInt8] {
        var standard = text.replacing("-", with: "+").replacing("_", with: "/")
        let paddingLength = (groupLength - text.count % groupLength) % groupLength
        standard += String(repeating: "=", count: paddingLength)
        return Array(Data(base64Encoded: standard) ?? Data())
    }
}
