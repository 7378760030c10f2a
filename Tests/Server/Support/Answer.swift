import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// An HTTP response that a test has received from the server.
struct Answer {
    var status: Int
    /// The names are in lower case.
    var headers: [String: String]
    var body: Data
    /// The value of each Set-Cookie header. `headers` has only the last.
    var cookies: [String] = []

    var text: String { String(decoding: body, as: UTF8.self) }

    /// The body as JSON, or null if it is not JSON.
    var json: JSONValue { (try? JSONValue(parsing: text, file: "")) ?? .null }

    /// The status, and then the error's code and field where it has them, such as "400 invalid_field lat".
    var fault: String {
        let error = json["error"]
        let parts = [String(status), error?["code"]?.text, error?["field"]?.text]
        return parts.compactMap { $0 }.joined(separator: " ")
    }

    /// The body's list of `stories`, read as a phone reads it.
    var stories: [Story] {
        get throws { try JSONFields(json).mapObjects("stories") { _, fields throws(FieldError) in try Story(fields) } }
    }

    /// The `id` of each element of one of the body's lists, such as "stories" or "places".
    func ids(_ list: String) -> [String] { json.all(list + ".id") }
}

extension Answer {
    /// Parses a whole HTTP/1 response. Throws if it ends before its headers do.
    init(parsing response: Data) throws {
        guard let blankLine = response.range(of: Data("\r\n\r\n".utf8)) else { throw POSIXError(.ECONNRESET) }
        let head = String(decoding: response[..<blankLine.lowerBound], as: UTF8.self)
        let lines = head.components(separatedBy: "\r\n")

        // The first line is like "HTTP/1.1 200 OK".
        let statusCode = lines[0].split(separator: " ").dropFirst().first ?? ""
        status = Int(statusCode) ?? 0

        headers = [:]
        body = Data(response[blankLine.upperBound...])
        for line in lines.dropFirst() {
            guard let separator = line.range(of: ": ") else { throw POSIXError(.EBADMSG) }
            let name = line[..<separator.lowerBound].lowercased()
            headers[name] = String(line[separator.upperBound...])
            if name == "set-cookie" { cookies.append(String(line[separator.upperBound...])) }
        }
    }
}
