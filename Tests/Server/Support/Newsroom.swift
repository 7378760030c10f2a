import Foundation
import HereaboutsAccounts
import HereaboutsFuzz
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Testing

extension TestServer {
    static let password = "a few long words"

    /// Makes an account, and signs in through its one-time link.
    func person(_ role: Account.Role, named name: String? = nil) throws -> Client {
        let link = try site.database.write {
            let account = try $0.people.add(email: "\(name ?? role.rawValue)@example.org", name: nil, role: role)
            return try $0.people.makeLink(for: account, at: shared.now.withLock { $0 })
        }
        let token = String(link.split(separator: "/").last ?? "")
        return try signedIn(by: stranger.editor("POST /welcome", ["token": token, "password": Self.password]))
    }

    /// The sign-in page, with no session yet.
    var stranger: Client { Client(port: http.port, session: ["X-CSRF-Token: none"]) }

    func signedIn(by answer: Answer) throws -> Client { try Client(signedInBy: answer, port: http.port) }

    /// The titles that phones near home are given. A job's end shows in the database a moment before it does in the atlas.
    var liveTitles: [String] {
        get throws {
            try site.refresh()
            return try get(Coordinate.home.nearestPath).json.all("places.title").sorted()
        }
    }
}

extension TestServer {
    /// Every public answer that can hold a story near home, by path.
    func publicAnswers() throws -> [String: Answer] {
        try site.refresh()
        let paths = [
            Coordinate.home.tilePath, Coordinate.home.nearestPath, "/v1/catalog/stories.json", "/v1/catalog/deals.json",
            "/v1/places?bbox=-76,39,-75,41", "/places.json?lat=39.95&lng=-75.16&limit=100", "/v1/config.json",
            "/reader/site.json",
        ]
        return try Dictionary(uniqueKeysWithValues: paths.map { ($0, try get($0)) })
    }

    /// Whether any public route shows some text.
    func shows(_ text: String) throws -> Bool { try publicAnswers().values.contains { $0.text.contains(text) } }
}

extension Client {
    init(signedInBy answer: Answer, port: Int) throws {
        let cookie = try #require(answer.headers["set-cookie"], "\(answer.text)").prefix { $0 != ";" }
        self.init(port: port, session: ["Cookie: \(cookie)", "X-CSRF-Token: \(answer.json.read("csrf_token"))"])
    }

    /// Calls one of the routes that the editor's pages use.
    @discardableResult
    func editor(_ line: String, _ body: JSONValue? = nil, bytes: [UInt8]? = nil) throws -> Answer {
        try self(line.replacing(" /", with: " /editor/api/", maxReplacements: 1), body, bytes: bytes)
    }

    func configure(_ settings: JSONValue) throws {
        let answer = try editor("PUT /settings", editor("GET /settings").json + settings)
        #expect(answer.status == 200, "\(answer.text)")
    }

    func choose(_ provider: String, at standIn: StandIn) throws {
        try configure([
            "geocoder": provider, "geocoder_url": standIn.address, "geocoder_per_second": 1000,
            "home_name": "Philadelphia, PA",
            "home": ["lat": 39.95, "lon": -75.16, "radius": 40_000] as JSONValue,
        ])
    }

    /// Uploads, checks and runs an import as the page does, and returns its report with its id and revision.
    @discardableResult
    func bring(_ files: KeyValuePairs<String, String>, _ options: JSONValue = [:]) throws -> JSONValue {
        let sizes = files.map { ["name": $0, "size": $1.utf8.count] as JSONValue }
        let id = try editor("POST /imports", ["files": sizes]).json.read("id")
        for (number, file) in files.enumerated() {
            try editor("PUT /imports/\(id)/files/\(number)", bytes: Array(file.value.utf8))
        }
        return try finish(id, options)
    }

    @discardableResult
    func bring(address: String, isWordPress: Bool = false, _ options: JSONValue = [:]) throws -> JSONValue {
        try finish(editor("POST /imports", ["url": address, "wordpress": isWordPress]).json.read("id"), options)
    }

    private func finish(_ id: String, _ options: JSONValue) throws -> JSONValue {
        var (record, reports) = (JSONValue.null, [String]())
        for step in ["check", "run"] where record["state"] != "failed".json {
            let answer = try editor("POST /imports/\(id)/\(step)", options)
            try #require(answer.status == 200, "\(answer.text)")
            let hasEnded = try eventually {
                record = try editor("GET /imports/\(id)").json
                return !["checking", "running"].contains(record.read("state"))
            }
            try #require(hasEnded)
            reports.append(record["report"]?.read("created changed unchanged placed_rows rejected_rows") ?? "")
        }
        #expect(Set(reports).count == 1, "the dry run said something else")
        return (record["report"] ?? [:]) + ["id": id, "revision": record["revision"]]
    }

    func story(_ id: String) throws -> JSONValue { try self("GET /v1/stories/\(id)").json }

    func change(_ id: String, _ edit: (inout Story) -> Void) throws {
        let stored = try story(id)
        var story = try Story(JSONFields(stored))
        edit(&story)
        #expect(try self("PUT /v1/stories/\(id)", story.json + ["version": stored["version"]]).status == 200)
    }

    /// Returns the revision of the change.
    @discardableResult
    func bulk(_ action: String, _ ids: [String], value: (any JSONConvertible)? = nil) throws -> String {
        try editor("POST /bulk", ["action": action, "ids": ids, "value": value?.json]).json.read("revision")
    }

    @discardableResult
    func undo(_ revision: String, isForced: Bool = false) throws -> Answer {
        try editor("POST /changes/\(revision)/undo", ["force": isForced])
    }

    var lastRevision: String { get throws { try editor("GET /changes").json.all("changes.revision").first ?? "" } }

    var review: JSONValue { get throws { try editor("GET /review?limit=200").json } }

    func waitForGeocoder() throws {
        try #require(try eventually { try editor("GET /review?limit=0").json.read("geocoding.addresses") == "0" })
    }
}

/// What other people's software writes.
enum Sample {
    static func nominatim(_ matches: (point: Coordinate, rank: Int)...) -> Response {
        Response(
            json: matches.map {
                [
                    "lat": "\($0.point.latitude)", "lon": "\($0.point.longitude)", "place_rank": $0.rank,
                    "display_name": "A match",
                ] as JSONValue
            }.json)
    }

    static func post(
        _ id: Int, _ title: String, status: String = "publish", category: String = "News",
        meta: KeyValuePairs<String, String> = [:]
    ) -> String {
        let fields = meta.map {
            "<wp:postmeta><wp:meta_key>\($0)</wp:meta_key><wp:meta_value><![CDATA[\($1)]]></wp:meta_value></wp:postmeta>"
        }
        return """
            <item><title>\(title)</title><link>https://www.example.org/2020/\(title.lowercased().replacing(" ", with: "-"))/</link>
            <content:encoded><![CDATA[<p>About <b>\(title)</b>&hellip;</p>]]></content:encoded><category domain="category">\(category)</category>
            <wp:post_id>\(id)</wp:post_id><wp:post_date_gmt>2020-03-01 15:00:00</wp:post_date_gmt><wp:post_type>post</wp:post_type>
            <wp:post_name>\(title.lowercased().replacing(" ", with: "-"))</wp:post_name><wp:status>\(status)</wp:status>\(fields.joined())</item>
            """
    }

    static func feed(_ items: String...) -> String {
        """
        <?xml version="1.0" encoding="UTF-8"?>
        <rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/"
         xmlns:georss="http://www.georss.org/georss"><channel><title>The Paper</title>
        \(items.joined(separator: "\n"))
        </channel></rss>
        """
    }

    static func zip(_ entries: KeyValuePairs<String, String>, claiming claimed: Int? = nil) -> Data {
        Data(zipping: entries.map { ($0, $1) }, claiming: claimed)
    }
}
