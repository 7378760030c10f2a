import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

struct ShopRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route(retailer: "GET", "/shops") { call in
                try site.database.read { connection in
                    let retailers = try connection.accounts().filter { $0.role == .retailer && call.retailer == nil }
                    return Response(json: [
                        "shops": try connection.shops().filter { call.retailer ?? $0.owner == $0.owner }.sorted {
                            $0.story.title < $1.story.title
                        }.map(\.versionedJSON),
                        "retailers": retailers.map { ["id": $0.id, "name": $0.name] as JSONValue },
                    ])
                }
            },
            Route(editor: "PUT", "/shops/{id}", needing: .publish, update),
            Route(editor: "DELETE", "/shops/{id}", needing: .publish) { call in
                try site.edit(as: call.label(.settings, "Removed a shop"), priority: .urgent) {
                    try $0.setShop(call.values[0], to: nil)
                }
                return .empty
            },
        ]
    }

    /// What is left out stays as it is.
    private func update(_ call: Call) throws -> Response {
        let id = call.values[0]
        _ = try call.fields()
        return try site.edit(as: call.label(.settings)) { edit in
            let old = try edit.connection.shop(id.printable)
            let shop = try Shop(JSONFields((old?.json ?? [:]) + call.json()), id: id)
            try call.requireVersion(old?.contentVersion ?? 0, mayBeOmitted: true)
            edit.label.summary = "Set the shop \(shop.story.title.quoted)"
            try edit.setShop(id, to: shop)
            return Response(json: shop.versionedJSON + edit.silenced.json)
        }
    }
}
