import Foundation
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsText
import HereaboutsWire

/// What a phone that takes deals calls: to register, to be forgotten, and to report what it did with each deal.
struct InstallRoutes: RouteGroup {
    private static let idLengths = 16...64
    private static let secretLengths = 32...200

    let site: Site
    /// Without a key to push with, an install is of no use, and none is stored.
    let hasPushKey: Bool
    let limit: RegistrationLimit

    var routes: [Route] {
        [
            Route("PUT", "/v1/installs/{id}", access: .anyone, work: .phoneWrites) { context in
                do {
                    return try register(context)
                } catch {
                    limit.count(.refused)
                    throw error
                }
            },
            Route("DELETE", "/v1/installs/{id}", access: .anyone, work: .phoneWrites, unregister),
            Route("POST", "/v1/deal-events", access: .anyone, work: .phoneWrites, countEvents),
        ]
    }

    private func register(_ context: RequestContext) throws -> Response {
        let credentials = try credentials(context)
        guard hasPushKey else { throw DealError.installsNotTaken }
        guard context.request.body.count <= Registration.largestBytes else {
            throw HTTPError(413, "too_large", "a registration may have \(Registration.largestBytes >> 10) KB")
        }
        let registration = try Registration(context.bodyFields())

        let now = site.now()
        let pushed = try site.database.write { connection in
            let registry = connection.installRegistry
            let isNew = try !registry.isRegistered(credentials)
            if isNew { try limit.admitNewInstall(from: context.requester, at: now) }
            try registry.register(registration, as: credentials, at: now)
            limit.count(isNew ? .new : .renewed)
            return try registry.recentlyPushedDeals(to: credentials, at: now)
        }
        return Response(json: ["pushed": pushed]).uncached()
    }

    private func unregister(_ context: RequestContext) throws -> Response {
        let credentials = try credentials(context)
        try site.database.write(.urgent) { try $0.installRegistry.unregister(credentials) }
        return .empty
    }

    private func countEvents(_ context: RequestContext) throws -> Response {
        let report = try DealEventReport(context.bodyFields())
        try site.database.write { try report.addToFunnels(in: $0) }
        return .empty
    }

    private func credentials(_ context: RequestContext) throws -> InstallRegistry.Credentials {
        let id = context.pathParameter("id")
        let hasPlainCharacters = id.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-") }
        guard Self.idLengths.contains(id.utf8.count), hasPlainCharacters else {
            throw FieldError("an install's id is 16 to 64 random letters, digits and hyphens", field: "id")
        }
        guard let secret = context.request.credentials(scheme: "bearer"), Self.secretLengths.contains(secret.utf8.count)
        else {
            throw HTTPError(
                401, "unauthorized",
                "send the install's own secret, of 32 to 200 characters, as \"Authorization: Bearer SECRET\"",
                headers: [("WWW-Authenticate", "Bearer")])
        }
        return InstallRegistry.Credentials(id: id, secret: secret)
    }
}
