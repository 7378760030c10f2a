import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting

/// A trace, with what else a phone carried along it would know.
package struct Day: Sendable {
    package var name: String
    package var trace: Trace
    /// Recorded Core Motion. Without it, readings are modelled.
    package var activities: [MotionActivity]?
    package var timeZone: TimeZone

    package init(name: String, trace: Trace, activities: [MotionActivity]? = nil, timeZone: TimeZone) {
        (self.name, self.trace, self.activities, self.timeZone) = (name, trace, activities, timeZone)
    }
}

/// What one strategy did on one day.
package struct Run: Sendable {
    package var day: Day
    package var strategy: Strategy
    package var alerts: [(time: Date, alert: Alert)]
    package var usage: Usage
    package var energy: Double
    package var regions: [(region: Region, from: Date, to: Date?)]
    /// Empty for the baselines.
    package var log: [Step]
    package var downloads: [Download]

    package var decisions: [Decision] {
        log.flatMap(\.effects).compactMap { if case .decide(let decision) = $0 { decision } else { nil } }
    }
}

/// The places, settings and phone that days are run with. Each day is a fresh install, opened at its first point.
package struct Simulation: Sendable {
    package var library: Library
    package var settings: Settings
    package var profile: PhoneProfile
    package var seed: UInt64
    /// False plays a reader who denied Motion & Fitness.
    package var hasMotion = true
    /// The chance that the app is killed after any one event.
    package var killRate = 0.0
    /// Where our strategy fetches its places, with real requests. The truth and the baselines still use `library`.
    package var source: Source?

    package init(library: Library, settings: Settings = Settings(), profile: PhoneProfile = .typical, seed: UInt64 = 1)
    {
        (self.library, self.settings, self.profile, self.seed) = (library, settings, profile, seed)
    }

    /// - Parameter progress: Told the seconds simulated since its last call, about every simulated hour.
    package func run(_ strategy: Strategy, on day: Day, progress: (TimeInterval) -> Void = { _ in }) -> Run {
        let memory = AppMemory(library: library, settings: settings)
        let phone = SimulatedPhone(trace: day.trace, activities: day.activities, profile: profile, seed: seed) {
            strategy.launch(on: $0, memory, source: source)
        }
        defer { phone.switchOff() }
        (phone.timeZone, phone.hasMotion, phone.killRate) = (day.timeZone, hasMotion, killRate)
        phone.network = { Downloader.shared.reply(to: $0) }
        phone.open()
        for start in stride(from: 0, to: day.trace.seconds, by: 3600) {
            let end = min(start + 3600, day.trace.seconds)
            phone.run(until: day.trace.start + end)
            progress(end - start)
        }
        return Run(
            day: day, strategy: strategy, alerts: phone.alerts, usage: phone.usage,
            energy: phone.usage.energy(at: profile.prices), regions: phone.regionLog, log: memory.log,
            downloads: phone.downloads.map(\.download))
    }
}
