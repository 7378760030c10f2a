import Foundation
import HereaboutsText
import Testing

/// How a retailer's deals follow changes to the shop, and what the retailer may learn of the readers.
@Suite struct ShopTests {
    private let market: Market
    private let admin: Client
    /// The retailer who owns the one shop, "s".
    private let grocer: Client

    init() throws {
        market = try Market()
        admin = try market.server.person(.admin)
        grocer = try market.server.person(.retailer)

        let grocerID = try grocer.editor("GET /session").json.read("account.id")
        try admin.editor("PUT /shops/s", ["title": "Grocer", "lat": 39.95, "lon": -75.16, "owner": grocerID])
    }

    /// Posts a deal titled "Soup" as the grocer, and returns its id.
    @discardableResult
    private func postDeal(start: Date? = nil) throws -> String {
        let deal: JSONValue = ["shop": "s", "title": "Soup", "start": start, "end": Date.noon + 7200]
        return try grocer.editor("POST /deals", deal).json.read("id")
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

        let deal = try admin.story(id)
        #expect(deal.read("places.lat") == "39.96")
        #expect(deal.read("places.lon") == "-75.17")
    }

    /// A retailer's counts are rounded down to ten, since an exact one could single a person out.
    @Test func aRetailerSeesNoSmallCount() throws {
        for number in 1...2 { try market.register(number) }
        try postDeal()
        try market.pass()

        let seenByAdmin = try admin.editor("GET /deals").json
        #expect(seenByAdmin.read("deals.funnel.targeted") == "2")
        #expect(seenByAdmin.read("deals.funnel.accepted") == "2")

        let seenByGrocer = try grocer.editor("GET /deals").json
        #expect(seenByGrocer.read("deals.funnel.targeted") == "0")
        #expect(seenByGrocer.read("deals.funnel.accepted") == "0")
    }
}
