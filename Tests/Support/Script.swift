import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel

/// The bare engine, told exactly what a test says and when.
struct Script {
    var engine: Engine
    var now: Date
    private(set) var effects: [Effect] = []

    init(
        _ stories: [Story], at start: Date = .noon, policy: Policy = .unlimited,
        _ edit: (inout Settings) -> Void = { _ in }
    ) {
        var settings = Settings(policy: policy)
        edit(&settings)
        (engine, now) = (Engine(catalog: Catalog(stories), settings: settings), start)
    }

    var decisions: [Decision] { effects.decisions }
    var alerts: [String] { decisions.filter { $0.outcome == .alerted }.map(\.storyID) }
    var reasons: [Decision.Reason] { decisions.map(\.reason) }
    var arrivals: Int { effects.count { if case .arrive = $0 { true } else { false } } }
    var departures: Int { effects.count { if case .leave = $0 { true } else { false } } }
    var regions: [Region] { engine.state.regions }
    var horizon: Region? { regions.first { $0.role == .horizon } }

    func region(over point: Coordinate) -> Region? {
        regions.first { $0.role == .place && $0.circle.edgeDistance(from: point) < 0 }
    }

    @discardableResult
    mutating func send(_ event: Event, after seconds: TimeInterval = 0) -> [Effect] {
        now += seconds
        let new = engine.handle(event, at: now)
        effects += new
        return new
    }

    /// Wakes the app, and answers its questions. Core Motion has read `flags` since the wait began, unless nil.
    @discardableResult
    mutating func wake(
        by event: Event = .woken, at point: Coordinate, speed: Double? = 1.4, _ flags: MotionActivity.Flags? = .walking,
        accuracy: Double = 10, after seconds: TimeInterval = 0
    ) -> [Effect] {
        let readings = flags.map { [MotionActivity(start: now - (seconds == 0 ? 30 : 0), flags: $0)] } ?? []
        return send(event, after: seconds) + send(.activitiesRecalled(readings))
            + send(.located(Fix(time: now, coordinate: point, accuracyMeters: accuracy, speed: speed)))
    }

    /// Walks to a point on the line east from home, taking as long as a walk would.
    @discardableResult
    mutating func walk(from start: Double, to end: Double) -> [Effect] {
        wake(at: .at(end), after: abs(end - start) / 1.4)
    }

    mutating func change(_ edit: (inout Conditions) -> Void) {
        var conditions = engine.state.conditions
        edit(&conditions)
        send(.conditionsChanged(conditions))
    }

    mutating func publish(_ stories: [Story]) {
        engine.catalog = Catalog(stories)
    }
}

extension [Effect] {
    var decisions: [Decision] { compactMap { if case .decide(let decision) = $0 { decision } else { nil } } }
    var watched: [Region] { compactMap { if case .watch(let region) = $0 { region } else { nil } } }
    var unwatched: [Region.ID] { compactMap { if case .unwatch(let id) = $0 { id } else { nil } } }
}
