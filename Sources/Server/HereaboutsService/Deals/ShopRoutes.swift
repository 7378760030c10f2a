import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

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
                        },
                        "retailers": retailers.map { ["id": $0.id, "name": $0.name] as JSONValue },
                    ])
                }
            },
            Route(editor: "PUT", "/shops/{id}", needing: .publish) { call in
                let shop = try Shop(call.fields(), id: call.values[0])
                try site.edit(as: call.label(.settings, "Set the shop \(shop.story.title.quoted)")) {
                    try $0.setShop(call.values[0], to: shop)
                }
                return Response(json: shop.json)
            },
            Route(editor: "DELETE", "/shops/{id}", needing: .publish) { call in
                try site.edit(as: call.label(.settings, "Removed a shop")) { try $0.setShop(call.values[0], to: nil) }
                return .empty
            },
        ]
    }
}
