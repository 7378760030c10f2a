import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting

/// The set-up of an experiment: the stories, the app's settings, and the kind of phone.
///
/// ``run(_:on:progress:)`` carries a simulated phone through one journey. To run and score several strategies on
/// several journeys, use ``Comparison``. A strategy is the app that the phone runs: our own engine, or an imitation of
/// another product.
package struct Simulation: Sendable {
    /// How much is simulated between two reports of progress.
    private static let progressIntervalSeconds: TimeInterval = 3600
    /// How long the reader has the app open in order to start a walk.
    private static let secondsToStartWalk = 5

    package var library: Library
    package var settings: Settings
    /// How accurate, prompt and reliable the phone is.
    package var profile: PhoneProfile
    /// Seeds the phone's random errors and delays. The same seed gives the same result.
    package var seed: UInt64
    /// Whether the user has given the iOS permission Motion & Fitness, with which the app can tell walking from
    /// driving.
    package var hasMotion = true
    /// The location permission that the reader has given.
    package var locationAccess = Conditions.LocationAccess.always
    /// Whether the reader opens the app and starts a walk whenever they set off on foot. They never stop it.
    package var startsWalks = false
    /// The id of a tour that the reader starts at the trace's first point, and starts again whenever they set off on
    /// foot, in case a ride or a long rest has paused it.
    package var tourID: String?
    /// Whether the reader has turned on location triggers, which iOS shows by itself on entering a place. As in an app,
    /// they are used only under "While Using".
    package var wantsTriggers = false
    /// The chance that the system kills the app after any one event that it delivers to the app, from 0 to 1.
    package var killRate = 0.0
    /// A server from which our own strategy fetches its stories, with real requests. If this is nil, our strategy uses
    /// ``library``. The scoring and the other strategies always use ``library``.
    package var source: DownloadSource?

    package init(library: Library, settings: Settings = Settings(), profile: PhoneProfile = .typical, seed: UInt64 = 1)
    {
        self.library = library
        self.settings = settings
        self.profile = profile
        self.seed = seed
    }

    var usesTriggers: Bool { wantsTriggers && locationAccess == .whenInUse }

    /// Simulates one journey with a fresh install of an app, which its user opens at the trace's first point.
    ///
    /// - Parameters:
    ///   - strategy: Which app the phone runs.
    ///   - journey: Where the phone goes.
    ///   - progress: Called after each simulated hour and at the end, with the seconds simulated since its last call.
    package func run(_ strategy: Strategy, on journey: Journey, progress: (TimeInterval) -> Void = { _ in })
        -> SimulationRun
    {
        // `AppMemory` stands for the app's files, which outlast a kill of its process.
        let memory = AppMemory(library: library, settings: settings)
        let phone = makePhone(running: strategy, on: journey, memory: memory)
        defer { phone.switchOff() }

        phone.open()
        var walkStarts = timesToStartWalks(on: journey.trace)[...]
        let totalSeconds = journey.trace.durationSeconds
        for startOffset in stride(from: 0, to: totalSeconds, by: Self.progressIntervalSeconds) {
            let endOffset = min(startOffset + Self.progressIntervalSeconds, totalSeconds)
            let end = journey.trace.start + endOffset
            while let walkStart = walkStarts.first, walkStart < end {
                walkStarts.removeFirst()
                phone.run(until: walkStart)
                phone.open(forSeconds: Self.secondsToStartWalk)
                phone.wake(with: tourID.map { .tourStarted(story: $0) } ?? .walkStarted)
            }
            phone.run(until: end)
            progress(endOffset - startOffset)
        }

        return SimulationRun(
            journey: journey,
            strategy: strategy,
            alerts: phone.alerts,
            usage: phone.usage,
            // The prices say what each kind of use, such as a wake-up or a request, costs in energy.
            energyInGPSSeconds: phone.usage.energy(at: profile.energyCosts),
            watchedRegions: phone.regionLog,
            engineSteps: memory.engineSteps,
            downloads: phone.downloads.map(\.download))
    }

    private func timesToStartWalks(on trace: Trace) -> [Date] {
        if tourID != nil { return [trace.start] + Self.startsOfStretchesOnFoot(in: trace).filter { $0 > trace.start } }
        return startsWalks ? Self.startsOfStretchesOnFoot(in: trace) : []
    }

    /// The times at which the reader begins to walk or run, after doing anything else.
    private static func startsOfStretchesOnFoot(in trace: Trace) -> [Date] {
        let points = trace.points
        let firstIndices = points.indices.filter { index in
            points[index].mode.isOnFoot && (index == 0 || !points[index - 1].mode.isOnFoot)
        }
        return firstIndices.map { points[$0].time }
    }

    private func makePhone(running strategy: Strategy, on journey: Journey, memory: AppMemory) -> SimulatedPhone {
        // The phone calls this closure each time that it launches the app.
        let phone = SimulatedPhone(trace: journey.trace, activities: journey.activities, profile: profile, seed: seed) {
            phone in
            strategy.makeApp(on: phone, memory: memory, source: source, usesTriggers: usesTriggers)
        }
        phone.timeZone = journey.timeZone
        phone.hasMotionAccess = hasMotion
        phone.locationAccess = locationAccess
        phone.killRate = killRate
        // The app's downloads are really sent, by the same downloader that the iOS SDK uses.
        phone.network = { download in NetworkClient.shared.reply(to: download) }
        return phone
    }
}
