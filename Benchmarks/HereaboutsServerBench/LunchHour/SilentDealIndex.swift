import HereaboutsGeo
import HereaboutsModel
import HereaboutsWire

/// The silent deals of a ``LunchHour``, by the tiles of the map that they reach. The server knows each install's tile,
/// and chooses by that which installs to wake.
struct SilentDealIndex {
    private var dealsByTile: [Tile: [LunchDeal]] = [:]

    /// A deal reaches each tile that its circle touches, after the circle is widened by `marginMeters`.
    init(_ deals: [LunchDeal], marginMeters: Double) {
        for deal in deals where deal.isSilent {
            let reach = GeoCircle(center: deal.circle.center, radiusMeters: deal.circle.radiusMeters + marginMeters)
            for tile in Tile.touching(Area(reach)) {
                dealsByTile[tile, default: []].append(deal)
            }
        }
    }

    /// Whether any deal reaches an install's tile, is not muted by it, and meets a further condition.
    func hasDeal(for install: Registration, where condition: (LunchDeal) -> Bool = { _ in true }) -> Bool {
        guard let tile = install.tile, let deals = dealsByTile[tile] else { return false }
        return deals.contains { condition($0) && !$0.isMuted(by: install) }
    }
}
