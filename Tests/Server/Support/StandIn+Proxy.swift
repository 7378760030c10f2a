import Foundation
import HereaboutsHTTP

extension StandIn {
    /// A reverse proxy that serves a test's server under one segment of the path, such as "places", and strips that
    /// segment. It answers any other path with 404, as the rest of a paper's site would.
    static func proxy(to server: TestServer, under segment: String) throws -> StandIn {
        let port = server.http.port
        return try StandIn { request in
            guard request.path.first == segment else { return Response(status: 404, type: nil) }
            return (try? forward(request, toPort: port)) ?? Response(status: 502, type: nil)
        }
    }

    private static func forward(_ request: Request, toPort port: Int) throws -> Response {
        func escaped(_ text: String) -> String {
            text.addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? ""
        }

        let path = request.path.dropFirst().map(escaped).joined(separator: "/") + (request.endsWithSlash ? "/" : "")
        let query = request.query.map { "\(escaped($0.name))=\(escaped($0.value))" }.joined(separator: "&")
        let headerLines = request.headers.filter { $0.name != "connection" }.map { "\($0.name): \($0.value)" }
        // The visitor is given an address that is kept for examples. Nothing ever connects to it.
        let addedLines = ["Connection: close", "X-Forwarded-For: 203.0.113.7"]
        let lines = ["\(request.method) /\(path)?\(query) HTTP/1.1"] + headerLines + addedLines

        let connection = try RawConnection(port: port)
        connection.write(Array((lines.joined(separator: "\r\n") + "\r\n\r\n").utf8) + request.body)
        let answer = try connection.answer()

        var response = Response(status: answer.status, type: nil, body: Array(answer.body))
        let notCopied = ["connection", "content-length", "set-cookie"]
        response.headers = answer.headers.filter { !notCopied.contains($0.key) }.map { ($0.key, $0.value) }
        response.headers += answer.cookies.map { ("Set-Cookie", $0) }
        return response
    }
}
