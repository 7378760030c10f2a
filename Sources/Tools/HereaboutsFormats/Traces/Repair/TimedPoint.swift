import Foundation
import HereaboutsGeo
import HereaboutsModel

/// A point of a trace that has both a time and a valid position, as ``TraceRepair`` gives it.
struct TimedPoint {
    /// The line of its file, for warnings.
    let line: Int
    let time: Date
    let coordinate: Coordinate
    var mode: Trace.Mode?
    var accuracyMeters: Float?
    /// The position of its device's name in ``RecordedPoints/devices``.
    var device: Int32?
}
