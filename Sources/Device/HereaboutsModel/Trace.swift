import Foundation
import HereaboutsGeo
import HereaboutsText

/// Where someone truly went: straight lines between points, each point's mode holding until the next.
package struct Trace: Equatable, Sendable {
    package enum Mode: String, CaseIterable, Sendable {
        case still, walk, run, bike, ebike, escooter, car, taxi, bus, tram, train, subway

        package var isOnFoot: Bool { self == .walk || self == .run }
        package var isRiding: Bool { self == .bike || self == .ebike || self == .escooter }
        package var isVehicle: Bool { self != .still && !isOnFoot && !isRiding }
    }

    package struct Point: Equatable, Sendable {
        package var time: Date
        package var coordinate: Coordinate
        package var mode: Mode

        package init(time: Date, coordinate: Coordinate, mode: Mode) {
            (self.time, self.coordinate, self.mode) = (time, coordinate, mode)
        }
    }

    /// At least one, valid, and strictly in order of time.
    package let points: [Point]

    package init?(_ points: [Point]) {
        guard !points.isEmpty, points.allSatisfy({ $0.coordinate.isValid && $0.time.isOnCalendar }),
            zip(points, points.dropFirst()).allSatisfy({ $0.time < $1.time })
        else { return nil }
        self.points = points
    }

    /// Someone who stays at one point, which the caller has checked.
    package init(stayingAt point: Point) {
        points = [point]
    }

    package var start: Date { points[0].time }
    package var end: Date { points[points.count - 1].time }
    package var seconds: TimeInterval { end.since(start) }

    /// The line being travelled at a time. Before the start and after the end, the first and last lines.
    package func stretch(at time: Date) -> Stretch {
        let first = min(max(points.partitionPoint { $0.time > time } - 1, 0), max(points.count - 2, 0))
        return Stretch(from: points[first], to: points[min(first + 1, points.count - 1)])
    }

    package func coordinate(at time: Date) -> Coordinate { stretch(at: time).coordinate(at: time) }

    /// The same path with points at most `seconds` apart, for a route that was drawn and so has no gaps.
    package func filledIn(everySeconds seconds: TimeInterval) -> Trace {
        let filled = zip(points, points.dropFirst()).flatMap { first, second in
            let stretch = Stretch(from: first, to: second)
            let times = stride(from: seconds, to: second.time.since(first.time) - 1, by: seconds).map {
                first.time + $0
            }
            return [first] + times.map { Point(time: $0, coordinate: stretch.coordinate(at: $0), mode: first.mode) }
        }
        return Trace(filled + points.suffix(1)) ?? self
    }

    /// The line between two neighbouring points.
    package struct Stretch: Sendable {
        package let start: Date
        package let end: Date
        package let mode: Mode
        /// Metres a second.
        package let speed: Double
        private let from: UnitVector
        private let to: UnitVector

        init(from first: Point, to second: Point) {
            (start, end, mode) = (first.time, second.time, first.mode)
            (from, to) = (UnitVector(first.coordinate), UnitVector(second.coordinate))
            speed = end > start ? from.distance(to: to) / end.since(start) : 0
        }

        package func position(at time: Date) -> UnitVector {
            let share = end > start ? min(max(time.since(start) / end.since(start), 0), 1) : 0
            return (from + (to - from) * share).normalized ?? from
        }

        package func coordinate(at time: Date) -> Coordinate { position(at: time).coordinate }
    }
}
