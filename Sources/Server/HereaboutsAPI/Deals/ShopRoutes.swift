import HereaboutsAccounts
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// The routes for the shops from which deals are posted. Editors set the shops up.
///
/// A *retailer* is a shop owner's account. `retailerID` is nil if the caller is from the newsroom (the publisher's own
/// staff). A retailer can list its own shops, and can change none.
///
/// `site.edit` runs one database transaction, which the site's history of changes lists under the given label.
struct ShopRoutes: RouteGroup {
    let site: Site

    /// In each route, `access` says who may call it, and `work` names the queue of threads that runs its handler.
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

    /// Makes a shop or changes one. A member that the body leaves out keeps its stored value.
    private func set(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let changes = try context.bodyJSON()
        // This only checks that the body is an object.
        _ = try JSONFields(changes)
        return try site.edit(as: context.label(.settings)) { edit in
            // The id is whatever the caller sent, and has not been checked yet. So for this look-up, `printable` turns
            // any control character in it into a space.
            let old = try edit.connection.shops.shop(id: id.printable)
            // `+` merges two JSON objects, and the members of the right one win.
            let mergedJSON: JSONValue = (old?.json ?? [:]) + changes
            let shop = try Shop(JSONFields(mergedJSON), id: id)
            // Refuses the write if the shop has changed since the caller read it. The version is a hash of the shop's
            // content, and 0 for a shop that does not exist yet.
            try context.checkVersionIfGiven(old?.contentVersion ?? 0)
            edit.label.summary = "Set the shop \(shop.name.quoted)"
            try edit.setShop(id, to: shop)
            // The shop's deals move with it. `silenced` lists any that now reach into a no-alert area, such as one
            // round a school, and so will not alert.
            return Response(json: shop.versionedJSON + edit.silenced.json)
        }
    }

    /// Removes a shop, which also stops its deals. An `.urgent` write may use the disk space that is held in reserve,
    /// so it works even when the disk is full.
    private func remove(_ context: RequestContext) throws -> Response {
        try site.edit(as: context.label(.settings, "Removed a shop"), priority: .urgent) { edit in
            try edit.setShop(context.pathParameter("id"), to: nil)
        }
        return .empty
    }
}
