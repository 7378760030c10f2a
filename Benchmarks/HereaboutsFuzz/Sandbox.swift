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

/// A throwaway folder, database and server, for each ``Parser`` that needs one. All of a run's inputs share it.
final class Sandbox: Sendable {
    /// Thrown inside a transaction to roll it back.
    private struct Rollback: Error {}

    /// The time at which every input is handled, so that a finding can be repeated: 14:00 UTC on 16 May 2026.
    static let now = Date(timeIntervalSince1970: 1_778_940_000)
    private static let instance = Result { try Sandbox() }

    private let folder = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-fuzz-\(UUID())")
    private let database: Database
    /// Exports are imported here, since only a site that is not in use takes a whole one.
    private let emptyDatabase: Database
    private let service: Service
    private let apns: APNsStandIn
    /// Requests go straight to the service. This listens only so that the tracker's webhook has somewhere to go.
    private let server: HTTPServer
    /// The Authorization headers that an input may ask for, by their placeholders.
    private let credentials: [String: String]

    /// The one sandbox, which is made at the first call.
    static func shared() throws -> Sandbox {
        try instance.get()
    }

    private init() throws {
        database = try Database(folder: folder.path)
        emptyDatabase = try Database(folder: folder.appendingPathComponent("empty").path)
        apns = try APNsStandIn { Self.now }

        var options = Service.Options()
        options.api.takesTrackers = true
        // A server registers installs only if it could push to them. It never does push, since its outbox is not run.
        options.senders.production = apns.makeClient()
        options.runsOutbox = false

        let site = try Site(database: database) { Self.now }
        service = Service(site: site, options: options, log: Log { _ in })
        server = try HTTPServer(host: "127.0.0.1", port: 0, responder: service)
        credentials = try Self.makeCredentials(in: database, webhookURL: "http://127.0.0.1:\(server.port)/")
        service.start()
    }

    /// Saves an input, for a parser that reads only files. It replaces the input before it.
    func writeFile(_ data: Data) throws -> URL {
        let url = folder.appendingPathComponent(inputName)
        try data.write(to: url)
        return url
    }

    func dryRunImport(of data: Data) throws {
        let records = try Records(name: inputName, data: data)
        let importer = Importer([records], options: ImportOptions())
        _ = try importer.dryRun(on: database, at: Self.now)
    }

    /// Imports what `hereabouts export` writes, and rolls that back so that the database is empty for the next input.
    func dryRunImport(ofExport export: String) throws {
        var remainingLines = export.split(separator: "\n")[...]
        do {
            try emptyDatabase.edit(at: Self.now) { edit in
                let importer = ArchiveImport(file: inputName, scope: .everything, into: edit)
                _ = try importer.run { remainingLines.popFirst().map(String.init) }
                throw Rollback()
            }
        } catch is Rollback {}
    }

    /// Has the server answer a request, and throws if it refuses. An internal server error crashes on purpose, so that
    /// the fuzzer reports it.
    ///
    /// An input cannot make the server fetch anything, since that needs a signed-in session and it is given none.
    func answer(requestIn data: Data) throws {
        let request = try Request(fuzzInput: data, credentials: credentials)
        let response =
            switch service.reply(to: request) {
            case .now(let response): response
            case .later(_, _, let work): work()
            }

        precondition(response.status != 500, "the server failed")
        guard response.status < 400 else { throw FieldError(String(decoding: response.body, as: UTF8.self)) }
    }

    /// Adds an admin's API key, and a tracker: a person who reports their position with the OwnTracks app.
    private static func makeCredentials(in database: Database, webhookURL: String) throws -> [String: String] {
        let trackerName = "a"
        let trackerOptions = try Tracker.Options(JSONFields(["channel": "webhook", "url": webhookURL]))
        return try database.write { connection in
            let key = try connection.apiKeys.create(named: "fuzz", scope: .admin, at: now)
            let password = try connection.trackers.add(named: trackerName, trackerOptions)
            let login = Data("\(trackerName):\(password)".utf8).base64EncodedString()
            return ["KEY": "Bearer \(key.secret)", "TRACKER": "Basic \(login)"]
        }
    }
}
