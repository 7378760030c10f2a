import Foundation
import HereaboutsGeo
import HereaboutsModel

/// A point of a trace (a recorded journey) that has both a time and a valid position, as ``TraceRepair`` gives it.
struct TimedPoint {
    /// The line of its file, for warnings.
    let line: Int
    let time: Date
    let coordinate: Coordinate
    /// How the person was travelling. Nil if the file does not say.
    var mode: Trace.Mode?
    var accuracyMeters: Float?
    /// The position of its device's name in ``RecordedPoints/devices``.
    var device: Int32?
}
