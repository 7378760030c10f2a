import Foundation
import HereaboutsText
import Testing

@Suite struct RetailerTests {
    private let market: Market

    init() throws {
        market = try Market()
    }

    @Test func aRetailerHasItsOwnShopsAndItsQuota() throws {
        let (admin, grocer, rival) = (
            try market.server.person(.admin), try market.server.person(.retailer),
            try market.server.person(.retailer, named: "rival")
        )
        let owner = try grocer.editor("GET /session").json.read("account.id")
        try admin.editor(
            "PUT /shops/s1",
            [
                "title": "Grocer", "lat": 39.95, "lon": -75.16, "owner": owner, "daily_deals": 1,
                "routes": ["fresh_fix", "presence"],
            ])
        for number in 1...12 {
            try market.register(number) { ($0.shops, $0.dailyPushes) = (number == 1 ? ["s1"] : [], 2) }
        }
        let deal: JSONValue = [
            "shop": "s1", "title": "Soup", "end": Date.noon + 600, "route": "presence", "priority": 99,
            "publisher": "Someone else",
        ]
        #expect(
            try rival.editor("POST /deals", deal).fault == "400 invalid_field shop"
                && rival.editor("GET /shops").ids("shops") == [])
        try admin.editor("PUT /shops/s2", ["title": "The Oven", "lat": 39.95, "lon": -75.16])
        #expect(
            try grocer.editor("POST /deals", deal + ["categories": ["the oven"]]).fault
                == "400 invalid_field categories")
        #expect(try grocer.editor("POST /deals", deal + ["radius": 1001]).fault == "400 invalid_field radius")
        #expect(try grocer.editor("POST /deals", deal + ["route": "last_location"]).fault == "400 invalid_field route")
        #expect(
            try grocer.editor("POST /deals/estimate", deal).json.read("installs.fresh_fix installs.presence") == "10 0")
        #expect(
            try grocer.editor("POST /deals/test", deal + ["install": "install-000000020"]).json.read("accepted")
                == "true" && market.reached == [2])
        let id = try grocer.editor("POST /deals", deal).json.read("id")
        try market.pass()
        #expect(try market.reached == [2, 1] && grocer.editor("POST /deals", deal).fault == "429 quota_used")
        #expect(
            try grocer.editor("GET /deals").json.read("deals.publisher deals.priority deals.funnel.accepted")
                == "Grocer 0" && rival.editor("GET /deals").ids("deals") == [])
        #expect(
            try rival.editor("POST /deals/\(id)/stop").status == 404
                && grocer.editor("POST /deals/\(id)/stop").status == 204)
        let export = try admin.editor("GET /export.jsonl").text
        let folder = try Scratch()
        try folder.write("export", export)
        #expect(try folder.hereabouts("import export").status == 0 && folder.hereabouts("export").output == export)
    }
}
