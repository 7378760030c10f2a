import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsText
import HereaboutsTiles

/// What a load balancer and an operator's monitoring ask.
struct MonitoringRoutes: RouteGroup {
    let site: Site
    let metrics: Metrics
    let outbox: Outbox
    let registrations: RegistrationLimit

    var routes: [Route] {
        [
            Route("GET", "/healthz", access: .anyone, work: .fromMemory, health),
            Route("GET", "/metrics", access: .decidedByHandler, work: .reads, showMetrics),
        ]
    }

    /// The status is 200 whatever is wrong with the database, since readers are still served and a balancer must keep
    /// the node.
    private func health(_ context: RequestContext) -> Response {
        let isFull = site.database.isStorageFull
        let json: JSONValue = [
            "status": isFull ? "degraded" : "ok", "places": site.placeCount,
            "database": site.tiles.isDatabaseReachable ? "ok" : "unavailable", "storage": isFull ? "full" : "ok",
        ]
        return Response(json: json).uncached()
    }

    /// The metrics show how many readers there are and when editors work, so the public does not get them.
    private func showMetrics(_ context: RequestContext) throws -> Response {
        let request = context.request
        guard try ClientAddress.isDirectAndPrivate(request) || Access.program(behind: request, site) != nil else {
            throw HTTPError(403, "forbidden", "ask a node directly from its own network, or send an API key")
        }
        var text = PrometheusText()
        addDealMetrics(to: &text)
        metrics.addRequestTimes(to: &text)
        addSiteMetrics(to: &text)
        return Response(type: "text/plain; version=0.0.4", body: text.bytes)
    }

    private func addDealMetrics(to text: inout PrometheusText) {
        let pushes = outbox.countsByAnswer.sorted { $0.key < $1.key }.map { (outcome: $0.key, count: $0.value) }
        text.addCounter("hereabouts_pushes_total", "Pushes that this node has tried, by APNs's answer.", pushes)
        text.addGauge(
            "hereabouts_push_failing", "1 while pushes fail for a cause that an operator must mend.",
            isOn: outbox.failure != nil)

        let counts = registrations.counts
        text.addCounter(
            "hereabouts_install_registrations_total", "Installs that this node has registered, renewed or refused.",
            RegistrationLimit.Outcome.allCases.map { (outcome: $0.rawValue, count: counts[$0] ?? 0) })
    }

    private func addSiteMetrics(to text: inout PrometheusText) {
        let snapshot = site.tiles.snapshot
        text.addGauge("hereabouts_places", "Places that are public now.", snapshot.placeCount)
        text.addGauge(
            "hereabouts_database_up", "0 while the database cannot be read.", isOn: site.tiles.isDatabaseReachable)
        text.addGauge(
            "hereabouts_storage_full", "1 while ordinary writes are refused for want of room.",
            isOn: site.database.isStorageFull)
        text.addGauge(
            "hereabouts_catalog_whole", "1 while readers fetch the whole catalogue, and not tiles.",
            isOn: snapshot.wholeCatalog != nil)
        text.addGauge("hereabouts_tiles", "Tiles in memory.", snapshot.tileCount)
        text.addGauge("hereabouts_revision", "The last write that is being served.", snapshot.revision)
    }
}
