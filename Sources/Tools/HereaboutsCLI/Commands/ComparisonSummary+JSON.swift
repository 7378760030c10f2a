import Foundation
import HereaboutsEngine
import HereaboutsSimulator
import HereaboutsText

extension ComparisonSummary {
    /// What `simulate --json` prints: each strategy's run along each trace, and each strategy's overall score.
    ///
    /// A strategy is our own engine, or an imitation of another product. A run is one strategy along one trace.
    ///
    /// Users' scripts read this JSON, so its keys must not change.
    var json: JSONValue {
        var runs: [JSONValue] = []
        var scores: [JSONValue] = []
        for strategy in scoredStrategies {
            // A strategy has one run for each trace, in the traces' order.
            for (run, trace) in zip(comparison.runs(of: strategy), traces) {
                runs.append(json(of: run, along: trace))
            }
            scores.append(comparison.score(of: strategy).json + ["strategy": strategy.rawValue])
        }
        let simulatedPhoneName = comparison.simulation.profile.name
        return ["phone": simulatedPhoneName, "runs": runs, "scores": scores]
    }

    private func json(of run: SimulationRun, along trace: LoadedTrace) -> JSONValue {
        [
            "trace": run.journey.name,
            "strategy": run.strategy.rawValue,
            "points": trace.file.pointCount,
            "start": run.journey.trace.start,
            "end": run.journey.trace.end,
            "time_zone": run.journey.timeZone.identifier,
            "time_zone_source": trace.zoneSource.rawValue,
            // "none" means that the simulated user has denied the app access to motion data.
            "motion_source": motionSource(of: trace)?.rawValue ?? "none",
            "warnings": trace.warnings.map(\.description),
            "alerts": Self.alertsJSON(of: run),
            // What our engine decided about each story that the phone came near. It is empty for the imitations.
            "decisions": run.decisions,
            "wakeups": run.usage.wakeups,
            "awake_seconds": run.usage.awakeSeconds,
            "gps_seconds": run.usage.gpsSeconds,
            // `downloads` counts every HTTP request. `requests` counts those within 10 seconds of each other as one,
            // since they share one waking of the radio.
            "requests": run.usage.requests,
            "downloads": run.downloads.count,
            "energy": run.energyInGPSSeconds,
            // The most geofences that the app had iOS watch at once.
            "max_regions": run.usage.mostRegions,
        ]
    }

    static func alertsJSON(of run: SimulationRun) -> [JSONValue] {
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
