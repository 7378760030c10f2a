import Foundation
import HereaboutsEngine
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsText

/// What `simulate --tour` prints: for each trace, which stops of the tour were told and when, and why not the others.
struct TourSummary {
    /// What became of one stop along one trace.
    private struct StopOutcome {
        /// The stop's place in the tour, from 1.
        let number: Int
        let id: String
        let title: String
        /// Nil if the stop was not told.
        let timeTold: Date?
        /// The last reason for which the engine kept the stop back. Nil if it never did.
        let reasonWithheld: Decision.Reason?
    }

    private static let outcomeColumnWidth = 17

    let tour: Story
    /// One for each trace.
    let runs: [SimulationRun]
    let phoneName: String

    /// A section for each trace, with a blank line between two.
    var lines: [String] {
        Array(runs.map(lines(of:)).joined(separator: [""]))
    }

    /// Users' scripts read this JSON, so its keys must not change.
    var json: JSONValue {
        ["phone": phoneName, "tour": tour.id, "runs": runs.map(json(of:))]
    }

    private func outcomes(of run: SimulationRun) -> [StopOutcome] {
        let decisions = run.decisions.filter { $0.storyID == tour.id }
        return zip(1..., tour.places).map { number, stop in
            let atStop = decisions.filter { $0.placeID == stop.id }
            return StopOutcome(
                number: number, id: stop.id, title: stop.title ?? tour.title,
                timeTold: atStop.last { $0.reason == .tourStop }?.time,
                reasonWithheld: atStop.last { $0.outcome != .alerted }?.reason)
        }
    }

    private func lines(of run: SimulationRun) -> [String] {
        let outcomes = outcomes(of: run)
        let toldCount = outcomes.count { $0.timeTold != nil }
        let duration = Formatted.duration(minutes: Int((run.journey.trace.durationSeconds / 60).rounded()))
        let total = "\(toldCount) of \(outcomes.count.counting("stop")) told"
        let heading = "\(tour.title), along \(run.journey.name): \(total) in \(duration)."
        // Stops come in the order of telling, and then those that were not told.
        let inOrder = outcomes.sorted { ($0.timeTold ?? .distantFuture) < ($1.timeTold ?? .distantFuture) }
        return [heading, ""] + inOrder.map { line(for: $0, in: run.journey.timeZone) }
    }

    private func line(for outcome: StopOutcome, in zone: TimeZone) -> String {
        let stop = "\(outcome.number). \(outcome.title)"
        guard let timeTold = outcome.timeTold else {
            let reason = outcome.reasonWithheld?.description ?? "no fix was at it while the tour was under way"
            return "  \("       not told".padded(to: Self.outcomeColumnWidth))\(stop) — \(reason)"
        }
        let time = Formatted.timeOfDay(minutesAfterMidnight: WallClock(timeTold, in: zone).minuteOfDay)
        return "  \("\(time)  ALERT".padded(to: Self.outcomeColumnWidth))\(stop)"
    }

    private func json(of run: SimulationRun) -> JSONValue {
        let stops = outcomes(of: run).map { outcome -> JSONValue in
            [
                "stop": outcome.number,
                "place": outcome.id,
                "title": outcome.title,
                "told": outcome.timeTold,
                "reason": outcome.timeTold == nil ? outcome.reasonWithheld?.rawValue : nil,
            ]
        }
        return [
            "trace": run.journey.name,
            "stops": stops,
            "alerts": ComparisonSummary.alertsJSON(of: run),
            "decisions": run.decisions,
        ]
    }
}
