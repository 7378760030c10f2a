import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsText
import Synchronization
import Testing

/// Imported rows that have no sure position: geocoding their addresses, and the queue in which a person reviews them.
@Suite struct ReviewTests {
    // MARK: Doubtful positions

    @Test func swappedAxesAreHeldWithASuggestionAndBlanksNeverBecomeZero() throws {
        let server = try TestServer([.at(0)])
        let person = try server.person(.editor)
        let doubtfulRows = "id,title,lat,lon\nhall,Hall,-75.1636,39.9526\nnone,None,,"
        let soundFeature = """
            {"type":"Feature","properties":{"name":"Right"},\
            "geometry":{"type":"Point","coordinates":[-75.1636,39.9526]}}
            """

        let report = try person.runImport(["a.csv": doubtfulRows, "b.geojson": soundFeature], ["publish": true])

        #expect(report.read("placed_rows") == "1")
        #expect(report.read("review_rows") == "2")
        #expect(try server.liveTitles == ["Right", "Story a"])
        #expect(try person.story("hall").all("places") == [])
        #expect(try person.story("none").all("places") == [])

        // The candidates are the position with its axes put right, and then the position as it was given.
        let item = try #require(person.review["items"]?.elements?.last)
        #expect(item.read("doubt") == "swapped")
        #expect(item.all("candidates.lat") == ["39.9526", "-75.1636"])

        try person.editor("POST /review/place", ["subject": item["subject"], "lat": 39.9526, "lon": -75.1636])
        #expect(try server.liveTitles == ["Hall", "Right", "Story a"])
    }

    @Test func theReportOfAMapLinkWithNoPinQuotesTheLinkAndGivesNoCoordinates() throws {
        let server = try TestServer()
        defer { withExtendedLifetime(server) {} }
        let admin = try server.person(.admin)
        // The numbers are only the middle of the map's view.
        let link = "https://www.google.com/maps/@39.9,-75.1,15z"

        let report = try admin.runImport(["a.csv": "title,position\nHall,\"\(link)\""])

        let review = try admin.review
        #expect(review.all("items.doubt") == ["no_pin"])
        #expect(review.all("items.candidates.lat") == ["39.9"], "the queue does offer the middle of the view")

        let messages = report.read("problems.message")
        #expect(messages.contains("\"\(link)\""))
        #expect(!messages.replacing(link, with: "").contains("39.9"))
    }

    // MARK: The queue

    /// A row for each kind of doubt, one that has none, and two that write one unknown address differently.
    private static let sheetOfDoubts = """
        title,address,lat,lon
        Swapped,,-75.16,39.95
        Blank,,,
        Zero,,0,0
        Far,4 Far St
        Town,3 Town St
        Ambiguous,2 Two St
        Good,1 Good St
        Unknown 1,5 Lost Street
        Unknown 2,5 LOST ST.
        """

    /// A Nominatim that knows the addresses of `sheetOfDoubts`. A match is so many metres east of home.
    private func geocoderOfDoubts() throws -> StandIn {
        let houseRank = 30
        let townRank = 16
        return try StandIn { request in
            let houseNumber = request["q"]?.prefix(1)
            return switch houseNumber {
            case "1": Sample.nominatim((.at(10), houseRank), (.at(30), houseRank))
            case "2": Sample.nominatim((.at(0), houseRank), (.at(5000), houseRank))
            case "3": Sample.nominatim((.at(0), townRank))
            case "4": Sample.nominatim((.at(900_000), houseRank))
            default: Sample.nominatim()
            }
        }
    }

    @Test func eachAddressIsLookedUpOnceAndTheQueueIsWorstFirst() throws {
        let server = try TestServer()
        let admin = try server.person(.admin)
        let geocoder = try geocoderOfDoubts()

        let report = try admin.runImport(["a.csv": Self.sheetOfDoubts], ["publish": true])
        #expect(report.read("waiting_rows") == "6")
        #expect(report.read("review_rows") == "3")
        #expect(geocoder.requests.isEmpty)
        #expect(try server.liveTitles == [])

        try admin.useGeocoder("nominatim", at: geocoder)
        try admin.waitForGeocoder()

        let worstFirst = ["no_match", "several_matches", "town_center", "far", "zero", "blank", "swapped"]
        #expect(try admin.review.all("items.doubt") == worstFirst)
        #expect(try server.liveTitles == ["Good"])
        #expect(geocoder.requests.count == 5)
        for request in geocoder.requests {
            #expect(request["q"]?.hasSuffix("Philadelphia, PA") == true)
            #expect(request["viewbox"] != nil)
            #expect(request.header("user-agent")?.hasPrefix("Hereabouts") == true)
        }
    }

    @Test func oneFixServesEveryRowWithThatAddressNowAndInLaterImports() throws {
        let server = try TestServer()
        let admin = try server.person(.admin)
        let geocoder = try geocoderOfDoubts()
        try admin.runImport(["a.csv": Self.sheetOfDoubts], ["publish": true])
        try admin.useGeocoder("nominatim", at: geocoder)
        try admin.waitForGeocoder()
        // A subject names an item of the queue. The first is the unknown address, and the second the ambiguous one.
        let subjects = try admin.review.all("items.subject")
        try #require(subjects.count >= 2)
        let fix: JSONValue = ["subject": subjects[0], "lat": 39.951, "lon": -75.16]

        let fixRevision = try admin.editor("POST /review/place", fix).json.read("revision")
        #expect(try server.liveTitles == ["Good", "Unknown 1", "Unknown 2"])

        try admin.undo(fixRevision)
        #expect(try server.liveTitles == ["Good"])
        #expect(try admin.review.all("items.subject") == subjects)

        try admin.editor("POST /review/place", fix)
        try admin.editor("POST /review/dismiss", ["subject": subjects[1]])
        let report = try admin.runImport(["a.csv": Self.sheetOfDoubts + "\nUnknown 3,5 lost st"], ["publish": true])
        #expect(report.read("created") == "1")
        #expect(report.read("changed") == "0")
        #expect(report.read("placed_rows") == "4")
        #expect(report.read("dismissed_rows") == "1")
        #expect(report.read("review_rows") == "5")
        #expect(try server.liveTitles == ["Good", "Unknown 1", "Unknown 2", "Unknown 3"])
        #expect(geocoder.requests.count == 5)

        let log = server.shared.log.withLock { $0 }
        #expect(!log.lowercased().contains("lost"), "an address is in the log")
    }

    // MARK: A rate limit

    /// A Nominatim that answers 100 searches, and then refuses until its limit is lifted. Every tenth has no match.
    private final class RateLimitedGeocoder: Sendable {
        private let addresses = Mutex([String]())
        private let limit = Atomic(100)

        var answeredAddresses: [String] { addresses.withLock { $0 } }

        func liftLimit() {
            limit.store(.max, ordering: .relaxed)
        }

        func answer(_ request: Request) -> Response {
            addresses.withLock { addresses in
                guard addresses.count < limit.load(ordering: .relaxed) else {
                    return Response(status: 429).with("Retry-After", "600")
                }
                addresses.append(request["q"] ?? "")
                return addresses.count.isMultiple(of: 10) ? Sample.nominatim() : Sample.nominatim((.at(0), 30))
            }
        }
    }

    @Test func geocodingOutlastsARateLimitAndARestart() throws {
        let geocoder = RateLimitedGeocoder()
        let standIn = try StandIn { geocoder.answer($0) }
        defer { withExtendedLifetime(standIn) {} }
        // 500 rows have coordinates, and need no geocoder. The other 2,500 share 500 addresses, five to each.
        let rowsWithCoordinates = (0..<500).map { "\($0),T,\($0) Known St,39.95,-75.16" }
        let rowsToGeocode = (500..<3000).map { "\($0),T,\($0 / 5) Main St,," }
        let sheet = Sample.csv(header: "id,title,address,lat,lon", rows: rowsWithCoordinates + rowsToGeocode)

        let folder = try Scratch()
        var firstServer: TestServer? = try TestServer(in: folder)
        var admin = try #require(try firstServer?.person(.admin))
        try admin.useGeocoder("nominatim", at: standIn)
        try admin.runImport(["a.csv": sheet], ["publish": true])
        #expect(try eventually { try admin.review.read("geocoding.failure").contains("429") })
        #expect(try admin.review.read("geocoding.addresses") == "400")
        #expect(standIn.requests.count == 101)

        // Releasing the server stops it.
        firstServer = nil
        geocoder.liftLimit()
        let restartedServer = try TestServer(in: folder)
        admin.port = restartedServer.http.port
        try admin.waitForGeocoder()

        let addresses = geocoder.answeredAddresses
        #expect(addresses.count == 500)
        #expect(Set(addresses).count == 500)
        #expect(!addresses.joined().contains("Known"))

        let review = try admin.review
        #expect(review.all("counts.doubt") == ["no_match"])
        #expect(review.all("counts.count") == ["250"])
        #expect(eventually { restartedServer.site.placeCount == 2750 })
    }

    // MARK: The US Census geocoder

    /// Answers a batch of addresses, last first. What it finds depends on the house number.
    private static func censusAnswer(to request: Request) -> Response {
        let resultsByHouseNumber = [
            "1": #""Match","Exact","1 MAIN ST","-75.16,39.95","1","L""#,
            "2": #""Tie""#,
            "3": #""No_Match""#,
            "4": #""Match","Non_Exact","4 ELM ST, PHILADELPHIA, PA","-75.16,39.95","1","L""#,
        ]
        let formLines = String(decoding: request.body, as: UTF8.self).split(whereSeparator: \.isNewline)
        let addressRows = formLines.map { $0.split(separator: ",") }.filter { $0.count >= 4 }

        let answerLines = addressRows.reversed().map { cells in
            let id = cells[0]
            let street = cells[1]
            let result = resultsByHouseNumber[String(street.prefix(1))] ?? ""
            return "\"\(id)\",\"\(street)\",\(result)"
        }
        return Response(text: answerLines.joined(separator: "\n"))
    }

    @Test func theCensusGetsOneBatchInItsOwnFormAndAnErrorPageIsNotCached() throws {
        let server = try TestServer()
        let admin = try server.person(.admin)
        let sheet = """
            title,street,city,state,zip
            A,"1 Main St, Apt 2",Camden,NJ,8102
            B,2 Tie St
            C,3 No St
            D,4 Oak St
            """
        try admin.runImport(["a.csv": sheet], ["publish": true])

        let brokenCensus = try StandIn { _ in Response(text: "<html>Try later</html>") }
        try admin.useGeocoder("census", at: brokenCensus)
        #expect(try eventually { try admin.review.read("geocoding.failure").contains("not the Census") })

        let request = try #require(brokenCensus.requests.first)
        let form = String(decoding: request.body, as: UTF8.self)
        #expect(request.path == ["locations", "addressbatch"])
        #expect(form.contains(#"name="addressFile""#))
        #expect(form.contains("Public_AR_Current"))
        #expect(form.contains(",Camden,NJ,08102\n"), "a ZIP code gets its leading zero back")
        #expect(form.contains(",2 Tie St,Philadelphia,PA,\n"), "an address with no city gets the site's")

        let workingCensus = try StandIn { Self.censusAnswer(to: $0) }
        try admin.useGeocoder("census", at: workingCensus)
        try admin.waitForGeocoder()

        let review = try admin.review
        #expect(try server.liveTitles == ["A"])
        #expect(review.all("counts.doubt") == ["no_match", "several_matches"])
        #expect(review.all("counts.count") == ["1", "2"])
        #expect(workingCensus.requests.count == 1)
    }

    // MARK: An editor's searches

    @Test func withNoGeocoderASearchTakesOnlyCoordinates() throws {
        let server = try TestServer()
        defer { withExtendedLifetime(server) {} }
        let admin = try server.person(.admin)

        let byCoordinates = try admin.editor("POST /search", ["query": "39.95 N, 75.16 W"])
        #expect(byCoordinates.json.all("candidates.lon") == ["-75.16"])

        let byName = try admin.editor("POST /search", ["query": "City Hall"])
        #expect(byName.fault == "409 no_geocoder")
    }

    @Test func nominatimNeedsAURLAndItsPublicServerNeedsAContact() throws {
        let server = try TestServer()
        defer { withExtendedLifetime(server) {} }
        let admin = try server.person(.admin)

        let withNoURL: JSONValue = ["geocoder": "nominatim"]
        #expect(try admin.editor("PUT /settings", withNoURL).fault == "400 invalid_field geocoder_url")

        // The site has no address to look up, so nothing is ever sent to this URL.
        let withNoContact: JSONValue = ["geocoder": "nominatim", "geocoder_url": "https://nominatim.openstreetmap.org"]
        #expect(try admin.editor("PUT /settings", withNoContact).fault == "400 invalid_field geocoder_contact")
    }

    @Test func aSearchIsCachedWhateverItsCase() throws {
        let server = try TestServer()
        defer { withExtendedLifetime(server) {} }
        let admin = try server.person(.admin)
        let geocoder = try StandIn { _ in Sample.nominatim((.home, 30)) }
        try admin.useGeocoder("nominatim", at: geocoder)

        for query in ["City Hall", "city hall"] {
            let answer = try admin.editor("POST /search", ["query": query])
            #expect(answer.json.all("candidates.lat") == ["39.95"])
        }

        #expect(geocoder.requests.count == 1)
    }
}
