import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import Synchronization

/// The real service, run inside the test's process on a loopback port, with a clock that the test sets.
///
/// It has a database of its own, and stops listening when the last reference to it goes. To run the `hereabouts`
/// program itself, use ``ServerProcess``.
final class TestServer: Sendable {
    /// The clock and the log, which the test shares with the server's threads.
    final class Shared: Sendable {
        /// The server's time, which stands still until the test changes it.
        let now = Mutex(Date.noon)
        /// All that the server has logged.
        let log = Mutex("")
    }

    let shared: Shared
    let site: Site
    let service: Service
    let http: HTTPServer
    /// The server's folder. A `hereabouts` command that is run there uses the server's database.
    nonisolated(unsafe) let scratch: Scratch

    /// Starts a server, with its background jobs.
    ///
    /// - Parameters:
    ///   - stories: Stories to publish first.
    ///   - limits: The limits on connections and requests.
    ///   - folder: Nil makes a new temporary folder.
    ///   - shared: The clock and the log, for a test that needs them before the server exists.
    ///   - database: Nil uses the folder's database.
    ///   - configure: Changes the service's options from their defaults.
    init(
        _ stories: [Story] = [], limits: HTTPServer.Limits = .init(), in folder: Scratch? = nil,
        sharing shared: Shared = Shared(), on database: Database? = nil,
        _ configure: (inout Service.Options) -> Void = { _ in }
    ) throws {
        self.shared = shared
        scratch = try folder ?? Scratch()

        let database = try database ?? scratch.database()
        try database.edit(at: .noon) { edit in
            for story in stories {
                try edit.save(story, as: .published, by: .person)
            }
        }
        site = try Site(database: database) { [shared] in shared.now.withLock { $0 } }

        var options = Service.Options()
        configure(&options)
        let log = Log { [shared] line in shared.log.withLock { $0 += line } }
        service = Service(site: site, options: options, log: log)

        http = try HTTPServer(host: "127.0.0.1", port: 0, limits: limits, responder: service)
        service.start()
    }

    deinit { http.stop() }

    var address: String { "http://127.0.0.1:\(http.port)" }

    /// Moves the server's clock on, without waiting.
    func pass(seconds: TimeInterval) { shared.now.withLock { $0 += seconds } }

    /// A client with a new API key of some scope. Nil gives a client with no key.
    func client(_ scope: APIKey.Scope?) throws -> Client {
        guard let scope else { return Client(port: http.port) }
        let secret = try site.database.write { try $0.apiKeys.create(named: "test", scope: scope, at: .noon).secret }
        return Client(port: http.port, key: secret)
    }

    /// Sends a GET with no key, as a phone does.
    @discardableResult
    func get(_ path: String, _ headers: String...) throws -> Answer {
        let anonymous = Client(port: http.port)
        return try anonymous("GET " + path, headers: headers)
    }
}
