import Foundation
import HereaboutsModel
import HereaboutsText

extension Place {
    /// A walk into this place, as GPX for Xcode's Debug > Simulate Location.
    ///
    /// It starts 200 m outside, takes about four minutes to reach a 100 m circle's middle, and stands there for five. A
    /// simulated position has no speed and no Core Motion, so the engine needs two minutes of standing to rule out a
    /// red light. Nil if the place is not on Earth.
    package var gpxWalk: String? {
        guard let (start, end) = walk else { return nil }
        let seconds = (start.distance(to: end) / 1.3).rounded()
        let times =
            Array(stride(from: 0, to: seconds, by: 10)) + Array(stride(from: seconds, through: seconds + 300, by: 30))
        // Xcode reads waypoints alone, and takes the pace from their times.
        let points = times.map { time in
            let point = start.moved(share: min(time / seconds, 1), towards: end)
            let position = String(format: "lat=\"%.6f\" lon=\"%.6f\"", point.latitude, point.longitude)
            return
                "  <wpt \(position)><time>\(Date(timeIntervalSince1970: 1_767_268_800 + time).iso8601)</time></wpt>\n"
        }
        return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            + "<gpx version=\"1.1\" creator=\"Hereabouts\" xmlns=\"http://www.topografix.com/GPX/1/1\">\n"
            + points.joined() + "</gpx>\n"
    }

    /// From the south, and no more than 100 m in.
    private var walk: (start: Coordinate, end: Coordinate)? {
        guard (try? area.validate()) != nil else { return nil }
        let bounds = area.polygons.first?.bounds ?? area.bounds
        // The middle of a polygon's circle may be outside the polygon.
        let offsets = (-20...20).map { Double($0) / 20 * bounds.radiusMeters }
        let grid = offsets.lazy.flatMap { north in offsets.map { bounds.center.moved(north: north, east: $0) } }
        let deepest =
            area.polygons.isEmpty ? nil : grid.map { ($0, area.edgeDistance(from: $0)) }.min { $0.1 < $1.1 }?.0
        let inside = deepest ?? bounds.center
        var meters = 0.0
        while case let depth = area.edgeDistance(from: inside.moved(north: -meters, east: 0)), depth < -1,
            meters < 2 * bounds.radiusMeters
        {
            meters -= depth
        }
        return (inside.moved(north: -meters - 200, east: 0), inside.moved(north: -max(meters - 100, 0), east: 0))
    }
}
