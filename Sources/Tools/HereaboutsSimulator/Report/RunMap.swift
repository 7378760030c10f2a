import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

/// The data from which the page of a ``Report`` draws the map of one simulated run.
///
/// The trace is the path that the simulated reader took. `truth` has the places that the trace really went through,
/// whatever the phone made of it. A verdict says whether one place alerted, and why. A region is a geofence that the
/// phone watched.
///
/// Everything is flattened onto a plane, so that the page needs no geography. In the JSON, `x` and `y` are metres east
/// and north, `r` is a radius in metres, and `start` is the start of the run in seconds since 1970. `t` and the other
/// times are seconds from that start.
struct RunMap {
    // Places that the reader did not pass are drawn only for context, so the nearest are enough. To find them, points
    // are taken at even intervals along the path, and a circle round each point is searched.
    private static let searchSpacingMeters = 200.0
    private static let searchRadiusMeters = 2000.0
    private static let maxPlacesPerSearch = 200
    private static let maxContextPlaces = 3000

    private static let secondsPerHour: TimeInterval = 3600
    /// Times are rounded to a tenth of a second.
    private static let tenthsPerSecond = 10.0

    let run: SimulationRun
    let truth: GroundTruth
    let simulation: Simulation
    let streets: [StreetImage]

    private var trace: Trace { run.journey.trace }
    private var catalog: Catalog { simulation.library.catalog }

    var json: JSONValue {
        let verdicts = Verdict.all(of: run, against: truth, in: simulation)
        let contextPlaces = placesNearPath(excluding: Set(verdicts.map(\.place)))
        return [
            "name": run.journey.name,
            "zone": run.journey.timeZone.identifier,
            "seconds": trace.durationSeconds,
            "start": trace.start.timeIntervalSince1970,
            "offsets": hourlyUTCOffsets,
            "path": trace.points.map(pathPointJSON),
            "passed": verdicts.map(verdictJSON),
            "others": contextPlaces.map(placeJSON),
            "alerts": run.alerts.map { secondsFromStart(to: $0.time) },
            "regions": run.watchedRegions.map { regionJSON($0.region, watchedFrom: $0.from, to: $0.to) },
            "streetCorners": streets.map { $0.corners.map(positionJSON) },
        ]
    }

    /// The places nearest to the path, the nearest first.
    private func placesNearPath(excluding excluded: Set<Catalog.Index>) -> [Catalog.Index] {
        var leastMeters: [Catalog.Index: Double] = [:]
        for point in trace.coordinates(spacedOver: Self.searchSpacingMeters) {
            let matches = catalog.nearest(to: point, within: Self.searchRadiusMeters).prefix(Self.maxPlacesPerSearch)
            for match in matches where !excluded.contains(match.item) {
                leastMeters[match.item] = min(leastMeters[match.item] ?? .infinity, match.edgeDistance)
            }
        }
        // Ties go by position in the catalogue, so that the page is the same in every run.
        let nearestFirst = leastMeters.sorted { ($0.value, $0.key) < ($1.value, $1.key) }
        return nearestFirst.prefix(Self.maxContextPlaces).map(\.key)
    }

    // MARK: - Things on the map

    private func pathPointJSON(_ point: Trace.Point) -> JSONValue {
        let travel = Self.travel(by: point.mode)
        return positionJSON(point.coordinate) + ["t": secondsFromStart(to: point.time), "travel": travel.rawValue]
    }

    /// The broad kind of travel, by which the page colours the path.
    private static func travel(by mode: Trace.Mode) -> Travel {
        if mode.isOnFoot { return .onFoot }
        // For a trace's mode, riding means a bicycle or a scooter, and not a vehicle.
        if mode.isBicycleOrScooter { return .cycling }
        if mode.isVehicle { return .inVehicle }
        return .still
    }

    private func verdictJSON(_ verdict: Verdict) -> JSONValue {
        // This is the story as its alert would show it, with any title or blurb that the place has of its own.
        let story = simulation.library.alert(for: verdict.key)?.story
        let details: JSONValue = [
            "title": story?.title,
            "blurb": story?.blurb,
            "t": secondsFromStart(to: verdict.time),
            "kind": verdict.kind.rawValue,
            "why": verdict.explanation,
        ]
        return placeJSON(verdict.place) + details
    }

    /// The circle round a place, with the outlines and holes of any polygons.
    private func placeJSON(_ place: Catalog.Index) -> JSONValue {
        let area = catalog.area(of: place)
        let rings = area.polygons.flatMap { [$0.outline] + $0.holes }
        let projectedRings = rings.map { corners in corners.map(positionJSON) }
        return circleJSON(area.bounds) + ["rings": projectedRings.isEmpty ? nil : projectedRings]
    }

    private func regionJSON(_ region: Region, watchedFrom start: Date, to end: Date?) -> JSONValue {
        let details: JSONValue = [
            "role": region.role.rawValue,
            "from": secondsFromStart(to: start),
            "to": end.map(secondsFromStart),
        ]
        return circleJSON(region.circle) + details
    }

    // MARK: - Positions and times

    private func circleJSON(_ circle: GeoCircle) -> JSONValue {
        positionJSON(circle.center) + ["r": circle.radiusMeters.rounded()]
    }

    /// Projects a point by its distance and bearing from the middle of the trace.
    ///
    /// This is the azimuthal equidistant projection, which has no seam at the antimeridian or the poles.
    private func positionJSON(_ point: Coordinate) -> JSONValue {
        let origin = trace.points[trace.points.count / 2].coordinate
        let meters = origin.distance(to: point)
        // In radians, clockwise from north.
        let bearing = origin.bearing(to: point)
        let east = meters * sin(bearing)
        let north = meters * cos(bearing)
        return ["x": east.rounded(), "y": north.rounded()]
    }

    private func secondsFromStart(to time: Date) -> Double {
        (time.since(trace.start) * Self.tenthsPerSecond).rounded() / Self.tenthsPerSecond
    }

    /// The phone's offset from UTC, in seconds, for each hour of the run, from the last whole hour (in UTC) at or
    /// before its start. The page then needs no rules for time zones.
    private var hourlyUTCOffsets: [Int] {
        let hour = Self.secondsPerHour
        let firstHour = (trace.start.timeIntervalSince1970 / hour).rounded(.down) * hour
        return stride(from: firstHour, through: trace.end.timeIntervalSince1970, by: hour).map { seconds in
            run.journey.timeZone.secondsFromGMT(for: Date(timeIntervalSince1970: seconds))
        }
    }
}
