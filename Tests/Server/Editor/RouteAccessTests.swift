import HereaboutsAccounts
import HereaboutsService
import Testing

/// Calls every route as every kind of caller, and compares who is let in with the lists of ``ExpectedAccess``.
@Suite struct RouteAccessTests {
    /// A rank may call all that the ranks before it may. Retailers have no rank, but a list of their own.
    private enum Rank: Comparable {
        case stranger, contributor, editor, admin
    }

    private struct Route {
        /// The method and the path's template, such as "GET /v1/stories/{id}".
        let operation: String
        let lowestRank: Rank

        /// The operation with "x" for each parameter. Access is checked before anything is looked up.
        var requestLine: String { operation.replacing(/\{\w+\}/, with: "x") }
        var isOpen: Bool { lowestRank == .stranger }
        var isWrite: Bool { !operation.hasPrefix("GET") }
        var isForEditorPages: Bool { operation.contains("/editor") }
        var isSignOut: Bool { operation == "DELETE /editor/api/session" }
    }

    private let server: TestServer
    private let routes: [Route]

    init() throws {
        server = try TestServer([.at(0)])
        var routes = ExpectedAccess.anyone.map { Route(operation: $0, lowestRank: .stranger) }
        routes += ExpectedAccess.contributor.map { Route(operation: $0, lowestRank: .contributor) }
        routes += ExpectedAccess.editor.map { Route(operation: $0, lowestRank: .editor) }
        routes += ExpectedAccess.admin.map { Route(operation: $0, lowestRank: .admin) }
        // Signing out comes last, since it ends the session that the other calls need.
        self.routes = routes.filter { !$0.isSignOut } + routes.filter(\.isSignOut)
    }

    @Test func everyRouteIsListedOnce() {
        let listed = Set(routes.map(\.operation))

        #expect(listed.symmetricDifference(server.service.operations) == [])
        #expect(listed.count == routes.count)
    }

    @Test func aStrangerIsAskedToSignInOnAllButTheOpenRoutes() throws {
        for route in routes {
            let status = try server.stranger(route.requestLine).status
            if route.isOpen {
                expectAdmitted(status, to: route)
            } else {
                #expect(status == 401, "\(route.operation)")
            }
        }
    }

    @Test func aContributorMayCallOnlyHerRoutes() throws {
        try expectAccess(of: server.person(.contributor), withRank: .contributor)
    }

    @Test func anEditorMayCallAllButTheAdminsRoutes() throws {
        try expectAccess(of: server.person(.editor), withRank: .editor)
    }

    @Test func anAdminMayCallEveryRoute() throws {
        try expectAccess(of: server.person(.admin), withRank: .admin)
    }

    @Test func aRetailerMayCallOnlyHerRoutes() throws {
        let retailer = try server.person(.retailer)
        for route in routes {
            let status = try retailer(route.requestLine).status
            let isAdmitted = ![401, 403].contains(status)
            let shouldBeAdmitted = route.isOpen || ExpectedAccess.retailer.contains(route.operation)
            #expect(isAdmitted == shouldBeAdmitted, "\(route.operation)")
        }
    }

    @Test func noAPIKeyOpensTheRoutesOfTheEditorsPages() throws {
        let program = try server.client(.admin)
        for route in routes where route.isForEditorPages && !route.isOpen {
            #expect(try program(route.requestLine).status == 401, "\(route.operation)")
        }
    }

    private func expectAccess(of person: Client, withRank rank: Rank) throws {
        for route in routes {
            if route.isWrite { try expectCSRFTokenIsNeeded(by: person, on: route) }

            let status = try person(route.requestLine).status
            if rank >= route.lowestRank {
                expectAdmitted(status, to: route)
            } else {
                #expect(status == 403, "\(route.operation)")
            }
        }
    }

    /// A request that is let in may still be refused for its empty body or its made-up id.
    private func expectAdmitted(_ status: Int, to route: Route) {
        #expect(status != 401, "\(route.operation)")
        #expect(status != 403, "\(route.operation)")
        #expect(status < 500, "\(route.operation)")
    }

    /// Sends the write as another site could make the person's browser send it: with the cookie, but not the token.
    private func expectCSRFTokenIsNeeded(by person: Client, on route: Route) throws {
        var cookieOnly = person
        cookieOnly.session = person.session.filter { $0.hasPrefix("Cookie") }

        if route.isForEditorPages || !route.isOpen {
            #expect(try cookieOnly(route.requestLine).fault == "403 csrf", "\(route.operation)")
        }
        // The sign-in routes take any token, since they are called before there is a session.
        if !route.isOpen {
            let guessed = try cookieOnly(route.requestLine, headers: ["X-CSRF-Token: guess"])
            #expect(guessed.fault == "403 csrf", "\(route.operation)")
        }
    }
}
