import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import Synchronization
import Testing

/// A plain socket to loopback, since an HTTP library would tidy up the requests that the tests get wrong on purpose.
final class Wire {
    private let socket = Foundation.socket(AF_INET, Int32(SOCK_STREAM.rawValue) | Int32(SOCK_CLOEXEC.rawValue), 0)

    init(port: Int) throws {
        var address = sockaddr_in()
        (address.sin_family, address.sin_port, address.sin_addr.s_addr) = (
            sa_family_t(AF_INET), UInt16(port).bigEndian, INADDR_LOOPBACK.bigEndian
        )
        var patience = timeval(tv_sec: 60, tv_usec: 0)
        setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, socklen_t(MemoryLayout<timeval>.size))
        let status = withUnsafeBytes(of: address) {
            connect(socket, $0.bindMemory(to: sockaddr.self).baseAddress, socklen_t($0.count))
        }
        guard status == 0 else { throw POSIXError(.ECONNREFUSED) }
    }

    deinit { close(socket) }

    func write(_ text: String) { write(Array(text.utf8)) }
    func write(_ bytes: [UInt8]) { _ = send(socket, bytes, bytes.count, Int32(MSG_NOSIGNAL)) }

    /// Reads until the server closes the connection.
    func answer() throws -> Answer {
        var (bytes, buffer) = (Data(), [UInt8](repeating: 0, count: 1 << 16))
        while case let count = recv(socket, &buffer, buffer.count, 0), count > 0 { bytes += buffer[..<count] }
        guard let gap = bytes.range(of: Data("\r\n\r\n".utf8)) else { throw POSIXError(.ECONNRESET) }
        let lines = String(decoding: bytes[..<gap.lowerBound], as: UTF8.self).components(separatedBy: "\r\n")
        let headers = lines.dropFirst().map { $0.split(separator: ": ", maxSplits: 1).map(String.init) }.map {
            ($0[0].lowercased(), $0[1])
        }
        return Answer(
            status: Int(lines[0].split(separator: " ")[1]) ?? 0, headers: Dictionary(headers) { $1 },
            body: Data(bytes[gap.upperBound...]))
    }
}

struct Answer {
    var status: Int
    var headers: [String: String]
    var body: Data

    var text: String { String(decoding: body, as: UTF8.self) }
    var json: JSONValue { (try? JSONValue(parsing: text, file: "")) ?? .null }
    /// The status, code and field of an error, such as "400 invalid_field lat".
    var fault: String {
        (["\(status)"] + ["code", "field"].compactMap { json["error"]?[$0]?.text }).joined(separator: " ")
    }

    func ids(_ list: String) -> [String] { json.all(list + ".id") }
}

extension JSONValue {
    /// The values at a dotted path, which goes through every element of a list.
    func all(_ path: String) -> [String] {
        path.split(separator: ".").reduce([self]) { values, name in
            values.compactMap { $0[String(name)] }.flatMap { $0.elements ?? [$0] }
        }.map { $0.text ?? $0.line }
    }

    /// Several members, such as "2 0 1" for "created changed unchanged".
    func read(_ paths: String) -> String {
        paths.split(separator: " ").flatMap { all(String($0)) }.joined(separator: " ")
    }
}

/// Makes requests, and holds every answer to the OpenAPI document.
struct Client {
    var port: Int
    var key: String?
    /// The headers of someone who has signed in.
    var session: [String] = []

    @discardableResult
    func callAsFunction(
        _ line: String, _ body: (any JSONConvertible)? = nil, raw: String? = nil, bytes: [UInt8]? = nil,
        headers: [String] = []
    ) throws -> Answer {
        let (wire, bytes) = (try Wire(port: port), bytes ?? Array((raw ?? body?.json.line ?? "").utf8))
        let lines =
            ["\(line) HTTP/1.1", "Host: test", "Connection: close", "Content-Length: \(bytes.count)"]
            + (key.map { ["Authorization: Bearer \($0)"] } ?? []) + session + headers
        wire.write(Array((lines.joined(separator: "\r\n") + "\r\n\r\n").utf8) + bytes)
        let answer = try wire.answer()
        #expect(OpenAPI.faults(in: answer, to: line) == [], "\(line)")
        return answer
    }
}

/// The real service on SQLite and a socket, with a clock that a test can set.
final class TestServer: Sendable {
    final class Shared: Sendable {
        let now = Mutex(Date.noon)
        let log = Mutex("")
    }

    let shared: Shared
    let site: Site
    let service: Service
    let http: HTTPServer
    nonisolated(unsafe) let scratch: Scratch

    init(
        _ stories: [Story] = [], limits: HTTPServer.Limits = .init(), in folder: Scratch? = nil,
        sharing shared: Shared = Shared(), on database: Database? = nil,
        _ edit: (inout Service.Options) -> Void = { _ in }
    ) throws {
        var options = Service.Options()
        edit(&options)
        (self.shared, scratch) = (shared, try folder ?? Scratch())
        let database = try database ?? scratch.database()
        try database.edit(at: .noon) { for story in stories { try $0.save(story, as: .published, by: .person) } }
        site = try Site(database: database) { [shared] in shared.now.withLock { $0 } }
        service = Service(
            site: site, options: options, log: Log { [shared] line in shared.log.withLock { $0 += line } })
        http = try HTTPServer(host: "127.0.0.1", port: 0, limits: limits, responder: service)
        service.start()
    }

    deinit { http.stop() }

    var address: String { "http://127.0.0.1:\(http.port)" }

    func pass(seconds: TimeInterval) { shared.now.withLock { $0 += seconds } }

    func client(_ scope: APIKey.Scope?) throws -> Client {
        Client(
            port: http.port,
            key: try scope.map { scope in
                try site.database.write { try $0.apiKeys.create(named: "test", scope: scope, at: .noon).secret }
            })
    }

    @discardableResult
    func get(_ path: String, _ headers: String...) throws -> Answer { try client(nil)("GET " + path, headers: headers) }
}

/// Waits for something that another thread or process will do.
func eventually(_ condition: () throws -> Bool) rethrows -> Bool {
    for _ in 0..<6000 {
        if try condition() { return true }
        usleep(10_000)
    }
    return false
}
