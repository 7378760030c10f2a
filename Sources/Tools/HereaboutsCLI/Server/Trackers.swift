import Foundation
import HereaboutsStories
import HereaboutsText
import HereaboutsTrackers

struct Trackers: Command {
    private static let ntfy = Option("--ntfy", "URL", summary: "The ntfy topic that gets the alerts.")
    private static let token = Option(
        "--ntfy-token", "TOKEN", variable: "HEREABOUTS_NTFY_TOKEN", summary: "If that server needs one.")
    private static let webhook = Option("--webhook", "URL", summary: "An address that gets them as signed JSON.")
    private static let zone = Option("--time-zone", "NAME", summary: "The person's, for quiet hours and the daily cap.")
    private static let deals = Option("--deals", summary: "The person has asked for deals as well as stories.")

    static let help = Help(
        name: "trackers", synopsis: "list | add NAME | remove NAME [OPTIONS]",
        summary: "Give alerts to people who run OwnTracks",
        details:
            "add prints what to type into the app. The server takes their exact positions only if it is started with --trackers.",
        options: Storage.options + [ntfy, token, webhook, zone, deals],
        examples: [
            "hereabouts trackers add reader --ntfy https://ntfy.example.org/n4Tq8wLz0aYc --time-zone America/New_York"
        ])

    private let storage: Storage
    private let words: [String]
    private var options: Tracker.Options?

    init(_ arguments: Arguments) throws(UsageError) {
        (storage, words) = (try Storage(arguments), arguments.operands)
        guard words == ["list"] || words.count == 2 && ["add", "remove"].contains(words[0]) else {
            throw UsageError("Say trackers list, trackers add NAME or trackers remove NAME.")
        }
        guard words[0] == "add" else { return }
        guard (arguments[Self.ntfy] == nil) != (arguments[Self.webhook] == nil), arguments[Self.zone] != nil else {
            throw UsageError("A tracker needs --time-zone, and either --ntfy or --webhook.")
        }
        let isNtfy = arguments[Self.ntfy] != nil
        do {
            options = try Tracker.Options(
                JSONFields([
                    "channel": isNtfy ? "ntfy" : "webhook", "url": arguments[Self.ntfy] ?? arguments[Self.webhook],
                    "secret": isNtfy ? arguments[Self.token] : nil,
                    "time_zone": arguments[Self.zone], "deals": arguments.has(Self.deals),
                ]))
        } catch {
            throw UsageError("\(error).")
        }
    }

    func run() throws {
        let database = try storage.open(creating: options != nil)
        if let options {
            let password = try database.write { try $0.trackers.add(named: words[1], options) }
            Console.note(
                "In OwnTracks, choose the mode HTTP and turn authentication on. The password is not shown again.")
            let link = try database.read { try $0.site.settings().link(to: "/v1/owntracks") }
            try Console.print(
                lines: [
                    "URL: \(link.hasPrefix("/") ? "your server's address, then " : "")\(link)", "User: \(words[1])",
                    "Password: \(password)",
                ]
                    + (options.channel == .webhook ? ["Signing secret: \(options.secret ?? "")"] : []))
        } else if words[0] == "remove" {
            guard try database.write(.urgent, { try $0.trackers.remove(named: words[1]) }) else {
                throw InputError(file: storage.name, "no tracker has that name. trackers list shows them")
            }
        } else {
            let rows = try database.read { try $0.trackers.all() }.map {
                [$0.name, $0.options.channel.rawValue, $0.seen?.iso8601 ?? "never", $0.failure ?? ""]
            }
            try Console.print(lines: Console.table([["Name", "Through", "Last position", "Last failure"]] + rows))
        }
    }
}
