import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText

extension Journey {
    /// How long the reader stands at each stop. A phone with no motion readings needs two minutes to be sure of that.
    private static let secondsAtStop = 150.0
    /// Nobody walks further in a day, and simulating it would be slow.
    private static let longestTourMeters = 100_000.0

    /// A walk in straight lines from the first stop of a tour to its last, with a rest at each.
    package init(walking tour: Story, timeZone: TimeZone) throws(FieldError) {
        let points = tour.places.map(\.area.pointToStandAt)
        guard let firstPoint = points.first else { throw FieldError("the tour has no stops") }
        let meters = zip(points, points.dropFirst()).map { $0.distance(to: $1) }.reduce(0, +)
        guard meters <= Self.longestTourMeters else {
            let kilometers = Int(Self.longestTourMeters / 1000)
            throw FieldError("the tour is over \(kilometers) km long, which is too far to walk. Give a trace")
        }

        var outing = Outing(from: firstPoint).wait(Self.secondsAtStop)
        for point in points.dropFirst() {
            outing = outing.walk(to: point).wait(Self.secondsAtStop)
        }
        self.init(name: "the stops in order", trace: outing.trace, timeZone: timeZone)
    }
}

extension Area {
    /// The middle, or else a corner, since the middle of a shape such as a ring is outside it.
    fileprivate var pointToStandAt: Coordinate {
        contains(bounds.center) ? bounds.center : polygons.first?.outline.first ?? bounds.center
    }
}
