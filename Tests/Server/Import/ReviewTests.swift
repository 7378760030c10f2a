import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsText
import Synchronization
import Testing

@Suite struct ReviewTests {
    /// R22.
    @Test func swappedAxesAreHeldWithASuggestionAndBlanksNeverBecomeZero() throws {
        let server = try TestServer([.at(0)])
        let desk = try server.person(.editor)
        let point =
            #"{"type":"Feature","properties":{"name":"Right"},"geometry":{"type":"Point","coordinates":[-75.1636,39.9526]}}"#
        let report = try desk.bring(
            ["a.csv": "id,title,lat,lon\nhall,Hall,-75.1636,39.9526\nnone,None,,", "b.geojson": point],
            ["publish": true])
        #expect(try report.read("placed_rows review_rows") == "1 2" && server.liveTitles == ["Right", "Story a"])
        let item = try #require(desk.review["items"]?.elements?.last)
        #expect(item.read("doubt candidates.lat") == "swapped 39.9526 -75.1636")
        #expect(try desk.story("hall").all("places") == [] && desk.story("none").all("places") == [])
        try desk.editor("POST /review/place", ["subject": item["subject"], "lat": 39.9526, "lon": -75.1636])
        #expect(try server.liveTitles == ["Hall", "Right", "Story a"])
    }

    @Test func theQueueIsWorstFirstAndOneFixServesEveryRowWithThatAddress() throws {
        let (server, geocoder) = (
            try TestServer(),
            try StandIn { request in
                switch request["q"]?.prefix(4) {
                case "1 Go": Sample.nominatim((.at(10), 30), (.at(30), 30))
                case "2 Tw": Sample.nominatim((.at(0), 30), (.at(5000), 30))
                case "3 To": Sample.nominatim((.at(0), 16))
                case "4 Fa": Sample.nominatim((.at(900_000), 30))
                default: Sample.nominatim()
                }
            }
        )
        let desk = try server.person(.admin)
        let sheet =
            "title,address,lat,lon\nS,,-75.16,39.95\nB,,,\nZ,,0,0\nF,4 Far St\nT,3 Town St\nW,2 Two St\nG,1 Good St\nN1,5 Lost Street\nN2,5 LOST ST."
        #expect(try desk.bring(["a.csv": sheet], ["publish": true]).read("waiting_rows review_rows") == "6 3")
        #expect(try geocoder.requests.isEmpty && server.liveTitles == [])
        try desk.choose("nominatim", at: geocoder)
        try desk.waitForGeocoder()
        #expect(try desk.review.read("items.doubt") == "no_match several_matches town_center far zero blank swapped")
        #expect(try server.liveTitles == ["G"] && geocoder.requests.count == 5)
        #expect(
            geocoder.requests.allSatisfy {
                $0["q"]?.hasSuffix("Philadelphia, PA") == true && $0["viewbox"] != nil
                    && $0.header("user-agent")?.hasPrefix("Hereabouts") == true
            })

        let subjects = try desk.review.all("items.subject")
        let fix = try desk.editor("POST /review/place", ["subject": subjects[0], "lat": 39.951, "lon": -75.16]).json
            .read("revision")
        #expect(try server.liveTitles == ["G", "N1", "N2"])
        try desk.editor("POST /changes/\(fix)/undo")
        #expect(try server.liveTitles == ["G"] && desk.review.all("items.subject") == subjects)
        try desk.editor("POST /review/place", ["subject": subjects[0], "lat": 39.951, "lon": -75.16])
        try desk.editor("POST /review/dismiss", ["subject": subjects[1]])
        let again = try desk.bring(["a.csv": sheet + "\nN3,5 lost st"], ["publish": true])
        #expect(again.read("created changed placed_rows dismissed_rows review_rows") == "1 0 4 1 5")
        #expect(try server.liveTitles == ["G", "N1", "N2", "N3"] && geocoder.requests.count == 5)
        #expect(!server.shared.log.withLock { $0 }.lowercased().contains("lost"))
    }

    /// R23.
    @Test func geocodingOutlastsARateLimitAndARestart() throws {
        final class Answered: Sendable {
            let addresses = Mutex([String]())
            let limit = Atomic(100)
        }
        let (answered, folder) = (Answered(), try Scratch())
        let geocoder = try StandIn { request in
            answered.addresses.withLock { addresses in
                guard addresses.count < answered.limit.load(ordering: .relaxed) else {
                    return Response(status: 429).with("Retry-After", "600")
                }
                addresses.append(request["q"] ?? "")
                return addresses.count.isMultiple(of: 10) ? Sample.nominatim() : Sample.nominatim((.at(0), 30))
            }
        }
        let rows = (0..<3000).map { $0 < 500 ? "\($0),T,\($0) Known St,39.95,-75.16" : "\($0),T,\($0 / 5) Main St,," }
        var server = try Optional(TestServer(in: folder))
        var desk = try #require(try server?.person(.admin))
        try desk.choose("nominatim", at: geocoder)
        try desk.bring(["a.csv": (["id,title,address,lat,lon"] + rows).joined(separator: "\n")], ["publish": true])
        #expect(try eventually { try desk.review.read("geocoding.failure").contains("429") })
        #expect(try desk.review.read("geocoding.addresses") == "400" && geocoder.requests.count == 101)

        server = nil
        answered.limit.store(.max, ordering: .relaxed)
        let restarted = try TestServer(in: folder)
        desk.port = restarted.http.port
        try desk.waitForGeocoder()
        let addresses = answered.addresses.withLock { $0 }
        #expect(addresses.count == 500 && Set(addresses).count == 500 && !addresses.joined().contains("Known"))
        #expect(
            try desk.review.read("counts.doubt counts.count") == "no_match 250"
                && eventually { restarted.site.placeCount == 2750 })
    }

    @Test func theCensusGetsOneBatchInItsOwnFormAndAnErrorPageIsNotCached() throws {
        let (server, census) = (try TestServer(), try StandIn { _ in Response(text: "<html>Try later</html>") })
        let desk = try server.person(.admin)
        try desk.bring(
            [
                "a.csv":
                    "title,street,city,state,zip\nA,\"1 Main St, Apt 2\",Camden,NJ,8102\nB,2 Tie St\nC,3 No St\nD,4 Oak St"
            ], ["publish": true])
        try desk.choose("census", at: census)
        #expect(try eventually { try desk.review.read("geocoding.failure").contains("not the Census") })
        let (request, form) = (census.requests[0], String(decoding: census.requests[0].body, as: UTF8.self))
        #expect(
            request.path == ["locations", "addressbatch"] && form.contains("name=\"addressFile\"")
                && form.contains("Public_AR_Current"))
        #expect(form.contains(",Camden,NJ,08102\n") && form.contains(",2 Tie St,Philadelphia,PA,\n"))

        let working = try StandIn { request in
            let rows = String(decoding: request.body, as: UTF8.self).split(whereSeparator: \.isNewline).map {
                $0.split(separator: ",")
            }.filter { $0.count >= 4 }
            let answers = [
                "1": #""Match","Exact","1 MAIN ST","-75.16,39.95","1","L""#, "2": #""Tie""#, "3": #""No_Match""#,
                "4": #""Match","Non_Exact","4 ELM ST, PHILADELPHIA, PA","-75.16,39.95","1","L""#,
            ]
            return Response(
                text: rows.reversed().map { "\"\($0[0])\",\"\($0[1])\",\(answers[String($0[1].prefix(1))] ?? "")" }
                    .joined(separator: "\n"))
        }
        try desk.choose("census", at: working)
        try desk.waitForGeocoder()
        #expect(
            try server.liveTitles == ["A"]
                && desk.review.read("counts.doubt counts.count") == "no_match several_matches 1 2"
                && working.requests.count == 1)
    }

    @Test func aSearchTakesCoordinatesWithNoGeocoderAndIsCachedWithOne() throws {
        let (server, geocoder) = (try TestServer(), try StandIn { _ in Sample.nominatim((.home, 30)) })
        let desk = try server.person(.admin)
        #expect(try desk.editor("POST /search", ["query": "39.95 N, 75.16 W"]).json.read("candidates.lon") == "-75.16")
        #expect(try desk.editor("POST /search", ["query": "City Hall"]).fault == "409 no_geocoder")
        #expect(try desk.editor("PUT /settings", ["geocoder": "nominatim"]).fault == "400 invalid_field geocoder_url")
        let publicServer: JSONValue = ["geocoder": "nominatim", "geocoder_url": "https://nominatim.openstreetmap.org"]
        #expect(try desk.editor("PUT /settings", publicServer).fault == "400 invalid_field geocoder_contact")
        try desk.choose("nominatim", at: geocoder)
        for query in ["City Hall", "city hall"] {
            #expect(try desk.editor("POST /search", ["query": query]).json.read("candidates.lat") == "39.95")
        }
        #expect(geocoder.requests.count == 1)
    }
}
