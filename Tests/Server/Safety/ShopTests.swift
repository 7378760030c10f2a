import Foundation
import HereaboutsText
import Testing

@Suite struct ShopTests {
    private let market: Market
    private let admin: Client
    private let grocer: Client

    init() throws {
        market = try Market()
        admin = try market.server.person(.admin)
        grocer = try market.server.person(.retailer)
        let owner = try grocer.editor("GET /session").json.read("account.id")
        try admin.editor("PUT /shops/s", ["title": "Grocer", "lat": 39.95, "lon": -75.16, "owner": owner])
    }

    private func postDeal(start: Date? = nil) throws -> String {
        try grocer.editor("POST /deals", ["shop": "s", "title": "Soup", "start": start, "end": Date.noon + 7200]).json
            .read("id")
    }

    @Test func removingAShopStopsItsDeals() throws {
        let id = try postDeal()
        #expect(try market.server.shows("Soup"))
        try admin.editor("DELETE /shops/s")
        #expect(try !market.server.shows("Soup"))
        #expect(try admin.story(id).read("status") == "withdrawn")
    }

    @Test func aScheduledDealMovesWithItsShop() throws {
        let id = try postDeal(start: .noon + 3600)
        try admin.editor("PUT /shops/s", ["lat": 39.96, "lon": -75.17])
        #expect(try admin.story(id).read("places.lat places.lon") == "39.96 -75.17")
    }

    @Test func aRetailerSeesNoSmallCount() throws {
        for number in 1...2 { try market.register(number) }
        _ = try postDeal()
        try market.pass()
        #expect(try admin.editor("GET /deals").json.read("deals.funnel.targeted deals.funnel.accepted") == "2 2")
        #expect(try grocer.editor("GET /deals").json.read("deals.funnel.targeted deals.funnel.accepted") == "0 0")
    }
}
