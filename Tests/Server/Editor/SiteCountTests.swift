import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsOSM
import HereaboutsText
import Testing

/// The views and arrivals that the public site reports, and what the Counts page makes of them and of the stories.
@Suite struct SiteCountTests {
    private static let daySeconds: TimeInterval = 86_400

    @Test func onlyPublicStoriesCountAndTheAnswerIsTheSameForAnyOther() throws {
        let embargoed = Story.at(0, id: "embargoed") { $0.schedule.start = .noon + 60 }
        let expired = Story.at(0, id: "expired") { $0.schedule.end = .noon + 1 }
        let server = try TestServer([.at(0), .at(0, id: "draft"), .at(0, id: "withdrawn"), embargoed, expired])
        let admin = try server.person(.admin)
        try admin.bulk("draft", ["draft"])
        try admin.bulk("withdraw", ["withdrawn"])
        server.pass(seconds: 2)

        for id in ["a", "draft", "withdrawn", "embargoed", "expired", "unknown\0"] {
            let answer = try server.stranger(
                "POST /v1/site-counts", ["views": [id, id], "arrivals": [id]] as JSONValue)
            #expect(answer.status == 204, "\(id)")
            #expect(answer.cookies == [])
        }

        let rows = try admin.editor("GET /counts.csv").text.split(separator: "\r\n")
        #expect(rows.first?.hasSuffix(#""shown","opened","views","arrivals""#) == true)
        #expect(rows.dropFirst() == [#""2026-05-16","a","Story a",0,0,1,1"#])
    }

    @Test func aReportWithTooManyIDsOrAnythingElseIsRefused() throws {
        let reader = try TestServer()
        let tooMany: JSONValue = ["arrivals": Array(repeating: "a", count: 101)]
        let withPosition: JSONValue = ["views": ["a"], "lat": 39.95]

        #expect(try reader.stranger("POST /v1/site-counts", tooMany).fault == "400 invalid_field arrivals")
        #expect(try reader.stranger("POST /v1/site-counts", withPosition).fault == "400 invalid_field lat")
    }

    @Test func aPeriodIsComparedWithTheOneJustBefore() throws {
        let server = try TestServer([.at(0)])
        // On the first of five days there is one view, on the second two, and so on.
        for viewCount in 1...5 {
            server.pass(seconds: Self.daySeconds)
            for _ in 1...viewCount { try server.stranger("POST /v1/site-counts", ["views": ["a"]] as JSONValue) }
        }

        let counts = try server.person(.contributor).editor("GET /counts?days=2").json

        #expect(counts.all("days.views") == ["4", "5"])
        #expect(counts.read("totals.views") == "9")
        #expect(counts.read("previous.views") == "5")
    }

    // MARK: Where there are few stories

    @Test func neighbourhoodsAreListedByTheirLiveStoriesWithTheFewestFirst() throws {
        let twiceInOldTown = Story.at(0, id: "twice") { $0.places += Story.at(200, id: "second").places }
        let embargoed = Story.at(0, 3000, id: "embargoed") { $0.schedule.start = .noon + 60 }
        // Story "a" is inside Old Town's outline, though Eastside's point is nearer than Old Town's middle.
        let server = try TestServer([.at(450), twiceInOldTown, .at(1500, id: "east"), .at(9000, id: "far"), embargoed])
        var extract = ExtractWriter.withOneStreet
        let oldTown = ["place": "neighbourhood", "name": "Old Town"]
        extract.addArea(corners: [.at(-500, -500), .at(500, -500), .at(500, 500), .at(-500, 500)], tags: oldTown)
        extract.addNode(at: .home, tags: oldTown)
        extract.addNode(at: .at(700), tags: ["place": "suburb", "name": "Eastside"])
        extract.addNode(at: .at(0, 3000), tags: ["place": "quarter", "name": "Uptown"])
        extract.addNode(at: .at(100), tags: ["place": "city", "name": "The City"])
        try extract.write(to: server.scratch["town.osm.pbf"].path)
        try server.importTownMap(fromPath: server.scratch["town.osm.pbf"].path)

        let coverage = try server.person(.contributor).editor("GET /coverage").json

        #expect(coverage.all("districts.title") == ["Uptown", "Eastside", "Old Town"])
        #expect(coverage.all("districts.count") == ["0", "1", "2"])
    }

    @Test func withNoLocalMapTheHomeAreaIsDividedIntoSquares() throws {
        let server = try TestServer([.at(-100, 100), .at(-120, 90, id: "b"), .at(100, -100, id: "c")])
        let admin = try server.person(.admin)
        try admin.configure(["home": ["lat": 39.95, "lon": -75.16, "radius": 240] as JSONValue])

        let coverage = try admin.editor("GET /coverage").json

        #expect(coverage.read("is_grid") == "true")
        #expect(coverage.all("districts.title") == ["A2", "B1", "B2", "A1"])
        #expect(coverage.all("districts.count") == ["0", "0", "1", "2"])
    }
}
