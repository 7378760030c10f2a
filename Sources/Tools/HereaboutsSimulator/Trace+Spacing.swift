import HereaboutsGeo
import HereaboutsModel

extension Trace {
    /// The trace's positions, thinned out for searching along it.
    ///
    /// The first point is kept, and then each that is more than `meters` from the last one kept.
    func coordinates(spacedOver meters: Double) -> [Coordinate] {
        var kept: [Coordinate] = []
        for point in points {
            if let last = kept.last, last.distance(to: point.coordinate) <= meters { continue }
            kept.append(point.coordinate)
        }
        return kept
    }
}
