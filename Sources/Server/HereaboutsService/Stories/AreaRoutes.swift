import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

struct AreaRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route(editor: "GET", "/areas", needing: .read) { _ in
                Response(json: ["areas": try site.database.read { try $0.areas().map(\.versionedJSON) }])
            },
            Route(editor: "PUT", "/areas/{id}", needing: .publish) { call in
                let area = try NoAlertArea(call.fields(), id: call.values[0])
                let label = call.label(.settings, "Set the no-alert area \((area.place.title ?? "").quoted)")
                return try site.edit(as: label, priority: .urgent) { edit in
                    let old = try edit.gate.areas.first { $0.place.id == area.place.id }
                    try call.requireVersion(old?.contentVersion ?? 0, mayBeOmitted: true)
                    try edit.setArea(call.values[0], to: area)
                    return Response(json: area.versionedJSON + edit.silenced.json)
                }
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
