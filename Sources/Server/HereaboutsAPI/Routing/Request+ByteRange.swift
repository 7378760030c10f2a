import HereaboutsHTTP

extension Request {
    /// The part of a file that the Range header asks for, by section 14 of RFC 9110.
    ///
    /// Nil means that the whole file is to be sent. That is so if there is no such header, if it is malformed, if it
    /// lists several ranges, or if If-Range names another version than `tag`. Throws if the range is past the end.
    func byteRange(ofFileWithBytes byteCount: Int, tag: String) throws(HTTPError) -> Range<Int>? {
        guard let text = header("range"), header("if-range") ?? tag == tag,
            let match = text.lowercased().wholeMatch(of: /bytes=(?<first>[0-9]*)-(?<last>[0-9]*)/)
        else { return nil }

        let start: Int
        var end = byteCount
        switch (Self.offset(match.first), Self.offset(match.last)) {
        case (let first?, nil):
            start = first
        case (let first?, let last?) where first <= last:
            start = first
            end = min(last, byteCount - 1) + 1
        case (nil, let suffixLength?):
            // "bytes=-500" asks for the last 500 bytes.
            start = max(byteCount - suffixLength, 0)
        default:
            return nil
        }

        guard start < end else {
            throw HTTPError(
                416, "range_not_satisfiable", "the file has \(byteCount) bytes",
                headers: [("Content-Range", "bytes */\(byteCount)")])
        }
        return start..<end
    }

    /// Nil if there are no digits. A number that overflows is past the end of any file.
    private static func offset(_ digits: Substring) -> Int? {
        digits.isEmpty ? nil : Int(digits) ?? .max
    }
}
