import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// A retailer's place, with the limits that an editor set on its deals.
package struct Shop: JSONConvertible {
    /// As tiles list it. The title is its name, and the publisher is the retailer.
    let story: Story
    /// The account that may post its deals.
    var owner: String
    let dailyDeals: Int
    let largestRadiusMeters: Double
    let routes: [DealRoute]
    /// What its deals get. A retailer cannot choose it.
    let priority: Int

    var circle: GeoCircle { story.places[0].area.bounds }

    package init(_ fields: JSONFields, id: String) throws(FieldError) {
        let (name, place) = (try fields.required("title", .string).trimmed, try Place(fields, defaultID: id))
        guard place.area.polygons.isEmpty, place.area.bounds.radiusMeters <= 500 else {
            throw FieldError("a shop is a circle of 500 m or less", field: "radius")
        }
        let text = { (member: String) throws(FieldError) in
            try fields.optional(member, .string).flatMap { $0.trimmed.isEmpty ? nil : $0.trimmed }
        }
        var story = Story(
            id: id, title: name, publisher: try text("publisher") ?? name, places: [Place(id: id, area: place.area)])
        (story.kind, story.city) = (.shop, try text("city"))
        try story.checkLimits(namingPlaces: false)
        (self.story, owner, routes) = (
            story, try text("owner")?.printable ?? "",
            try fields.optional("routes", .list(of: .choice)) ?? [.freshFix, .cachedFix]
        )
        (dailyDeals, priority) = (
            try fields.optional("daily_deals", .integer(in: 0...1000)) ?? 2,
            try fields.optional("priority", .integer(in: -1000...1000)) ?? 0
        )
        largestRadiusMeters =
            try fields.optional("largest_radius", .number(in: 100...Story.largestRadiusMeters)) ?? 1000
    }

    package var json: JSONValue {
        story.places[0].circleJSON + [
            "id": story.id, "title": story.title, "publisher": story.publisher, "city": story.city, "owner": owner,
            "daily_deals": dailyDeals,
            "largest_radius": largestRadiusMeters, "routes": routes.map(\.rawValue), "priority": priority,
        ]
    }
}

extension Connection {
    func shops() throws -> [Shop] {
        try rows("SELECT id, document FROM shops ORDER BY id") {
            try Shop(JSONFields(JSONValue(parsing: $0.text(1), file: "a stored shop")), id: $0.text(0))
        }
    }

    /// Whether a story is a deal that was posted from a shop which is gone.
    func isDealOfRemovedShop(_ storyID: String) throws -> Bool {
        try number(
            "SELECT 1 FROM deals WHERE story_id = ? AND shop <> '' AND shop NOT IN (SELECT id FROM shops)", [storyID])
            > 0
    }

    func shop(_ id: String) throws -> Shop? {
        try rows("SELECT document FROM shops WHERE id = ?", [id]) {
            try Shop(JSONFields(JSONValue(parsing: $0.text(0), file: "a stored shop")), id: id)
        }.first
    }
}

extension Edit {
    /// Nil removes the shop. It is in the tiles only if it may use presence.
    package func setShop(_ id: String, to shop: Shop?) throws {
        let old = try connection.shop(id)
        guard old?.json != shop?.json else { return }
        guard try old != nil || connection.story(id) == nil else {
            throw FieldError("a story has this id", field: "id")
        }
        _ = try revision()
        try connection.execute("DELETE FROM shops WHERE id = ?", id)
        if let old { try unlist(id, from: Tile.touching(Area(old.circle)).map(\.key)) }
        if let shop {
            try connection.execute("INSERT INTO shops VALUES (?, ?, ?)", id, shop.owner, shop.json.line)
            try connection.forgetRemoval(of: .shop, id: id)
            try list(shop)
        } else {
            try connection.recordRemoval(of: .shop, id: id)
        }
        if let old { try updateDeals(of: old, to: shop) }
    }

    func list(_ shop: Shop) throws {
        guard shop.routes.contains(.presence) else { return }
        _ = try list(EncodedStory(shop.story, as: .published, silencing: []))
    }

    /// Brings the deals that have not ended into line with their shop.
    ///
    /// - Parameter new: Nil if the shop is removed, which stops them all.
    private func updateDeals(of old: Shop, to new: Shop?) throws {
        var filter = StoryFilter()
        filter.require("id IN (SELECT story_id FROM deals WHERE shop = ?)", old.story.id)
        filter.require("ends > ?", now.timeIntervalSince1970)
        for record in try connection.stories(filter) {
            let deal = try record.story
            guard let route = deal.kind.route else { continue }
            let hasLostRoute = old.routes.contains(route) && new?.routes.contains(route) != true
            let status: StoryRecord.Status? = new == nil || hasLostRoute ? .withdrawn : nil
            try save(new?.adopting(deal, from: old) ?? deal, as: status, by: .automatic)
        }
    }
}

extension Shop {
    /// A deal with whatever has changed in its shop. What an editor gave the deal in place of the shop's own stays.
    fileprivate func adopting(_ deal: Story, from old: Shop) -> Story {
        var deal = deal
        if deal.publisher == old.story.publisher { deal.publisher = story.publisher }
        if deal.city == old.story.city { deal.city = story.city }
        if deal.priority == old.priority { deal.priority = priority }
        for (index, place) in deal.places.enumerated() where place.area.polygons.isEmpty {
            guard place.area.bounds.center == old.circle.center else { continue }
            var radius = place.area.bounds.radiusMeters
            if deal.kind.route == .presence {
                radius = circle.radiusMeters
            } else if radius <= old.largestRadiusMeters {
                radius = min(radius, largestRadiusMeters)
            }
            deal.places[index].area = Area(GeoCircle(center: circle.center, radiusMeters: radius))
        }
        return deal
    }
}
