import Foundation

/// A story's id as one segment of an address, which is also the name of a folder on a plain file host.
///
/// An id may be a whole URL. Proxies and file hosts undo percent signs, so "%2F" would turn into a slash. A byte that
/// is not plainly safe is therefore written with a tilde: "a/b" is "a~2Fb". `story-path.js` does the same.
enum StoryPath {
    private static let tilde = UInt8(ascii: "~")

    static func segment(of id: String) -> String {
        var segment = ""
        for (index, byte) in id.utf8.enumerated() {
            // A leading dot would make a hidden folder, or mean the folder above.
            if isSafe(byte) || (byte == UInt8(ascii: ".") && index > 0) {
                segment.unicodeScalars.append(Unicode.Scalar(byte))
            } else {
                segment += (byte < 0x10 ? "~0" : "~") + String(byte, radix: 16, uppercase: true)
            }
        }
        return segment
    }

    /// The ids that a segment may stand for. The last is the segment itself, since a link may simply have the id.
    static func ids(in segment: String) -> [String] {
        guard segment.utf8.contains(tilde) else { return [segment] }
        let decoded = segment.replacing("%", with: "%25").replacing("~", with: "%").removingPercentEncoding
        return [decoded, segment].compactMap(\.self)
    }

    private static func isSafe(_ byte: UInt8) -> Bool {
        switch Unicode.Scalar(byte) {
        case "a"..."z", "A"..."Z", "0"..."9", "-", "_": true
        default: false
        }
    }
}
