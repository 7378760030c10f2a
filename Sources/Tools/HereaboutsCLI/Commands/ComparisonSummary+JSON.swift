import Foundation
import HereaboutsEngine
import HereaboutsSimulator
import HereaboutsText

extension ComparisonSummary {
    /// What `simulate --json` prints: each strategy's run along each trace, and each strategy's overall score.
    ///
    /// Scripts rely on these keys.
    var json: JSONValue {
        var runs: [JSONValue] = []
        var scores: [JSONValue] = []
        for strategy in scoredStrategies {
            for (run, trace) in zip(comparison.runs(of: strategy), traces) {
                runs.append(json(of: run, along: trace))
            }
            scores.append(comparison.score(of: strategy).json + ["strategy": strategy.rawValue])
        }
        return ["phone": comparison.simulation.profile.name, "runs": runs, "scores": scores]
    }

    private func json(of run: Run, along trace: LoadedTrace) -> JSONValue {
        [
            "trace": run.day.name,
            "strategy": run.strategy.rawValue,
            "points": trace.file.pointCount,
            "start": run.day.trace.start,
            "end": run.day.trace.end,
            "time_zone": run.day.timeZone.identifier,
            "time_zone_source": trace.zoneSource.rawValue,
            "motion_source": motionSource(of: trace)?.rawValue ?? "none",
            "warnings": trace.warnings.map(\.description),
            "alerts": Self.alertsJSON(of: run),
            "decisions": run.decisions,
            "wakeups": run.usage.wakeups,
            "awake_seconds": run.usage.awakeSeconds,
            "gps_seconds": run.usage.gpsSeconds,
            "requests": run.usage.requests,
            "downloads": run.downloads.count,
            "energy": run.energy,
            "max_regions": run.usage.mostRegions,
        ]
    }

    private static func alertsJSON(of run: Run) -> [JSONValue] {
        run.alerts.map { time, alert -> JSONValue in
            [
                "time": time,
                "place": alert.key.place,
                "story": alert.key.story,
                "title": alert.story.alertTitle(at: time, locale: .fixedEnglish),
                "silent": alert.isSilent,
            ]
        }
    }
}
