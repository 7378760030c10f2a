import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Where someone goes, leg by leg, in straight lines.
///
/// ```swift
/// let outing = Outing(from: home).walk(to: corner).drive(to: market).wait(for: .seconds(300))
/// ```
public struct Outing: Sendable {
    package let origin: Coordinate
    package private(set) var trace: Trace

    /// Starts at a point. The default time is noon in UTC on Saturday 16 May 2026, clear of the default quiet hours.
    public init(from origin: Coordinate, at start: Date = Date(timeIntervalSince1970: 1_778_932_800)) {
        precondition(origin.isValid && start.isOnCalendar, "An outing must start on Earth, in the years 1 to 9999.")
        self.origin = origin
        trace = Trace(stayingAt: Trace.Point(time: start, coordinate: origin, mode: .still))
    }

    /// Adds a walk at 1.4 m/s.
    public func walk(to point: Coordinate) -> Outing { go(.walk, to: point) }

    /// Adds a bicycle ride at 5.5 m/s.
    public func cycle(to point: Coordinate) -> Outing { go(.bike, to: point) }

    /// Adds a drive at 12 m/s.
    public func drive(to point: Coordinate) -> Outing { go(.car, to: point) }

    /// Adds a time standing still.
    public func wait(for duration: Duration) -> Outing { wait(duration.seconds) }

    /// Goes straight to a point measured from the origin, at a speed in metres a second or the mode's usual one.
    package func go(_ mode: Trace.Mode, east: Double = 0, north: Double = 0, speed: Double? = nil) -> Outing {
        go(mode, to: origin.moved(north: north, east: east), speed: speed)
    }

    /// Stays put. A mode such as `car` makes it a red light.
    package func wait(_ seconds: TimeInterval, _ mode: Trace.Mode = .still) -> Outing {
        extended(by: mode, to: trace.coordinate(at: trace.end), seconds: seconds)
    }

    private func go(_ mode: Trace.Mode, to target: Coordinate, speed: Double? = nil) -> Outing {
        precondition(target.isValid, "An outing must stay on Earth.")
        let usual = mode == .walk ? 1.4 : mode == .run ? 3.2 : mode.isRiding ? 5.5 : 12
        return extended(
            by: mode, to: target, seconds: trace.coordinate(at: trace.end).distance(to: target) / (speed ?? usual))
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
