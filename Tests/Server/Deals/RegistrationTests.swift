import Foundation
import HereaboutsWire
import Testing

@Suite struct RegistrationTests {
    private let market: Market

    init() throws {
        market = try Market()
    }

    @Test func anInstallIsItsOwnAndIsDeletedOnRequestOrInTime() throws {
        let count = {
            try self.market.server.site.database.read {
                try $0.rows("SELECT COUNT(*), COUNT(whereabouts) FROM installs") { [$0.int(0), $0.int(1)] }[0]
            }
        }
        for number in 1...2 { try market.register(number, at: 0) }
        let stranger = Client(port: market.server.http.port, key: Market.token(2))
        #expect(
            try stranger("DELETE /v1/installs/install-000000010").status == 403
                && stranger("PUT /v1/installs/install-000000010", Registration(token: Market.token(7))).status == 403)
        #expect(try market.register(3) { $0.token = "nonsense" }.fault == "400 invalid_field token")
        #expect(try stranger("DELETE /v1/installs/install-000000020").status == 204 && count() == [1, 1])
        try market.pass(4 * 3600 + 1)
        #expect(try count() == [1, 0])
        // In one step it would be a jump of the clock.
        for _ in 1...45 { try market.pass(2 * 86_400) }
        #expect(try count() == [0, 0])
    }
}
