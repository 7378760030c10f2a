import Foundation
import HereaboutsAssets
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

/// The server's API: it finds each request's route, checks its key and rate, and counts it.
package final class Service: Responder {
    package struct Options: Sendable {
        /// Requests a second from one client. Nil is 50, with no limit for this machine. Zero also lifts the cap on new installs.
        package var rateLimit: Int?
        /// Whether to believe X-Forwarded-For from other machines too, and not from this one alone.
        package var trustsProxy = false
        package var cacheSeconds = 0
        package var logsEveryRequest = false
        package var senders = Outbox.Senders()
        package var takesTrackers = false
        /// A simulation or a test works the outbox itself, in step with its own clock.
        package var runsOutbox = true

        package init() {}
    }

    /// How long a stop waits for the jobs. One that takes longer is taken up again at the next start.
    private static let stoppingSeconds = 3.0

    package let outbox: Outbox
    let routes: [Route]
    private let site: Site
    private let options: Options
    private let log: Log
    private let metrics = Metrics()
    private let limiter: RateLimiter
    private let jobs: [Job]

    package init(site: Site, options: Options = Options(), log: Log) {
        (self.site, self.options, self.log) = (site, options, log)
        limiter = RateLimiter(perSecond: options.rateLimit)
        let registrations = RegistrationLimit(isOn: options.rateLimit != 0)
        let openAPI = Document(Array(String(cString: hereabouts_openapi()).utf8))
        let (imports, geocoding) = (ImportJob(site: site), GeocodingJob(site: site))
        outbox = Outbox(site: site, senders: options.senders, log: log)
        let groups: [[Route]] = [
            InstallRoutes(site: site, hasPush: !options.senders.isEmpty, limit: registrations).routes,
            DealRoutes(site: site, outbox: outbox).routes,
            ShopRoutes(site: site).routes,
            OwnTracksRoutes(site: site, isOn: options.takesTrackers).routes,
            AtlasRoutes(site: site, cacheSeconds: options.cacheSeconds).routes, StoryRoutes(site: site).routes,
            ConfigRoutes(site: site).routes, CountRoutes(site: site).routes,
            ImageRoutes(site: site, cacheSeconds: options.cacheSeconds).routes,
            Pages(site: site).routes,
            SessionRoutes(site: site).routes,
            OperationsRoutes(site: site, metrics: metrics, outbox: outbox, registrations: registrations).routes,
            AdminRoutes(site: site).routes, ListRoutes(site: site).routes, BulkRoutes(site: site).routes,
            AreaRoutes(site: site).routes,
            HistoryRoutes(site: site).routes, PreviewRoutes(site: site).routes,
            ImportRoutes(site: site, job: imports).routes,
            FollowRoutes(site: site).routes, ReviewRoutes(site: site, job: geocoding).routes,
        ]
        routes =
            groups.joined() + [
                Route(public: "/") { call in
                    guard call.request.header("accept")?.contains("text/html") != true else {
                        return Response(status: 302, type: nil).with("Location", "editor")
                    }
                    return Response(json: ["name": "Hereabouts", "openapi": "/openapi.json"]).with("Vary", "Accept")
                },
                Route(public: "/openapi.json") { openAPI.response(to: $0.request, cacheControl: "no-cache") },
            ]
        let pacer = NtfyPacer()
        jobs = [
            Job("reserve", log: log) { _ in site.database.refillReserve() },
            // Other programs, such as an import, write to the database too.
            Job("refresh", log: log) { _ in try site.refresh() }, Job("import", log: log) { _ in try imports.work() },
            Job("follow", log: log) { _ in try Follow.fetchOneThatIsDue(for: site) },
            Job("geocode", log: log, geocoding.work),
            Job("outbox", log: log) { [outbox] in if options.runsOutbox { try outbox.work(while: $0) } },
            Job("trackers", log: log) {
                if options.takesTrackers { try Delivery.work(for: site, pacer: pacer, while: $0) }
            },
        ]
    }

    /// Every method and path, for comparing with the OpenAPI document.
    package var operations: [String] { routes.map { "\($0.method) \($0.template)" } }

    /// Ends the background jobs, and leaves all of the data in the database's own file.
    package func stop() {
        let deadline = DispatchTime.now() + Self.stoppingSeconds
        for job in jobs { job.stop(waitingUntil: deadline) }
        site.database.compact()
    }

    package func reply(to request: Request) -> Reply {
        let (start, method) = (ContinuousClock.now, request.method == "HEAD" ? "GET" : request.method)
        let route = routes.first { $0.matches(request.path) && $0.method == method }
        let client = ClientAddress(of: request, trustsEveryPeer: options.trustsProxy)
        if let refusal = limiter.refusal(of: client, at: start) {
            return .now(finish(Response(refusal), route, start))
        }
        guard let route else { return .now(finish(answerWithoutRoute(request), nil, start)) }
        let isStale = route.isOpen && site.isStale
        guard let work = route.work ?? (isStale ? .staleReads : nil) else {
            return .now(finish(answer(request, from: client, by: route), route, start))
        }
        return .later(work, client: client.isDistinct ? client.key : nil) { [self] in
            if route.isOpen, site.isStale { site.catchUpWithClock() }
            return finish(answer(request, from: client, by: route), route, start)
        }
    }

    package func noteRefusal(_ error: HTTPError) {
        metrics.count(route: "none", method: "none", status: error.status, seconds: 0)
    }

    private func answer(_ request: Request, from client: ClientAddress, by route: Route) -> Response {
        do {
            let caller = try route.scope == nil && !route.isEditors ? nil : Caller(of: request, for: route, site: site)
            let call = Call(request: request, values: route.values(in: request.path), caller: caller, client: client)
            if let needed = route.scope, !route.admitsRetailers || call.retailer == nil { try call.require(needed) }
            let response = try route.handler(call)
            return route.scope == nil ? response : response.with("Cache-Control", "no-store")
        } catch let error as HTTPError {
            return Response(error)
        } catch let error as FieldError {
            return Response(HTTPError(400, "invalid_field", error.description, field: error.field))
        } catch {
            let fault = error as? StoreError
            // Any other error might quote a position.
            log.write(
                .error, "request_failed",
                ["route": route.template, "cause": fault?.description ?? "\(type(of: error))"])
            return switch fault?.kind {
            case .busy:
                Response(
                    HTTPError(
                        503, "busy", "a long write, such as an import, is under way. Try again shortly",
                        headers: [("Retry-After", "5")]))
            case .unavailable:
                Response(
                    HTTPError(
                        503, "database_unavailable",
                        "the database cannot be reached. Try again shortly, and look first whether a write was made",
                        headers: [("Retry-After", "5")]))
            case .full: Response(HTTPError(507, "storage_full", "the server's disk is full. Nothing was changed"))
            default: Response(HTTPError(500, "internal", "the server failed, and its log says why"))
            }
        }
    }

    private func answerWithoutRoute(_ request: Request) -> Response {
        let others = routes.filter { $0.matches(request.path) }
        guard !others.isEmpty else {
            return Response(HTTPError(404, "not_found", "there is no such route. /openapi.json lists them"))
        }
        guard request.method == "OPTIONS", others.allSatisfy(\.isOpen) else {
            let allowed = others.map(\.method).joined(separator: ", ")
            return Response(
                HTTPError(405, "method_not_allowed", "this route takes \(allowed)", headers: [("Allow", allowed)]))
        }
        return Response(status: 204, type: nil).with("Access-Control-Allow-Origin", "*").with(
            "Access-Control-Allow-Methods", others[0].method == "GET" ? "GET, HEAD" : others[0].method
        )
        .with("Access-Control-Allow-Headers", "*").with("Access-Control-Max-Age", "86400")
    }

    /// A request is logged by its route's template: its path or query could be a position.
    private func finish(_ response: consuming Response, _ route: Route?, _ start: ContinuousClock.Instant) -> Response {
        let (seconds, template, method) = (
            start.duration(to: .now).seconds, route?.template ?? "none", route?.method ?? "none"
        )
        metrics.count(route: template, method: method, status: response.status, seconds: seconds)
        if options.logsEveryRequest
            || route?.isOpen == false && method != "GET" && response.status != 429 && !template.hasSuffix("/presence")
        {
            log.write(
                .info, "request",
                ["method": method, "route": template, "status": response.status, "ms": (seconds * 1e5).rounded() / 100])
        }
        if route?.isOpen == true {
            response.headers.append(("Access-Control-Allow-Origin", "*"))
        } else {
            // What any origin may read needs no shield from being loaded as a script.
            response.headers.append(("X-Content-Type-Options", "nosniff"))
        }
        return response
    }
}
