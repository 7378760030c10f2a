import Foundation
import HereaboutsEngine
import HereaboutsSimulator
import HereaboutsText

/// A comparison's results, for a person or a script.
struct Summary {
    private static let mostPlacesListed = 60

    let comparison: Comparison
    let traces: [LoadedTrace]
    /// The strategy whose alerts are listed.
    let chosen: Strategy
    let shown: [Strategy]

    var json: JSONValue {
        [
            "phone": comparison.simulation.profile.name,
            "runs": shown.flatMap { zip(comparison.runs(of: $0), traces).map(json) },
            "scores": shown.map { comparison.score(of: $0).json + ["strategy": $0.rawValue] },
        ]
    }

    func lines(isVerbose: Bool) -> [String] {
        let runs = comparison.runs(of: chosen)
        let days = traces.indices.flatMap { index in
            let verdicts = Verdict.all(of: runs[index], against: comparison.truths[index], in: comparison.simulation)
            let listed = isVerbose ? verdicts.count : traces.count == 1 ? Self.mostPlacesListed : 0
            return heading(traces[index], verdicts) + list(verdicts, first: listed, in: traces[index].day.timeZone) + [
                ""
            ]
        }
        return days + scores
    }

    private func json(of run: Run, on trace: LoadedTrace) -> JSONValue {
        [
            "trace": run.day.name, "strategy": run.strategy.rawValue, "points": trace.pointCount,
            "start": run.day.trace.start, "end": run.day.trace.end, "time_zone": run.day.timeZone.identifier,
            "time_zone_source": trace.zoneSource.rawValue, "motion_source": motionOrigin(of: trace)?.rawValue ?? "none",
            "warnings": trace.warnings.map(\.description),
            "alerts": run.alerts.map { time, alert -> JSONValue in
                [
                    "time": time, "place": alert.key.place, "story": alert.key.story,
                    "title": alert.story.alertTitle(at: time, locale: .fixedEnglish),
                    "silent": alert.isSilent,
                ]
            },
            "decisions": run.decisions, "wakeups": run.usage.wakeups, "awake_seconds": run.usage.awakeSeconds,
            "gps_seconds": run.usage.gpsSeconds, "requests": run.usage.requests, "downloads": run.downloads.count,
            "energy": run.energy,
            "max_regions": run.usage.mostRegions,
        ]
    }

    private func motionOrigin(of trace: LoadedTrace) -> LoadedTrace.MotionOrigin? {
        comparison.simulation.hasMotion ? trace.motionOrigin : nil
    }

    private func heading(_ trace: LoadedTrace, _ verdicts: [Verdict]) -> [String] {
        let minutes = Int((trace.day.trace.seconds / 60).rounded())
        let zone =
            switch trace.zoneSource {
            case .option: ""
            case .trace: ", from the trace's times"
            case .longitude: ", guessed from the longitude"
            }
        let motion =
            switch motionOrigin(of: trace) {
            case .recorded: "as recorded"
            case .modes: "modelled from the trace's modes"
            case .speed: "modelled from speed"
            case nil: "denied"
            }
        let counts = [Verdict.Kind.alerted, .withheld, .missed].map { kind in
            "\(verdicts.count { $0.kind == kind }) \(kind.rawValue)"
        }
        return [
            "\(trace.day.name): \(trace.pointCount.counting("point")) over \(minutes >= 60 ? "\(minutes / 60) h " : "")\(minutes % 60) min. "
                + (verdicts.isEmpty
                    ? "It passes none of the places."
                    : "Of \(verdicts.count.counting("place")) passed, \(counts.joined(separator: ", "))."),
            "Time zone \(trace.day.timeZone.identifier)\(zone). Motion \(motion).",
        ]
    }

    private func list(_ verdicts: [Verdict], first count: Int, in zone: TimeZone) -> [String] {
        guard count > 0, !verdicts.isEmpty else { return [] }
        let rows = verdicts.prefix(count).map { verdict in
            let (minute, alert) = (
                WallClock(verdict.time, in: zone).minute, comparison.simulation.library.alert(for: verdict.key)
            )
            let detail = verdict.kind == .alerted ? alert?.story.blurb ?? "" : verdict.explanation
            return String(format: "  %02d:%02d  ", minute / 60, minute % 60)
                + (verdict.kind == .alerted ? "ALERT" : verdict.kind.rawValue).padded(to: 10)
                + (alert?.story.alertTitle(at: verdict.time, locale: .fixedEnglish) ?? "")
                + (detail.isEmpty ? "" : " — " + detail)
        }
        return [""] + rows
            + (verdicts.count > count ? ["  and \(verdicts.count - count) more, which --verbose lists"] : [])
    }

    private var scores: [String] {
        let percent = { (share: Double?) in share.map { String(format: "%.0f%%", 100 * $0) } ?? "-" }
        let whole = { (value: Double?) in value.map { String(format: "%.0f", $0) } ?? "-" }
        let rows = shown.map { strategy in
            let score = comparison.score(of: strategy)
            return [
                strategy.rawValue, "\(score.alerts + score.riding)", "\(score.caught) of \(score.encounters)",
                percent(score.recall),
                percent(score.precision), percent(score.inVehicleShare), whole(score.wakeupsPerHour),
                whole(score.energyPerHour),
            ]
        }
        let header = ["Strategy", "Alerts", "Caught", "Recall", "Precision", "In vehicle", "Wake-ups/h", "Energy/h"]
        return Console.table([header] + rows) + [
            "", "Caught counts the places that the reader was in on foot for 30 s or more. Energy is in seconds of GPS",
            "on the simulated \(comparison.simulation.profile.name) phone: it ranks strategies, and is not battery life.",
        ]
    }
}
