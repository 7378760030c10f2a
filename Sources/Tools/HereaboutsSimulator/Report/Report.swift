import Foundation
import HereaboutsAssets
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

/// One HTML page that needs no network: the map of one strategy's runs, and every strategy's score.
package struct Report {
    private let comparison: Comparison
    private let strategy: Strategy

    package init(_ comparison: Comparison, mapping strategy: Strategy) {
        (self.comparison, self.strategy) = (comparison, strategy)
    }

    package var html: String {
        // With no "<" in it, nothing in a user's text can end the script element.
        let data = json.line.replacingOccurrences(of: "<", with: "\\u003c")
        // The data goes in last, so that it is never searched for a marker.
        return String(cString: hereabouts_report_html())
            .replacingOccurrences(of: "/*STYLE*/", with: String(cString: hereabouts_report_css()))
            .replacingOccurrences(of: "/*SCRIPT*/", with: String(cString: hereabouts_report_js()))
            .replacingOccurrences(of: "/*DATA*/", with: data)
    }

    private var json: JSONValue {
        let simulation = comparison.simulation
        return [
            "strategy": strategy.rawValue, "phone": simulation.profile.name, "seed": String(simulation.seed),
            "placeCount": simulation.library.catalog.count,
            "scores": comparison.strategies.map {
                comparison.score(of: $0).json + ["strategy": $0.rawValue, "summary": $0.summary]
            },
            "days": Array(zip(comparison.runs(of: strategy), comparison.truths))
                .concurrentMap { DayMap(run: $0, truth: $1, simulation: simulation).json },
        ]
    }
}

/// One run, flattened onto a plane in metres, with times in seconds from its start.
private struct DayMap {
    /// Places that were not passed are drawn only for context, so the nearest are enough.
    private static let mostOtherPlaces = 3000

    let run: Run
    let truth: Truth
    let simulation: Simulation

    private var trace: Trace { run.day.trace }
    private var catalog: Catalog { simulation.library.catalog }

    var json: JSONValue {
        let verdicts = Verdict.all(of: run, against: truth, in: simulation)
        let others = otherPlaces(than: Set(verdicts.map(\.place)))
        return [
            "name": run.day.name, "zone": run.day.timeZone.identifier, "seconds": trace.seconds,
            "start": trace.start.timeIntervalSince1970, "offsets": offsets,
            "path": trace.points.map {
                position(of: $0.coordinate) + ["t": seconds($0.time), "travel": travel($0.mode)]
            },
            "passed": verdicts.map(passed), "others": others.map(shape),
            "alerts": run.alerts.map { seconds($0.time) },
            "regions": run.regions.map { region, from, to in
                circle(region.circle) + ["role": region.role.rawValue, "from": seconds(from), "to": to.map(seconds)]
            },
        ]
    }

    /// The zone's offset from UTC in each hour of the run, so that the page needs no zone rules of its own.
    private var offsets: [Int] {
        let first = (trace.start.timeIntervalSince1970 / 3600).rounded(.down) * 3600
        return stride(from: first, through: trace.end.timeIntervalSince1970, by: 3600)
            .map { run.day.timeZone.secondsFromGMT(for: Date(timeIntervalSince1970: $0)) }
    }

    private func passed(_ verdict: Verdict) -> JSONValue {
        let text = simulation.library.alert(for: verdict.key)?.story
        return shape(of: verdict.place) + [
            "title": text?.title, "blurb": text?.blurb, "t": seconds(verdict.time), "kind": verdict.kind.rawValue,
            "why": verdict.explanation,
        ]
    }

    private func otherPlaces(than passed: Set<Catalog.Index>) -> [Catalog.Index] {
        var (distances, last) = ([Catalog.Index: Double](), Coordinate?.none)
        for point in trace.points where last?.distance(to: point.coordinate) ?? .infinity > 200 {
            last = point.coordinate
            for match in catalog.nearest(to: point.coordinate, within: 2000).prefix(200)
            where !passed.contains(match.item) {
                distances[match.item] = min(distances[match.item] ?? .infinity, match.edgeDistance)
            }
        }
        return distances.sorted { ($0.value, $0.key) < ($1.value, $1.key) }.prefix(Self.mostOtherPlaces).map(\.key)
    }

    private func shape(of place: Catalog.Index) -> JSONValue {
        let area = catalog.area(of: place)
        let rings = area.polygons.flatMap { [$0.outline] + $0.holes }.map { $0.map(position) }
        return circle(area.bounds) + ["rings": rings.isEmpty ? nil : rings]
    }

    private func circle(_ circle: GeoCircle) -> JSONValue {
        position(of: circle.center) + ["r": circle.radiusMeters.rounded()]
    }

    /// An azimuthal equidistant projection, which has no seam at the antimeridian or the poles.
    private func position(of point: Coordinate) -> JSONValue {
        let origin = trace.points[trace.points.count / 2].coordinate
        let (meters, bearing) = (origin.distance(to: point), origin.bearing(to: point))
        return ["x": (meters * sin(bearing)).rounded(), "y": (meters * cos(bearing)).rounded()]
    }

    private func seconds(_ time: Date) -> Double { (time.since(trace.start) * 10).rounded() / 10 }

    private func travel(_ mode: Trace.Mode) -> String {
        let travel: Travel = mode.isOnFoot ? .onFoot : mode.isRiding ? .cycling : mode.isVehicle ? .inVehicle : .still
        return travel.rawValue
    }
}
