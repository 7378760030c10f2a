import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

// Runs the engine for a tracker. The engine's state and the alerts are stored in one transaction, so a restart neither
// repeats an alert nor loses one.
extension Tracker {
    /// The stories round a position, and the rules by which to judge them.
    private struct Surroundings {
        let library: Library
        let rules: Rules
    }

    /// An older position is ignored, since a queue of old points is no reason to say "you are here".
    private static let oldestPositionSeconds = 5 * Seconds.perMinute
    /// How far ahead of the server's clock a phone's may be.
    private static let clockSkewSeconds = Seconds.perMinute
    /// The stories of every tile within this distance of a position are judged.
    private static let searchRadiusMeters = 600.0
    /// An alert that has not been delivered in this long is dropped.
    private static let alertLifetimeSeconds = 10 * Seconds.perMinute
    private static let ignoredPositionsFailure = "positions arrive but are ignored"

    /// Judges a new position, and queues any alerts.
    package mutating func take(_ location: OwnTracksLocation, in connection: Connection, at now: Date) throws {
        let fix = location.fix
        guard try checkAge(of: fix, in: connection, at: now) else { return }
        if let last = state.fix, fix.time <= last.time { return }

        let surroundings = try surroundings(of: fix.coordinate, in: connection, at: fix.time)
        let activities = location.motion.map { [MotionActivity(start: fix.time, flags: $0)] } ?? []
        state.judge.note(activities, at: fix.time)
        let judgement = state.judge.judge(fix, by: surroundings.rules)
        if let judgement {
            state.fix = fix
            state.travel = judgement.travel
        }
        try save(judgement?.effects ?? [], surroundings.library, in: connection, at: now)
    }

    /// Judges, from the last position, the deals that have gone live since it came.
    mutating func judgeNewDeals(in connection: Connection, at now: Date) throws {
        guard let fix = state.fix else { return }
        let surroundings = try surroundings(of: fix.coordinate, in: connection, at: now)
        let effects = state.judge.judgeDeals(by: surroundings.rules, travel: state.travel) { _ in true }
        try save(effects, surroundings.library, in: connection, at: now)
    }

    /// Returns whether a position is recent enough to use. If it is not, the tracker's failure tells the operator.
    private func checkAge(of fix: Fix, in connection: Connection, at now: Date) throws -> Bool {
        let ageSeconds = now.since(fix.time)
        guard (-Self.clockSkewSeconds...Self.oldestPositionSeconds).contains(ageSeconds) else {
            let direction = ageSeconds < 0 ? "ahead of" : "behind"
            let seconds = Int(abs(ageSeconds).rounded())
            let detail = "the last was \(seconds) s \(direction) the server's clock"
            try connection.trackers.setFailure("\(Self.ignoredPositionsFailure): \(detail)", of: name)
            return false
        }
        if failure?.hasPrefix(Self.ignoredPositionsFailure) == true {
            try connection.trackers.setFailure(nil, of: name)
        }
        return true
    }

    private func surroundings(of point: Coordinate, in connection: Connection, at now: Date) throws -> Surroundings {
        let tiles = Tile.touching(Area(GeoCircle(center: point, radiusMeters: Self.searchRadiusMeters)))
        let parts = try tiles.flatMap { try connection.listings.storyParts(inTile: $0.key, at: now) }
        let library = Library(TilePage.merge(parts))
        let settings = try connection.site.config().engineSettings(wantsDeals: options.wantsDeals)
        let rules = Rules(catalog: library.catalog, settings: settings, zone: options.timeZone, now: now)
        return Surroundings(library: library, rules: rules)
    }

    private func save(_ effects: [Effect], _ library: Library, in connection: Connection, at now: Date) throws {
        try connection.trackers.saveState(of: self)
        for case .decide(let decision) in effects where decision.outcome == .alerted {
            guard let story = library.alert(for: decision.key)?.story else { continue }
            let expires = min(story.schedule.end ?? .distantFuture, now + Self.alertLifetimeSeconds)
            try connection.deliveries.insert(story, placeID: decision.placeID, for: name, due: now, expires: expires)
        }
    }
}
