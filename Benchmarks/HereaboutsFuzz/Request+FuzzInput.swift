import Foundation
import HereaboutsHTTP
import HereaboutsText

extension Request {
    private static let newline = UInt8(ascii: "\n")
    private static let space = UInt8(ascii: " ")

    /// Reads a fuzzer's input as an HTTP request, for ``Sandbox``. The input is a line with a method and a target, a
    /// line for each header, an empty line and a body:
    ///
    ///     POST /v1/stories
    ///     Authorization: KEY
    ///
    ///     {"title": "A story"}
    ///
    /// - Parameters:
    ///   - data: The input.
    ///   - credentials: Real values for the placeholders, such as `KEY`, that a header may have as its value.
    init(fuzzInput data: Data, credentials: [String: String]) throws {
        let lines = data.split(separator: Self.newline, omittingEmptySubsequences: false)
        let firstLineWords = lines[0].split(separator: Self.space)
        let method = firstLineWords.first ?? Data()
        let target = firstLineWords.last ?? Data()

        let laterLines = lines.dropFirst()
        let headerLines = laterLines.prefix { !$0.isEmpty }
        let bodyLines = laterLines.dropFirst(headerLines.count + 1)

        try self.init(
            method: String(decoding: method, as: UTF8.self),
            target: Array(target),
            isHTTP11: false,
            headers: headerLines.map { Self.header(in: $0, credentials: credentials) },
            peer: "127.0.0.1")
        body = Array(bodyLines.joined(separator: [Self.newline]))
    }

    /// A name or a value that the line lacks is empty.
    private static func header(in line: Data, credentials: [String: String]) -> (name: String, value: String) {
        let parts = String(decoding: line, as: UTF8.self).split(separator: ":", maxSplits: 1)
        let name = parts.first?.trimmed ?? ""
        let value = parts.dropFirst().first?.trimmed ?? ""
        return (name: name, value: credentials[value] ?? value)
    }
}
