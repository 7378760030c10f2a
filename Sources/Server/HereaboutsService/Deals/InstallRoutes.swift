import Foundation
import HereaboutsEngine
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// What a phone that takes deals calls.
struct InstallRoutes {
    private static let events = Set(DealEvent.steps + Decision.Reason.all.map(\.rawValue))

    let site: Site
    /// Without a key to push with, an install is of no use, and none is stored.
    let hasPush: Bool
    let limit: RegistrationLimit

    var routes: [Route] {
        [
            Route("PUT", "/v1/installs/{id}", needing: nil) { call in
                do {
                    return try register(call)
                } catch {
                    limit.count(.refused)
                    throw error
                }
            },
            Route("DELETE", "/v1/installs/{id}", needing: nil, delete),
            Route("POST", "/v1/deal-events", needing: nil, count),
        ]
    }

    private func register(_ call: Call) throws -> Response {
        let ((id, secret), now) = (try credentials(call), site.now())
        guard hasPush else {
            throw HTTPError(409, "no_push_key", "this server has no APNs key, and so takes no installs")
        }
        guard call.request.body.count <= Registration.largestBytes else {
            throw HTTPError(413, "too_large", "a registration may have \(Registration.largestBytes >> 10) KB")
        }
        let registration = try Registration(call.fields())
        return try site.database.write { connection in
            let isNew = try connection.number("SELECT 1 FROM installs WHERE id = ?", [id]) == 0
            if isNew { try limit.admitNewInstall(from: call.client, at: now) }
            guard try connection.register(registration, as: id, secret: secret, at: now) else { throw Self.refusal }
            limit.count(isNew ? .new : .renewed)
            let pushed = try connection.rows(
                "SELECT story_id, MIN(sent) FROM pushes WHERE install = (SELECT number FROM installs WHERE id = ?) AND state IN ('accepted', 'unknown') AND is_visible = 1 AND sent > ? GROUP BY story_id",
                [id, now.timeIntervalSince1970 - 86_400]
            ) { ["story": $0.text(0), "sent": Date(timeIntervalSince1970: $0.double(1) ?? 0)] as JSONValue }
            return Response(json: ["pushed": pushed]).with("Cache-Control", "no-store")
        }
    }

    private func delete(_ call: Call) throws -> Response {
        let (id, secret) = try credentials(call)
        try site.database.write(.urgent) { connection in
            for (number, hash) in try connection.rows(
                "SELECT number, secret FROM installs WHERE id = ?", [id], as: { ($0.int(0), $0.text(1)) })
            {
                guard hash == APIKey.hash(of: secret) else { throw Self.refusal }
                try connection.removeInstall(number)
            }
        }
        return .empty
    }

    /// What is not known is dropped in silence, since it may be from a later SDK.
    private func count(_ call: Call) throws -> Response {
        guard try call.fields().required("events", .list(of: .object)).count <= DealEvent.maxPerReport else {
            throw FieldError("a report may have \(DealEvent.maxPerReport) events", field: "events")
        }
        let events = try call.fields().each("events") { _, each throws(FieldError) in
            DealEvent(deal: try each.required("deal", .string).printable, event: try each.required("event", .string))
        }
        try site.database.write { connection in
            var funnel = Funnel()
            for each in Set(events)
            where try Self.events.contains(each.event)
                && connection.number("SELECT 1 FROM deals WHERE story_id = ?", [each.deal]) > 0
            {
                funnel.add(
                    DealEvent.steps.contains(each.event) ? each.event : Funnel.byPhone + each.event, to: each.deal)
            }
            try funnel.save(in: connection)
        }
        return .empty
    }

    private static let refusal = HTTPError(403, "forbidden", "this install has another secret")

    private func credentials(_ call: Call) throws -> (id: String, secret: String) {
        let id = call.values[0]
        guard (16...64).contains(id.utf8.count),
            id.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-") })
        else {
            throw FieldError("an install's id is 16 to 64 random letters, digits and hyphens", field: "id")
        }
        guard let secret = call.request.credentials(scheme: "bearer"), (32...200).contains(secret.utf8.count) else {
            throw HTTPError(
                401, "unauthorized",
                "send the install's own secret, of 32 to 200 characters, as \"Authorization: Bearer SECRET\"",
                headers: [("WWW-Authenticate", "Bearer")])
        }
        return (id, secret)
    }
}
