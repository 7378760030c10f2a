import Foundation

/// How well a simulated phone behaves. `docs/simulator.md` gives the evidence for each figure, where there is any.
///
/// This is a measuring instrument: a figure changes only when better evidence about real phones turns up.
package struct PhoneProfile: Sendable {
    /// A log-normal delay.
    package struct Delay: Sendable {
        package var median: TimeInterval
        package var percentile95: TimeInterval

        static let none = Delay(median: 0, percentile95: 0)
    }

    /// When location updates that were started in the background keep the app awake.
    package enum Persistence: Sendable {
        case always, afterSignificantChange, never
    }

    /// Prices in seconds of GPS. All are assumptions, fit for ranking strategies and never for quoting battery life.
    package struct Prices: Sendable {
        package var wake: Double
        package var launch: Double
        package var awakeSecond: Double
        package var coarseFix: Double
        package var request: Double
    }

    package var name = "typical"
    package var freeRegions = 20
    package var leastRadiusMeters = 100.0
    /// Errors are standard deviations on each axis.
    package var gpsErrorMeters = 7.0
    package var regionErrorMeters = 35.0
    package var falseEntryRate = 0.01
    package var secondsInsideToEnter = 10
    package var entryDelay = Delay(median: 15, percentile95: 120)
    package var lostEntryRate = 0.03
    package var exitCushionMeters = 100.0
    package var secondsOutsideToExit = 20
    package var exitDelay = Delay(median: 20, percentile95: 180)
    package var veryLateExitRate = 0.01
    package var duplicateRate = 0.05
    package var duplicateCopies = 2...2
    package var significantMeters = 500.0...1000
    package var significantSeconds = 300
    package var significantErrorMeters = 100.0
    package var awakeSeconds = 10
    package var awakeSecondsWithTask = 25
    package var fixSeconds = 3
    package var fixFailureRate = 0.02
    package var persistence = Persistence.afterSignificantChange
    package var historyLagSeconds = 30.0
    package var secondsToRecognizeWalking = 8.0
    package var secondsToRecognizeDriving = 60.0
    package var unflaggedDriveShare = 0.1
    package var pushesPerHour = 3
    package var pushDelay = Delay(median: 10, percentile95: 600)
    package var lostPushRate = 0.1
    package var relaunchesAfterForceQuit = false
    /// What Low Power Mode does to region delays. Nil means that no events come.
    package var lowPowerDelayFactor: Double? = 2
    package var prices = Prices(wake: 3, launch: 10, awakeSecond: 0.5, coarseFix: 2, request: 15)

    // These hold for every profile.
    static let errorCorrelationSeconds = 60.0
    static let speedNoise = 0.5
    static let subwayErrorMeters = 100.0
    static let visitDelaySeconds = 180.0...600
    static let pushHandlingSeconds = 30

    package static let typical = PhoneProfile()

    /// A test of logic, and no real phone.
    package static let ideal = PhoneProfile(
        name: "ideal", leastRadiusMeters: 0, gpsErrorMeters: 0, regionErrorMeters: 0, falseEntryRate: 0,
        secondsInsideToEnter: 0, entryDelay: .none, lostEntryRate: 0, exitCushionMeters: 0, secondsOutsideToExit: 0,
        exitDelay: .none, veryLateExitRate: 0, duplicateRate: 0, significantMeters: 500...500,
        significantErrorMeters: 0, awakeSeconds: 30, awakeSecondsWithTask: 30, fixSeconds: 0, fixFailureRate: 0,
        persistence: .always, historyLagSeconds: 0, secondsToRecognizeWalking: 0, secondsToRecognizeDriving: 0,
        unflaggedDriveShare: 0, pushesPerHour: .max, pushDelay: .none, lostPushRate: 0, relaunchesAfterForceQuit: true,
        lowPowerDelayFactor: 1, prices: Prices(wake: 1, launch: 3, awakeSecond: 0.2, coarseFix: 1, request: 2))

    package static let harsh = PhoneProfile(
        name: "harsh", freeRegions: 15, leastRadiusMeters: 200, gpsErrorMeters: 30, regionErrorMeters: 100,
        falseEntryRate: 0.05, secondsInsideToEnter: 20, entryDelay: Delay(median: 180, percentile95: 300),
        lostEntryRate: 0.25, exitCushionMeters: 200, exitDelay: Delay(median: 180, percentile95: 600),
        veryLateExitRate: 0.1, duplicateRate: 1, duplicateCopies: 2...3, significantMeters: 1000...3000,
        significantSeconds: 600, significantErrorMeters: 700, awakeSeconds: 0, awakeSecondsWithTask: 10, fixSeconds: 10,
        fixFailureRate: 0.15, persistence: .never, historyLagSeconds: 180, secondsToRecognizeWalking: 20,
        secondsToRecognizeDriving: 180, unflaggedDriveShare: 0.35, pushesPerHour: 1,
        pushDelay: Delay(median: 600, percentile95: 3600), lostPushRate: 0.5, lowPowerDelayFactor: nil,
        prices: Prices(wake: 6, launch: 20, awakeSecond: 1, coarseFix: 5, request: 35))

    package static let all = [ideal, typical, harsh]
}
