import HereaboutsAccounts
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// The shops from which deals are posted. Editors set them up, and a retailer can only see its own.
struct ShopRoutes: RouteGroup {
    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/editor/api/shops", access: .personOrRetailer(.publish), work: .reads, list),
            Route("PUT", "/editor/api/shops/{id}", access: .person(.publish), work: .edits, set),
            Route("DELETE", "/editor/api/shops/{id}", access: .person(.publish), work: .edits, remove),
        ]
    }

    /// The newsroom also gets the retailers' accounts, from which to choose a shop's owner.
    private func list(_ context: RequestContext) throws -> Response {
        try site.database.read { connection in
            let shops = try connection.shops.all().filter { $0.isOpen(toRetailer: context.retailerID) }
            let retailers = context.retailerID == nil ? try connection.accounts.all(withRole: .retailer) : []
            return Response(json: [
                "shops": shops.sorted { $0.name < $1.name }.map(\.versionedJSON),
                "retailers": retailers.map { ["id": $0.id, "name": $0.name] as JSONValue },
            ])
        }
    }

    /// What the body leaves out stays as it is.
    private func set(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let changes = try context.bodyJSON()
        // This only checks that the body is an object.
        _ = try JSONFields(changes)
        return try site.edit(as: context.label(.settings)) { edit in
            let old = try edit.connection.shops.shop(id: id.printable)
            let shop = try Shop(JSONFields((old?.json ?? [:]) + changes), id: id)
            try context.checkVersionIfGiven(old?.contentVersion ?? 0)
            edit.label.summary = "Set the shop \(shop.name.quoted)"
            try edit.setShop(id, to: shop)
            return Response(json: shop.versionedJSON + edit.silenced.json)
        }
    }

    private func remove(_ context: RequestContext) throws -> Response {
        try site.edit(as: context.label(.settings, "Removed a shop"), priority: .urgent) { edit in
            try edit.setShop(context.pathParameter("id"), to: nil)
        }
        return .empty
    }
}
