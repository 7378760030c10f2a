import HereaboutsHTTP
import HereaboutsText

/// What an operator's monitoring asks.
struct OperationsRoutes {
    let site: Site
    let metrics: Metrics
    let outbox: Outbox
    let registrations: RegistrationLimit

    var routes: [Route] {
        [Route(public: "/healthz", health), Route("GET", "/metrics", needing: nil, work: .reads, showMetrics)]
    }

    /// Its status is 200 whatever is wrong with the database, since readers are still served and a balancer must keep the node.
    private func health(_ call: Call) -> Response {
        let isFull = site.database.isStorageFull
        let json: JSONValue = [
            "status": isFull ? "degraded" : "ok", "places": site.placeCount,
            "database": site.isInTouch ? "ok" : "unavailable", "storage": isFull ? "full" : "ok",
        ]
        return Response(json: json).with("Cache-Control", "no-store")
    }

    /// The metrics show how many readers there are and when editors work, so the public does not get them.
    private func showMetrics(_ call: Call) throws -> Response {
        guard try ClientAddress.isDirectAndPrivate(call.request) || hasKey(call.request) else {
            throw HTTPError(403, "forbidden", "ask a node directly from its own network, or send an API key")
        }
        let text = metrics.text(for: site, pushes: outbox.gauges, registrations: registrations.counts)
        return Response(type: "text/plain; version=0.0.4", body: Array(text.utf8))
    }

    private func hasKey(_ request: Request) throws -> Bool {
        guard let secret = request.credentials(scheme: "bearer") else { return false }
        return try site.database.read { try $0.key(withSecret: secret) } != nil
    }
}
