import Foundation
import HereaboutsAPI
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsIngest
import HereaboutsPush
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsText
import HereaboutsTrackers
import HereaboutsTransfer

/// A throwaway folder and server, for the parsers that need one.
final class Sandbox: Sendable {
    private struct Rehearsed: Error {}

    static let now = Date(timeIntervalSince1970: 1_778_940_000)
    static let shared = Result { try Sandbox() }

    private let folder = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-fuzz-\(UUID())")
    private let database: Database
    /// Only a site that is not in use takes a whole export.
    private let emptyDatabase: Database
    private let service: Service
    private let apns: APNsStandIn
    private let server: HTTPServer
    private let credentials: [String: String]

    private init() throws {
        var options = Service.Options()
        options.api.takesTrackers = true
        database = try Database(folder: folder.path)
        emptyDatabase = try Database(folder: folder.appendingPathComponent("empty").path)
        // Installs are taken only by a server that could push to them. The outbox never runs, so this is never used.
        apns = try APNsStandIn { Self.now }
        options.senders.production = apns.makeClient()
        options.runsOutbox = false
        service = Service(site: try Site(database: database) { Self.now }, options: options, log: Log { _ in })
        server = try HTTPServer(host: "127.0.0.1", port: 0, responder: service)
        let tracker = try Tracker.Options(
            JSONFields(["channel": "webhook", "url": "http://127.0.0.1:\(server.port)/"]))
        credentials = try database.write {
            [
                "KEY": "Bearer " + (try $0.apiKeys.create(named: "fuzz", scope: .admin, at: Self.now).secret),
                "TRACKER": "Basic " + Data("a:\(try $0.trackers.add(named: "a", tracker))".utf8).base64EncodedString(),
            ]
        }
        service.start()
    }

    func file(of data: Data) throws -> URL {
        let url = folder.appendingPathComponent("input")
        try data.write(to: url)
        return url
    }

    func rehearse(_ records: Records) throws {
        _ = try Importer([records], options: ImportOptions()).dryRun(on: database, at: Self.now)
    }

    /// It is rolled back, so that the database is empty for the next.
    func restore(_ export: String) throws {
        var lines = export.split(separator: "\n")[...]
        do {
            try emptyDatabase.edit(at: Self.now) { edit in
                _ = try ArchiveImport(file: "input", scope: .everything, into: edit).run {
                    lines.popFirst().map(String.init)
                }
                throw Rehearsed()
            }
        } catch is Rehearsed {}
    }

    /// A method and a target, headers, a blank line and a body. With no session, it cannot make the server fetch anything.
    func ask(_ data: Data) throws {
        let lines = data.split(separator: 10, omittingEmptySubsequences: false)
        let (words, head) = (lines[0].split(separator: 32), lines.dropFirst().prefix { !$0.isEmpty })
        let headers = head.map { line in
            let parts =
                String(decoding: line, as: UTF8.self).split(separator: ":", maxSplits: 1).map(\.trimmed) + ["", ""]
            return (name: parts[0], value: credentials[parts[1]] ?? parts[1])
        }
        var request = try Request(
            method: String(decoding: words.first ?? Data(), as: UTF8.self), target: Array(words.last ?? Data()),
            isHTTP11: false,
            headers: headers, peer: "127.0.0.1")
        request.body = Array(lines.dropFirst(head.count + 2).joined(separator: [10]))
        let response =
            switch service.reply(to: request) {
            case .now(let response): response
            case .later(_, _, let work): work()
            }
        precondition(response.status != 500, "the server failed")
        guard response.status < 400 else { throw FieldError(String(decoding: response.body, as: UTF8.self)) }
    }
}
