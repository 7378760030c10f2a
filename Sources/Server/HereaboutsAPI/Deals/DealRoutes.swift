import Foundation
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsPush
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// Posting, trying and stopping deals, and seeing how they have done. A retailer has only those of its own shops.
struct DealRoutes: RouteGroup {
    let site: Site
    let outbox: Outbox

    var routes: [Route] {
        [
            Route("GET", "/editor/api/deals", access: .personOrRetailer(.publish), work: .reads, list),
            Route("POST", "/editor/api/deals", access: .personOrRetailer(.publish), work: .edits, post),
            Route("POST", "/editor/api/deals/estimate", access: .personOrRetailer(.publish), work: .reports, estimate),
            Route("POST", "/editor/api/deals/test", access: .personOrRetailer(.publish), work: .lookups, sendTest),
            Route("POST", "/editor/api/deals/{id}/stop", access: .personOrRetailer(.publish), work: .edits, stop),
            Route("GET", "/v1/stories/{id}/funnel", access: .keyOrPerson(.read), work: .reads, funnel),
        ]
    }

    private func list(_ context: RequestContext) throws -> Response {
        let deals = try site.database.read { try PostedDeal.newest(forRetailer: context.retailerID, in: $0) }
        let failure = context.retailerID == nil ? outbox.failure : nil
        return Response(json: ["deals": deals, "has_push": !outbox.senders.isEmpty, "failure": failure])
    }

    private func post(_ context: RequestContext) throws -> Response {
        try site.edit(as: context.label(.edit)) { edit in
            let id = try edit.postDeal(form(context, edit.connection), owner: context.accountID)
            // A retailer is told that its deal is silenced, but not by what.
            let silenced = edit.silenced.named.map { context.retailerID == nil ? $0.json : ["place": $0.place.id] }
            return Response(status: 201, json: ["id": id, "silenced": silenced.isEmpty ? nil : silenced])
        }
    }

    private func estimate(_ context: RequestContext) throws -> Response {
        let sizes = try site.database.read { try form(context, $0).estimatedAudienceSizes() }
        var installs: [String: JSONValue] = [:]
        for (delivery, size) in sizes { installs[delivery.rawValue] = size.json }
        return Response(json: ["installs": JSONValue.object(installs)])
    }

    private func sendTest(_ context: RequestContext) throws -> Response {
        let installID = try context.bodyFields().required("install", .string).trimmed.printable
        let deal = try site.database.read { try form(context, $0).checkedDeal() }
        let pusher = TestPusher(site: site, senders: outbox.senders)
        let outcome = try pusher.send(deal, toInstall: installID, byAccount: context.accountID)
        return Response(json: ["accepted": outcome == .accepted, "explanation": outcome.explanation])
    }

    private func stop(_ context: RequestContext) throws -> Response {
        try site.edit(as: context.label(.edit), priority: .urgent) { edit in
            try edit.stopDeal(id: context.pathParameter("id"), byRetailer: context.retailerID)
        }
        return .empty
    }

    private func funnel(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let funnel = try site.database.read { connection in
            guard try connection.stories.record(id: id)?.story.isDeal == true else { throw DealError.dealNotFound }
            return try connection.funnels.funnel(ofDeal: id)
        }
        return Response(json: funnel.json)
    }

    private func form(_ context: RequestContext, _ connection: Connection) throws -> DealForm {
        try DealForm(context.bodyJSON(), fromRetailer: context.retailerID, in: connection, at: site.now())
    }
}
