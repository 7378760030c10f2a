import HereaboutsGeo
import HereaboutsStories
import HereaboutsText

extension EditTransaction {
    /// Adds or replaces a shop, or removes it if `shop` is nil. Its deals that have not ended follow it.
    package func setShop(_ id: String, to shop: Shop?) throws {
        let old = try connection.shops.shop(id: id)
        guard old?.json != shop?.json else { return }
        if old == nil, try connection.stories.record(id: id) != nil {
            throw FieldError("a story has this id", field: "id")
        }
        try revision()
        try connection.shops.delete(id: id)
        if let old { try unlist(id, from: Tile.touching(Area(old.circle)).map(\.key)) }

        if let shop {
            try connection.shops.insert(shop)
            try connection.removals.forget(.shop, id: id)
            // Phones need to know of a shop only if they are to report being inside it.
            if shop.deliveries.contains(.presence) { try list(shop: shop.story) }
        } else {
            try connection.removals.record(.shop, id: id)
        }
        if let old { try updateDeals(of: old, to: shop) }
    }

    /// - Parameter new: Nil if the shop is removed, which stops all of its deals.
    private func updateDeals(of old: Shop, to new: Shop?) throws {
        for record in try connection.deals.records(ofShop: old.id, endingAfter: now) {
            let deal = try record.story
            guard let delivery = deal.kind.route else { continue }
            guard let new else {
                try save(deal, as: .withdrawn, by: .automatic)
                continue
            }
            let hasLostDelivery = old.deliveries.contains(delivery) && !new.deliveries.contains(delivery)
            try save(new.applyingChanges(since: old, to: deal), as: hasLostDelivery ? .withdrawn : nil, by: .automatic)
        }
    }
}
