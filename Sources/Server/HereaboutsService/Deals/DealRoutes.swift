import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsPush
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// Posting, trying, stopping and following deals. A retailer sees only those of its own shops.
struct DealRoutes {
    let site: Site
    let outbox: Outbox

    var routes: [Route] {
        [
            Route(retailer: "GET", "/deals", list), Route(retailer: "POST", "/deals", post),
            Route(retailer: "POST", "/deals/estimate", work: .reports, estimate),
            Route(retailer: "POST", "/deals/test", work: .lookups, test),
            Route(retailer: "POST", "/deals/{id}/stop", stop),
            Route("GET", "/v1/stories/{id}/funnel", needing: .read) { call in
                try site.database.read { connection in
                    guard try connection.story(call.values[0])?.story.isDeal == true else { throw Self.missing }
                    return Response(json: try Funnel.json(of: call.values[0], isRounded: false, in: connection))
                }
            },
        ]
    }

    private static let missing = HTTPError(404, "not_found", "there is no such deal")

    private func list(_ call: Call) throws -> Response {
        let deals = try site.database.read { connection in
            try connection.rows(
                "SELECT story_id FROM deals JOIN stories ON id = story_id WHERE '' = ? OR shop IN (SELECT id FROM shops WHERE owner = ?) ORDER BY created DESC, story_id LIMIT 100",
                [call.retailer ?? "", call.retailer ?? ""]
            ) { $0.text(0) }.compactMap(connection.story).map {
                try $0.story.head + [
                    "status": $0.status.rawValue,
                    "funnel": Funnel.json(of: $0.id, isRounded: call.retailer != nil, in: connection),
                ]
            }
        }
        return Response(json: [
            "deals": deals, "has_push": !outbox.senders.isEmpty, "failure": call.retailer == nil ? outbox.failure : nil,
        ])
    }

    private func post(_ call: Call) throws -> Response {
        try site.edit(as: call.label(.edit)) { edit in
            let (deal, shop) = try read(call, edit.connection)
            let today = try edit.connection.number(
                "SELECT COUNT(*) FROM deals WHERE shop = ? AND created > ?",
                [shop.story.id, edit.now.timeIntervalSince1970 - 86_400])
            guard today < shop.dailyDeals || call.retailer == nil else {
                throw HTTPError(429, "quota_used", "this shop has used its quota of \(shop.dailyDeals) in 24 hours")
            }
            edit.label.summary = "Posted the deal \(deal.title.quoted)"
            try edit.save(deal, as: .published, by: .person, owner: call.caller?.account?.id ?? "")
            try edit.connection.execute("UPDATE deals SET shop = ? WHERE story_id = ?", shop.story.id, deal.id)
            // A retailer is told that its deal is silenced, but not by what.
            let silenced = edit.silenced.named.map { call.retailer == nil ? $0.json : ["place": $0.place.id] }
            return Response(status: 201, json: ["id": deal.id, "silenced": silenced.isEmpty ? nil : silenced])
        }
    }

    private func estimate(_ call: Call) throws -> Response {
        let sizes = try site.database.read { connection in
            var (deal, shop) = try read(call, connection, isDraft: true)
            let areas = try connection.areas()
            return try DealRoute.allCases.map { route in
                deal.kind = .deal(route)
                let size = try Audience(of: deal, shops: [shop], avoiding: areas).size(in: connection, at: site.now())
                // Estimates have no quota, so an exact one would show people coming and going.
                return (route.rawValue, Funnel.rounded(size).json)
            }
        }
        return Response(json: ["installs": JSONValue.object(Dictionary(uniqueKeysWithValues: sizes))])
    }

    /// A visible push to one phone, which its holder names by the id that the app shows. It counts towards no cap, so it has a limit of its own.
    private func test(_ call: Call) throws -> Response {
        let (id, now) = (try call.fields().required("install", .string).trimmed.printable, site.now())
        var (deal, _) = try site.database.read { try read(call, $0) }
        let install = try site.database.write { connection in
            try connection.countUse(of: "test by " + (call.caller?.account?.id ?? ""), upTo: 10, now: now)
            return try connection.rows(
                "SELECT \(Install.columns) FROM installs WHERE id = ? AND token IS NOT NULL", [id], as: Install.init
            ).first
        }
        guard let install, let token = install.token else {
            throw FieldError("no phone that takes deals has this id", field: "install")
        }
        guard let sender = outbox.senders[isSandbox: install.isSandbox] else {
            throw HTTPError(
                409, "no_push_key", "the server has no APNs key for \(install.isSandbox ? "the sandbox" : "production")"
            )
        }
        (deal.title, deal.kind) = ("Test: " + deal.title, .story)
        let message = Push.Message(
            payload: DealPush(.alert(deal, sent: now), expires: now + 300).payload, isSilent: false, expires: now + 300,
            collapseID: "hereabouts.test")
        let outcome = sender.send([Push(token: token, message: message)]) { true }[0]
        return Response(json: ["accepted": outcome == .accepted, "explanation": outcome.explanation])
    }

    private func stop(_ call: Call) throws -> Response {
        try site.edit(as: call.label(.edit), priority: .urgent) { edit in
            let owner = try edit.connection.rows(
                "SELECT COALESCE(owner, '') FROM deals LEFT JOIN shops ON id = shop WHERE story_id = ?",
                [call.values[0]]
            ) { $0.text(0) }.first
            guard let owner, call.retailer ?? owner == owner,
                let deal = try edit.connection.story(call.values[0])?.story
            else { throw Self.missing }
            edit.label.summary = "Stopped the deal \(deal.title.quoted)"
            try edit.save(deal, as: .withdrawn, by: .person)
            return .empty
        }
    }

    /// The place, the publisher and the priority are the shop's.
    ///
    /// - Parameter isDraft: It need have no words or times yet.
    private func read(_ call: Call, _ connection: Connection, isDraft: Bool = false) throws -> (Story, Shop) {
        let (body, fields, now) = (try call.json(), try call.fields(), site.now())
        guard let shop = try connection.shop(fields.required("shop", .string).printable),
            call.retailer ?? shop.owner == shop.owner
        else {
            throw FieldError("choose one of your shops", field: "shop")
        }
        let (id, route) = (UUID().uuidString.lowercased(), try fields.optional("route", .choice) ?? DealRoute.freshFix)
        let own = ["title", "blurb", "link", "image", "categories", "start", "end"].compactMap { name in
            body[name].map { (name, $0) }
        }
        var deal = try Story(JSONFields(["id": id, "title": ""] + .object(Dictionary(uniqueKeysWithValues: own))))
        let radius =
            try fields.optional(
                "radius",
                .number(in: 50...(call.retailer == nil ? Story.largestRadiusMeters : shop.largestRadiusMeters)))
            ?? min(400, shop.largestRadiusMeters)
        // A deal for those inside is told to nobody outside, by either path.
        deal.places = [
            Place(
                id: id,
                area: Area(
                    route == .presence && !isDraft
                        ? shop.circle : GeoCircle(center: shop.circle.center, radiusMeters: radius)))
        ]
        (deal.kind, deal.city, deal.publisher, deal.priority, deal.published) = (
            .deal(route), shop.story.city, shop.story.publisher, shop.priority, now
        )
        guard !isDraft else { return (deal, shop) }
        guard shop.routes.contains(route) || call.retailer == nil && route != .presence else {
            throw FieldError("this shop may not use that route", field: "route")
        }
        // A reader's favourites are categories and retailers alike.
        let rivals = Set(try connection.shops().compactMap(\.story.publisher?.topic)).subtracting([
            shop.story.publisher?.topic ?? ""
        ])
        if let name = deal.categories.first(where: { rivals.contains($0.topic) }) {
            throw FieldError("\(name.quoted) is the name of another retailer", field: "categories")
        }
        try deal.checkLimits(namingPlaces: false)
        guard let end = deal.schedule.end, end > now, end.since(now) <= 31 * 86_400 else {
            throw FieldError("a deal must end within the next 31 days", field: "end")
        }
        return (deal, shop)
    }
}
