import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsStore
import HereaboutsStories
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire

/// Carries a simulated phone, with the real engine, along a ``PreviewTrip``, and says what became of each place on the
/// way. It is in a module of its own so that no other part of the server depends on the simulator.
package struct TripPreview {
    /// What became of one place.
    private struct Finding {
        let key: PlaceKey
        let time: Date
        /// Nil if the trip only passes near the place.
        let kind: Verdict.Kind?
        let explanation: String

        /// Alerts come first, and then the rest in order of time.
        func isListed(before other: Finding) -> Bool {
            let isAlert = kind == .alerted
            if isAlert != (other.kind == .alerted) { return isAlert }
            return time == other.time ? key.story < other.key.story : time < other.time
        }
    }

    /// The moment at which the trip is nearest to a place.
    private struct Approach {
        let time: Date
        let meters: Double
    }

    /// Only the places within this distance of the trip are given to the phone.
    private static let corridorMeters = 600.0
    private static let mostPlaces = 20_000
    /// A place this near the trip is worth a word, although the trip is never in it.
    private static let nearMeters = 75.0
    private static let approachStepSeconds = 3.0
    private static let mostFindingsListed = 500

    private let trip: PreviewTrip
    /// They have only their places near the trip, but those include the silenced ones.
    private let stories: [Story]
    private let noAlertAreas: [NoAlertArea]
    private let config: AlertConfig

    /// Reads all that the simulation needs, so that it can run outside the transaction.
    package init(of trip: PreviewTrip, readingFrom connection: Connection) throws {
        self.trip = trip
        stories = try Self.stories(along: trip, in: connection)
        noAlertAreas = try connection.noAlertAreas.all()
        config = try connection.site.config()
    }

    /// Runs the simulation, and returns the report for the editor's page.
    package func run() -> JSONValue {
        let library = Library(stories)
        var findings = simulatedFindings()
        findings += findingsOfOtherPlaces(in: library.catalog, besides: Set(findings.map(\.key)))

        let listed = findings.sorted { $0.isListed(before: $1) }.prefix(Self.mostFindingsListed)
        let verdicts = listed.map { finding -> JSONValue in
            let story = library.alert(for: finding.key)?.story
            return [
                "story": story?.head, "place": story?.places.first, "time": finding.time,
                "kind": finding.kind?.rawValue ?? "near", "explanation": finding.explanation,
            ]
        }
        return ["seconds": trip.trace.seconds, "count": findings.count, "verdicts": verdicts]
    }

    private func simulatedFindings() -> [Finding] {
        let listed = Library(stories.map(noAlertAreas.removingSilencedPlaces(from:)))
        // The phone is a perfect one, so that the answer shows the rules and no luck.
        let simulation = Simulation(library: listed, settings: config.engineSettings(wantsDeals: true), profile: .ideal)
        let run = simulation.run(.hereabouts, on: Day(name: "", trace: trip.trace, timeZone: trip.timeZone))
        let truth = GroundTruth(trace: trip.trace, catalog: listed.catalog)
        return Verdict.all(of: run, against: truth, in: simulation).map { verdict in
            Finding(key: verdict.key, time: verdict.time, kind: verdict.kind, explanation: verdict.explanation)
        }
    }

    /// Explains the nearby places that the simulation said nothing of: those that are silenced, or just missed.
    private func findingsOfOtherPlaces(in catalog: Catalog, besides judged: Set<PlaceKey>) -> [Finding] {
        closestApproaches(in: catalog).compactMap { place, approach in
            let key = catalog.key(of: place)
            guard !judged.contains(key) else { return nil }
            if let area = noAlertAreas.first(where: { $0.silences(catalog.area(of: place)) }) {
                let explanation = "It reaches into the no-alert area \(area.name.quoted)."
                return Finding(key: key, time: approach.time, kind: .withheld, explanation: explanation)
            }
            let explanation = "The route passes \(max(Int(approach.meters), 1)) m outside the place."
            return Finding(key: key, time: approach.time, kind: nil, explanation: explanation)
        }
    }

    private func closestApproaches(in catalog: Catalog) -> [Catalog.Index: Approach] {
        let trace = trip.trace
        var approaches: [Catalog.Index: Approach] = [:]
        for offset in stride(from: 0, through: trace.seconds, by: Self.approachStepSeconds) {
            let time = trace.start + offset
            for match in catalog.nearest(to: trace.coordinate(at: time), within: Self.nearMeters) {
                guard match.edgeDistance < (approaches[match.item]?.meters ?? .infinity) else { continue }
                approaches[match.item] = Approach(time: time, meters: match.edgeDistance)
            }
        }
        return approaches
    }

    private static func stories(along trip: PreviewTrip, in connection: Connection) throws -> [Story] {
        let circles = trip.trace.points.map { GeoCircle(center: $0.coordinate, radiusMeters: corridorMeters) }
        let corridor = SpatialIndex(circles.map { Area($0) })
        var filter = StoryFilter()
        filter.statuses = trip.includesDrafts ? [.published, .draft] : [.published]
        if let extent = Extent(round: circles) { filter.extents = [extent] }

        func touchesCorridor(_ place: Place) -> Bool {
            let bounds = place.area.bounds
            return corridor.nearest(to: bounds.center, within: bounds.radiusMeters).contains { _ in true }
        }

        var stories: [Story] = []
        var placeCount = 0
        try connection.stories(matching: filter).forEachRecord { record in
            var story = try record.story
            story.places = story.places.filter(touchesCorridor)
            placeCount += story.places.count
            guard placeCount <= mostPlaces else {
                throw FieldError("the route passes over \(mostPlaces) places. Draw a shorter one", field: "route")
            }
            if !story.places.isEmpty { stories.append(story) }
        }
        return stories
    }
}
