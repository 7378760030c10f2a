import Foundation
import HereaboutsAPI
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsService
import HereaboutsSite
import HereaboutsText

struct Serve: Command {
    private static let host = Option(
        "--host", "ADDRESS", variable: "HEREABOUTS_HOST",
        summary: "Where to listen. The default is 127.0.0.1, this machine alone.")
    private static let port = Option(
        "--port", "N", variable: "HEREABOUTS_PORT", summary: "The default is 8080, and 0 takes any that is free.")
    private static let cache = Option(
        "--cache-seconds", "N", variable: "HEREABOUTS_CACHE_SECONDS",
        summary: "How long a CDN may serve a tile without asking again. The default is 0, so that edits show at once.")
    private static let rate = Option(
        "--rate-limit", "N", variable: "HEREABOUTS_RATE_LIMIT",
        summary:
            "Requests a second from one client, or 0 for no limit. The default is 50, and no limit for this machine.")
    private static let proxy = Option(
        "--trust-proxy", variable: "HEREABOUTS_TRUST_PROXY",
        summary:
            "Take the client's address from X-Forwarded-For although the proxy is on another machine. One on this machine needs no flag."
    )
    private static let logs = Option(
        "--log-requests", variable: "HEREABOUTS_LOG_REQUESTS", summary: "Log reads as well as writes.")
    private static let trackers = Option(
        "--trackers", variable: "HEREABOUTS_TRACKERS",
        summary: "Take exact positions from the people that `hereabouts trackers` lists.")

    static let help = Help(
        name: "serve", synopsis: "[OPTIONS]", summary: "Serve the editor, tiles and the API",
        details:
            "Makes the data folder if it is not there. Logs go to standard error, as JSON lines. Ctrl-C lets requests finish, and stops.",
        options: Storage.options + [host, port, cache, rate, proxy, logs, trackers] + PushKeys.options,
        examples: ["hereabouts serve", "hereabouts serve --data /var/lib/hereabouts --port 9000"])

    private let storage: Storage
    private let address: (host: String, port: Int)
    private let keys: PushKeys
    private var options = Service.Options()

    init(_ arguments: Arguments) throws(UsageError) {
        func integer(_ option: Option, upTo limit: Int) throws(UsageError) -> Int? {
            try arguments.value(option, "a whole number from 0 to \(limit)") {
                Int($0).flatMap { (0...limit).contains($0) ? $0 : nil }
            }
        }
        try arguments.allowOperands(upTo: 0)
        (storage, keys) = (try Storage(arguments), try PushKeys(arguments))
        address = (arguments[Self.host] ?? "127.0.0.1", try integer(Self.port, upTo: 65_535) ?? 8080)
        (options.api.cacheSeconds, options.api.rateLimit) = (
            try integer(Self.cache, upTo: 86_400) ?? 0, try integer(Self.rate, upTo: 1_000_000)
        )
        (options.api.trustsProxy, options.api.logsEveryRequest) = (arguments.has(Self.proxy), arguments.has(Self.logs))
        options.api.takesTrackers = arguments.has(Self.trackers)
    }

    func run() throws {
        var options = options
        options.senders = try keys.senders()
        let log = Log { Console.writeError($0) }
        let database = try storage.open(creating: true) { log.write(.info, "database", ["note": $0]) }
        // A write that was killed may have left the log as large as the disk allowed.
        database.compact()
        let site = try Site(database: database)
        let stopped = DispatchSemaphore(value: 0)
        signal(SIGPIPE, SIG_IGN)
        let sources = [SIGINT, SIGTERM].map { number in
            signal(number, SIG_IGN)
            let source = DispatchSource.makeSignalSource(signal: number)
            source.setEventHandler { stopped.signal() }
            source.activate()
            return source
        }
        let service = Service(site: site, options: options, log: log)
        let server = try HTTPServer(host: address.host, port: address.port, responder: service)
        service.start()
        // Whoever can read this terminal runs the server, and so may make its first admin.
        let link =
            try site.database.read { try !$0.accounts.hasAny() }
            ? try? site.database.write { try $0.people.makeLink(for: nil, at: Date()) } : nil
        log.write(.info, "started", ["port": server.port, "places": site.placeCount])
        try Console.print(lines: welcome(port: server.port, places: site.placeCount, link: link))
        withExtendedLifetime(sources) { stopped.wait() }
        server.stop()
        service.stop()
        log.write(.info, "stopped")
    }

    private func welcome(port: Int, places: Int, link: String?) -> [String] {
        let (url, program) = (
            "http://\(address.host.contains(":") ? "[\(address.host)]" : address.host):\(port)",
            CommandLine.arguments[0]
        )
        return [
            "Hereabouts is serving \(places.counting("place")) from \(storage.name) at \(url)", "",
            link.map { "Set up the editor with this one-time link:  \($0.hasPrefix("/") ? url : "")\($0)" }
                ?? "The editor is at \(url)/editor",
            "",
            "Or, in another terminal:",
            "  Add places:      \(program) import places.csv --publish\(storage.flag)",
            "  Find them:       curl '\(url)/v1/places/nearest?lat=39.95&lon=-75.16'",
            "  Get an API key:  \(program) keys create newsroom\(storage.flag)",
            "  Read the API:    \(url)/openapi.json",
        ]
    }
}
