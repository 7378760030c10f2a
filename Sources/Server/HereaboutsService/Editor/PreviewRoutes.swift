import Foundation
import HereaboutsHTTP
import HereaboutsKit
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsStore
import HereaboutsTesting
import HereaboutsText

/// Carries the simulated phone, with the real engine, along a route that an editor drew.
struct PreviewRoutes {
    private static let longestMeters = 50_000.0
    private static let mostPlaces = 20_000
    /// A place this near the route is worth a word, although the route is never in it.
    private static let nearMeters = 75.0

    let site: Site

    var routes: [Route] { [Route(editor: "POST", "/preview", needing: .read, work: .reports, preview)] }

    private func preview(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let zone =
            try fields.optional("time_zone", .timeZone)
            ?? .gmt
        let (trace, hasDrafts) = (try trace(fields), try fields.optional("drafts", .bool) ?? false)
        let (stories, areas, config) = try site.database.read {
            (try self.stories(along: trace, hasDrafts, $0), try $0.areas(), try $0.config().config)
        }
        let settings = config.settings(wantsDeals: true)
        let audible = stories.map { story in
            var story = story
            story.places.removeAll { place in areas.contains { $0.silences(place.area) } }
            return story
        }
        // A perfect phone, so that the answer shows the rules and no luck.
        let (all, simulation) = (
            Library(stories), Simulation(library: Library(audible), settings: settings, profile: .ideal)
        )
        let run = simulation.run(.hereabouts, on: Day(name: "", trace: trace, timeZone: zone))
        var lines = Verdict.all(
            of: run, against: GroundTruth(trace: trace, catalog: simulation.library.catalog), in: simulation
        ).map { ($0.key, $0.time, $0.kind.rawValue, $0.explanation) }
        let judged = Set(lines.map(\.0))
        for (place, (time, meters)) in closestApproaches(along: trace, in: all.catalog)
        where !judged.contains(all.catalog.key(of: place)) {
            let area = areas.first { $0.silences(all.catalog.area(of: place)) }
            let why =
                area.map { "It reaches into the no-alert area \(($0.place.title ?? "").quoted)." }
                ?? "The route passes \(max(Int(meters), 1)) m outside the place."
            lines.append((all.catalog.key(of: place), time, area == nil ? "near" : "withheld", why))
        }
        let listed = lines.sorted {
            ($0.2 == "alerted" ? 0 : 1, $0.1, $0.0.story) < ($1.2 == "alerted" ? 0 : 1, $1.1, $1.0.story)
        }.prefix(500)
        return Response(json: [
            "seconds": trace.seconds, "count": lines.count,
            "verdicts": listed.map { key, time, kind, why -> JSONValue in
                let story = all.alert(for: key)?.story
                return [
                    "story": story?.head, "place": story?.places.first, "time": time, "kind": kind, "explanation": why,
                ]
            },
        ])
    }

    private func trace(_ fields: JSONFields) throws -> Trace {
        let points = try fields.each("route") { _, point throws(FieldError) in
            try point.coordinate()
        }
        let meters = zip(points, points.dropFirst()).reduce(0) { $0 + $1.0.distance(to: $1.1) }
        guard (2...200).contains(points.count), meters <= Self.longestMeters else {
            throw FieldError("a route needs 2 to 200 points, and may be 50 km long", field: "route")
        }
        let isDriving = try fields.required("mode", .text("walk or drive") { ["walk": false, "drive": true][$0] })
        let start = try fields.optional("time", .time) ?? site.now()
        guard abs(start.since(site.now())) < 20 * 365 * 86_400 else {
            throw FieldError("the time must be within 20 years", field: "time")
        }
        return points.dropFirst().reduce(Outing(from: points[0], at: start)) {
            isDriving ? $0.drive(to: $1) : $0.walk(to: $1)
        }.trace
    }

    private func stories(along trace: Trace, _ hasDrafts: Bool, _ connection: Connection) throws -> [Story] {
        var filter = StoryFilter()
        filter.require(hasDrafts ? "status <> 'withdrawn'" : "status = 'published'")
        if let extent = Extent(round: trace.points.map { GeoCircle(center: $0.coordinate, radiusMeters: 600) }) {
            filter.require(extent)
        }
        let route = SpatialIndex(trace.points.map { Area(GeoCircle(center: $0.coordinate, radiusMeters: 600)) })
        var (stories, count) = ([Story](), 0)
        try connection.forEach("SELECT document FROM stories WHERE \(filter.sql) ORDER BY id", filter.values) { row in
            var story = try Story(document: row.text(0))
            story.places.removeAll { place in
                route.nearest(to: place.area.bounds.center, within: place.area.bounds.radiusMeters).first { _ in true }
                    == nil
            }
            count += story.places.count
            guard count <= Self.mostPlaces else {
                throw FieldError("the route passes over \(Self.mostPlaces) places. Draw a shorter one", field: "route")
            }
            if !story.places.isEmpty { stories.append(story) }
        }
        return stories
    }

    private func closestApproaches(along trace: Trace, in catalog: Catalog) -> [Catalog.Index: (
        time: Date, meters: Double
    )] {
        var closest: [Catalog.Index: (time: Date, meters: Double)] = [:]
        for offset in stride(from: 0, through: trace.seconds, by: 3) {
            for match in catalog.nearest(to: trace.coordinate(at: trace.start + offset), within: Self.nearMeters)
            where match.edgeDistance < closest[match.item]?.meters ?? .infinity {
                closest[match.item] = (trace.start + offset, match.edgeDistance)
            }
        }
        return closest
    }
}
