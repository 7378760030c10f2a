import Foundation
import HereaboutsModel
import HereaboutsText

/// Core Motion's recent readings, live and recalled, merged into one line of time.
struct ActivityLog: Equatable, Sendable, Codable {
    /// What a reading says about getting around.
    enum Kind {
        case stepping, running, pedalling, driving, resting
        /// Every flag is false: the phone is moving in some way that Core Motion will not name. Trams read so.
        case unclassified
        /// No estimate. It is evidence of nothing.
        case unknown

        var isOnFoot: Bool { self == .stepping || self == .running }
    }

    struct Span {
        var kind: Kind
        var start: Date
        var end: Date
        /// Core Motion had high confidence at some point in it.
        var isSure = false

        var seconds: TimeInterval { end.since(start) }
        /// Trams and buses jolt a phone into short spells of walking, mostly at medium confidence.
        var isPlainWalking: Bool { kind.isOnFoot && seconds >= (isSure ? 10 : 20) }
    }

    private static let mostReadings = 200
    private var readings: [MotionActivity] = []

    mutating func add(_ activities: [MotionActivity], at now: Date) {
        for activity in activities.suffix(Self.mostReadings) where activity.start.isOnCalendar {
            guard activity.start <= now + 5 else { continue }
            let position = readings.partitionPoint { $0.start > activity.start }
            if position > 0, readings[position - 1].start == activity.start {
                readings[position - 1] = activity
            } else {
                readings.insert(activity, at: position)
            }
        }
        readings.removeFirst(max(readings.count - Self.mostReadings, 0))
    }

    /// Keeps the reading that was in force at `date`, and all later ones.
    mutating func forget(before date: Date) {
        readings.removeFirst(max(readings.partitionPoint { $0.start > date } - 1, 0))
    }

    /// The log up to `now`, with neighbours of one kind joined. The last span is the current one.
    func spans(until now: Date) -> [Span] {
        var spans: [Span] = []
        for reading in readings {
            let (kind, start) = (Self.kind(of: reading), min(reading.start, now))
            if kind != spans.last?.kind {
                if !spans.isEmpty { spans[spans.count - 1].end = start }
                spans.append(Span(kind: kind, start: start, end: now))
            }
            if reading.confidence == .high { spans[spans.count - 1].isSure = true }
        }
        return spans
    }

    /// A hint of a vehicle is believed at any confidence. A claim that would permit an alert needs more than low.
    private static func kind(of reading: MotionActivity) -> Kind {
        let flags = reading.flags
        if flags.contains(.automotive) { return .driving }
        if flags.contains(.cycling) { return .pedalling }
        if flags.isEmpty { return .unclassified }
        if reading.confidence == .low { return .unknown }
        if flags.contains(.running) { return .running }
        if flags.contains(.walking) { return .stepping }
        return flags.contains(.stationary) ? .resting : .unknown
    }
}
