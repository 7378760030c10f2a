import Foundation
import HereaboutsGeo
import HereaboutsModel

/// Draws a trace leg by leg, in metres from where it starts.
///
/// ```swift
/// let trace = Outing(from: home, at: noon).go(.walk, east: 400).wait(60).go(.car, east: 3000).trace
/// ```
package struct Outing: Sendable {
    package let origin: Coordinate
    package private(set) var trace: Trace

    package init(from origin: Coordinate, at start: Date) {
        self.origin = origin
        trace = Trace(stayingAt: Trace.Point(time: start, coordinate: origin, mode: .still))
    }

    /// Goes straight to a point measured from the origin, at a speed in metres a second or the mode's usual one.
    package func go(_ mode: Trace.Mode, east: Double = 0, north: Double = 0, speed: Double? = nil) -> Outing {
        let usual = mode == .walk ? 1.4 : mode == .run ? 3.2 : mode.isRiding ? 5.5 : 12
        let target = origin.moved(north: north, east: east)
        return extended(
            by: mode, to: target, seconds: trace.coordinate(at: trace.end).distance(to: target) / (speed ?? usual))
    }

    /// Stays put. A mode such as `car` makes it a red light.
    package func wait(_ seconds: TimeInterval, _ mode: Trace.Mode = .still) -> Outing {
        extended(by: mode, to: trace.coordinate(at: trace.end), seconds: seconds)
    }

    private func extended(by mode: Trace.Mode, to target: Coordinate, seconds: TimeInterval) -> Outing {
        let first = Trace.Point(time: trace.end, coordinate: trace.coordinate(at: trace.end), mode: mode)
        let last = Trace.Point(time: trace.end + max(seconds.rounded(), 1), coordinate: target, mode: mode)
        let leg = Trace([first, last])?.filledIn(everySeconds: 30).points ?? []
        var outing = self
        outing.trace = Trace(trace.points.dropLast() + leg) ?? trace
        return outing
    }
}
