import Foundation
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsIngest
import HereaboutsSite
import HereaboutsStore
import HereaboutsText
import HereaboutsTiles

/// Answers the server's HTTP requests.
///
/// For each request it finds the ``Route``, applies the rate limit, checks the route's ``Access``, and calls the
/// handler on the route's queue of work. A handler parses the request, calls a feature and renders the result. An error
/// that it throws becomes a response in `HTTPError+Causes.swift`.
package final class API: Responder {
    package struct Options: Sendable {
        /// Requests a second from one client. Nil is 50, with no limit for this machine. Zero is no limit, and also
        /// lifts the cap on new installs.
        package var rateLimit: Int?
        /// Whether to believe X-Forwarded-For from other machines too, and not from this one alone.
        package var trustsProxy = false
        /// How long a cache may serve a tile or an image without asking again.
        package var cacheSeconds = 0
        /// Whether reads are logged as well as writes.
        package var logsEveryRequest = false
        /// Whether positions from OwnTracks are taken.
        package var takesTrackers = false

        package init() {}
    }

    /// The long-lived objects that routes share with the background jobs.
    package struct Workers: Sendable {
        let outbox: Outbox
        let imports: ImportJob
        let geocoding: GeocodingJob
        let addressSearch: AddressSearch

        package init(outbox: Outbox, imports: ImportJob, geocoding: GeocodingJob, addressSearch: AddressSearch) {
            self.outbox = outbox
            self.imports = imports
            self.geocoding = geocoding
            self.addressSearch = addressSearch
        }
    }

    /// What the log and the metrics have in place of the method and the path of a request that has no route.
    private static let noRoute = "none"
    /// How long a browser may keep the answer to a CORS preflight, which is a day.
    private static let preflightSeconds = 86_400

    private let routes: [Route]
    private let site: Site
    private let options: Options
    private let log: Log
    private let metrics: Metrics
    private let limiter: RateLimiter

    package init(site: Site, workers: Workers, options: Options, log: Log) {
        let metrics = Metrics()
        let registrations = RegistrationLimit(isOn: options.rateLimit != 0)
        let groups: [any RouteGroup] = [
            // For phones and readers
            TileRoutes(site: site, cacheSeconds: options.cacheSeconds),
            SearchRoutes(site: site),
            InstallRoutes(site: site, hasPushKey: !workers.outbox.senders.isEmpty, limit: registrations),
            OwnTracksRoutes(site: site, isOn: options.takesTrackers),
            CountRoutes(site: site),
            ImageRoutes(site: site, cacheSeconds: options.cacheSeconds),
            PageRoutes(site: site),
            // For the newsroom
            StoryRoutes(site: site),
            StoryListRoutes(site: site),
            BulkRoutes(site: site),
            HistoryRoutes(site: site),
            AreaRoutes(site: site),
            PreviewRoutes(site: site),
            ImportRoutes(site: site, job: workers.imports),
            FollowRoutes(site: site),
            ReviewRoutes(site: site, geocoding: workers.geocoding, addressSearch: workers.addressSearch),
            DealRoutes(site: site, outbox: workers.outbox),
            ShopRoutes(site: site),
            // For admins and operators
            SessionRoutes(site: site),
            AccountRoutes(site: site),
            SettingsRoutes(site: site),
            MonitoringRoutes(site: site, metrics: metrics, outbox: workers.outbox, registrations: registrations),
        ]
        routes = groups.flatMap(\.routes)
        self.site = site
        self.options = options
        self.log = log
        self.metrics = metrics
        limiter = RateLimiter(perSecond: options.rateLimit)
    }

    /// Every method and path, such as "GET /v1/stories/{id}".
    package var operations: [String] { routes.map { "\($0.method) \($0.template)" } }

    package func reply(to request: Request) -> Reply {
        let start = ContinuousClock.now
        let method = request.method == "HEAD" ? "GET" : request.method
        let route = routes.first { $0.matches(request.path) && $0.method == method }
        let client = ClientAddress(of: request, trustsEveryPeer: options.trustsProxy)
        if let refusal = limiter.refusal(of: client, cost: route?.rateLimitCost ?? .full, at: start) {
            return .now(finish(Response(refusal), of: route, startedAt: start))
        }
        guard let route else { return .now(finish(answerWithoutRoute(request), of: nil, startedAt: start)) }

        // Once a story has started or ended, the tiles must catch up before anyone is answered from them. That may need
        // the database, so it cannot be done on this thread.
        let isStale = route.isPublic && site.tiles.isStale
        guard let work = route.work ?? (isStale ? .staleReads : nil) else {
            return .now(finish(answer(request, from: client, by: route), of: route, startedAt: start))
        }
        return .later(work, client: client.isDistinct ? client.key : nil) { [self] in
            if route.isPublic, site.tiles.isStale { site.tiles.catchUpWithClock() }
            return finish(answer(request, from: client, by: route), of: route, startedAt: start)
        }
    }

    package func noteRefusal(_ error: HTTPError) {
        metrics.count(route: Self.noRoute, method: Self.noRoute, status: error.status, seconds: 0)
    }

    private func answer(_ request: Request, from client: ClientAddress, by route: Route) -> Response {
        do {
            let caller = try route.access.admit(request, to: site, isRead: route.isRead)
            let response = try route.handler(RequestContext(request, route: route, caller: caller, client: client))
            return route.access.needsSignIn ? response.uncached() : response
        } catch {
            if let refusal = HTTPError(refusal: error) { return Response(refusal) }
            log.write(.error, "request_failed", ["route": route.template, "cause": Log.safeDescription(of: error)])
            return Response(HTTPError(failure: error))
        }
    }

    /// Answers a CORS preflight, or says why the request has no route.
    private func answerWithoutRoute(_ request: Request) -> Response {
        let samePath = routes.filter { $0.matches(request.path) }
        guard let first = samePath.first else {
            return Response(.notFound("there is no such route. /openapi.json lists them"))
        }

        if request.method == "OPTIONS", samePath.allSatisfy(\.isPublic) {
            return Response.empty
                .with("Access-Control-Allow-Origin", "*")
                .with("Access-Control-Allow-Methods", first.isRead ? "GET, HEAD" : first.method)
                .with("Access-Control-Allow-Headers", "*")
                .with("Access-Control-Max-Age", "\(Self.preflightSeconds)")
        }
        let allowed = samePath.map(\.method).joined(separator: ", ")
        return Response(
            HTTPError(405, "method_not_allowed", "this route takes \(allowed)", headers: [("Allow", allowed)]))
    }

    /// Counts and logs a request, and adds the headers that every response has.
    private func finish(_ response: consuming Response, of route: Route?, startedAt start: ContinuousClock.Instant)
        -> Response
    {
        let seconds = start.duration(to: .now).seconds
        let status = response.status
        let method = route?.method ?? Self.noRoute
        // A request is known by its route's template, since its own path or query could be a position.
        let template = route?.template ?? Self.noRoute
        metrics.count(route: template, method: method, status: status, seconds: seconds)

        let isRateLimited = status == 429
        if options.logsEveryRequest || route?.isLogged == true && !isRateLimited {
            let milliseconds = (seconds * 100_000).rounded() / 100
            log.write(.info, "request", ["method": method, "route": template, "status": status, "ms": milliseconds])
        }

        if route?.isPublic == true { return response.with("Access-Control-Allow-Origin", "*") }
        // This keeps another site from loading the answer as a script, which matters only if it may not read it anyway.
        return response.with("X-Content-Type-Options", "nosniff")
    }
}
