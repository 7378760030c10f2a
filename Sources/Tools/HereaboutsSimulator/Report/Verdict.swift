import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

/// What became of one place that a trace passed: the answer to "why no alert here?".
package struct Verdict: Sendable {
    package enum Kind: String, Sendable {
        case alerted
        /// The travel rule or the policy kept it back, or would have.
        case withheld
        /// The reader was there on foot for long enough, and was not told.
        case missed
        /// The reader was there too briefly for an alert to be expected.
        case brief
    }

    package var place: Catalog.Index
    package var key: PlaceKey
    package var time: Date
    package var kind: Kind
    package var explanation: String

    /// A verdict for every place that was passed or alerted, in order of time.
    package static func all(of run: Run, against truth: Truth, in simulation: Simulation) -> [Verdict] {
        let inquiry = Inquiry(run, truth, simulation)
        let passed = Set(truth.passes.map(\.key))
        let others = run.alerts.filter { !passed.contains($0.alert.key) }.compactMap { time, alert in
            truth.catalog.nearest(to: truth.trace.coordinate(at: time))
                .first { truth.catalog.key(of: $0.item) == alert.key }
                .map { inquiry.verdict(onAlertAt: time, $0.item, alert.key) }
        }
        return (truth.passes.map(inquiry.verdict) + others).sorted { $0.time < $1.time }
    }
}

/// A run's record, arranged for looking things up.
private struct Inquiry {
    private let run: Run
    private let truth: Truth
    private let simulation: Simulation
    private let alerts: [String: [(time: Date, alert: Alert)]]
    private let decisions: [PlaceKey: [Decision]]
    private let fixes: [Fix]

    init(_ run: Run, _ truth: Truth, _ simulation: Simulation) {
        (self.run, self.truth, self.simulation) = (run, truth, simulation)
        alerts = Dictionary(grouping: run.alerts, by: \.alert.key.story)
        decisions = Dictionary(grouping: run.decisions, by: \.key)
        fixes = run.log.compactMap { if case .located(let fix) = $0.event { fix } else { nil } }
    }

    func verdict(onAlertAt time: Date, _ place: Catalog.Index, _ key: PlaceKey) -> Verdict {
        let stretch = truth.trace.stretch(at: time)
        let meters = Int(truth.catalog.area(of: place).edgeDistance(from: stretch.coordinate(at: time)).rounded())
        let spot = meters > 0 ? "\(meters) m outside the place" : "at the place"
        let how = stretch.mode == .still ? "standing still" : stretch.mode.isOnFoot ? "on foot" : stretch.mode.phrase
        let flaw = truth.isGood(key, at: time) ? "" : " It does not count as a good alert."
        return Verdict(place: place, key: key, time: time, kind: .alerted, explanation: "Told \(how), \(spot).\(flaw)")
    }

    func verdict(on pass: Truth.Pass) -> Verdict {
        if let (time, _) = alerts[pass.key.story]?.first(where: { $0.alert.key == pass.key }) {
            return verdict(onAlertAt: time, pass.place, pass.key)
        }
        let spell = pass.onFoot ?? pass.spells[0]
        let (kind, explanation) = explain(pass, during: spell)
        return Verdict(place: pass.place, key: pass.key, time: spell.lowerBound, kind: kind, explanation: explanation)
    }

    private func explain(_ pass: Truth.Pass, during spell: ClosedRange<Date>) -> (Verdict.Kind, String) {
        let unmet: Verdict.Kind = pass.isEncounter ? .missed : .brief
        let near = (decisions[pass.key] ?? []).filter {
            (spell.lowerBound - 60...spell.upperBound + 30).contains($0.time)
        }
        if let decision = near.last(where: { $0.reason != .notThere && $0.reason != .noFix }) {
            guard decision.reason.isAboutTravel, pass.isEncounter else { return (.withheld, decision.explanation) }
            return (
                .missed, decision.explanation + " The reader was in fact on foot here for \(Int(pass.secondsOnFoot)) s."
            )
        }
        if let reason = obstacle(to: pass.place, at: spell) { return (.withheld, "Not told: \(reason).") }
        if pass.onFoot == nil, pass.mode.isVehicle || pass.mode.isRiding {
            return (.withheld, "Passed \(pass.mode.phrase), with no stop to get out.")
        }
        let seconds = Int(spell.upperBound.since(spell.lowerBound) + Truth.stepSeconds)
        let lead = pass.isEncounter ? "Inside for \(seconds) s." : "A possible miss: inside for about \(seconds) s."
        let causes = [
            lead, near.last?.explanation ?? coverage(of: pass, at: spell.lowerBound), fixes(round: pass, spell),
        ]
        return (unmet, causes.compactMap { $0 }.joined(separator: " "))
    }

    /// What the policy had against the story for the whole of a spell.
    private func obstacle(to place: Catalog.Index, at spell: ClosedRange<Date>) -> Decision.Reason? {
        let reasons = [spell.lowerBound, spell.upperBound].map { time -> Decision.Reason? in
            var ledger = Ledger()
            let earlier = run.alerts.prefix(run.alerts.partitionPoint { $0.time > time })
            let own = (alerts[truth.catalog.key(of: place).story] ?? []).filter { $0.time <= time }
            let relevant = earlier.suffix(max(simulation.settings.policy.dailyCap ?? 0, 1))
            for (time, alert) in own.filter({ $0.time < relevant.first?.time ?? time }) + relevant {
                ledger.record(alert.key.story, at: time)
            }
            let rules = Rules(catalog: truth.catalog, settings: simulation.settings, zone: run.day.timeZone, now: time)
            if case .closed(let reason, _) = rules.availability(of: place, in: ledger) { return reason }
            return ledger.pause(under: rules.policy, in: rules.zone, at: time)?.reason
        }
        return reasons[0] == nil ? nil : reasons[1]
    }

    private func coverage(of pass: Truth.Pass, at time: Date) -> String {
        let bounds = truth.catalog.bounds(of: pass.place)
        let isWatched = run.regions.contains { region, from, to in
            from <= time && to ?? .distantFuture > time && region.reportsEntry
                && region.circle.edgeDistance(from: bounds.center) <= 0
        }
        return isWatched
            ? "A region covered the place, but the system's report was late, lost or not acted on."
            : "No region covered the place when the reader came to it."
    }

    private func fixes(round pass: Truth.Pass, _ spell: ClosedRange<Date>) -> String? {
        let next = fixes.partitionPoint { $0.time >= spell.lowerBound }
        guard next > 0, next < fixes.count else { return nil }
        guard fixes[next].time > spell.upperBound else { return "The fix taken meanwhile was too rough to confirm it." }
        let area = truth.catalog.area(of: pass.place)
        let meters = [fixes[next - 1], fixes[next]].map {
            Int(max(area.edgeDistance(from: $0.coordinate), 0).rounded())
        }
        return
            "It fell between two fixes, \(meters[0]) m and \(meters[1]) m from its edge, and a late alert would mislead."
    }
}

extension Trace.Mode {
    fileprivate var phrase: String {
        self == .ebike ? "by e-bike" : self == .escooter ? "by e-scooter" : "by \(rawValue)"
    }
}
