import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

struct AreaRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route(editor: "GET", "/areas", needing: .read) { _ in
                Response(json: ["areas": try site.database.read { try $0.areas() }])
            },
            Route(editor: "PUT", "/areas/{id}", needing: .publish) { call in
                let area = try NoAlertArea(call.fields(), id: call.values[0])
                try site.edit(as: call.label(.settings, "Set the no-alert area \((area.place.title ?? "").quoted)")) {
                    try $0.setArea(call.values[0], to: area)
                }
                return Response(json: area.json)
            },
            Route(editor: "DELETE", "/areas/{id}", needing: .publish) { call in
                try site.edit(as: call.label(.settings, "Removed a no-alert area")) {
                    try $0.setArea(call.values[0], to: nil)
                }
                return .empty
            },
        ]
    }
}
