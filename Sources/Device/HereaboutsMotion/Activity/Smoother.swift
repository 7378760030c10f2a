import Foundation
import HereaboutsModel

/// A hidden Markov model over the classifier's guesses. People take up walking at once, and get in and out of vehicles seldom.
enum Smoother {
    /// A recording seldom starts in the middle of a ride.
    static let prior = Odds.of(1, 1, 1, 0.02, 0.02)

    /// For each state, the chance of each next one in 2.5 seconds.
    private static let changes: [Odds] = [
        Odds.of(0, 2e-2, 1e-2, 1e-4, 5e-5), .of(2e-2, 0, 3e-2, 1e-4, 1e-4), .of(5e-3, 2e-2, 0, 1e-5, 1e-5),
        .of(2e-4, 2e-3, 1e-3, 0, 1e-6), .of(2e-4, 1e-3, 1e-3, 1e-6, 0),
    ].enumerated().map { state, row in
        var row = row
        row[state] = 1 - row.sum()
        return row
    }
    /// For each state, how well each guess fits it. Stillness fits a vehicle, so a drive outlasts a red light by about two minutes.
    private static let fits: [Odds] = [
        .of(1, 0.02, 0.003, 0.02, 0.3), .of(0.01, 1, 0.02, 0.05, 0.005), .of(0.003, 0.02, 1, 0.003, 0.003),
        .of(0.5, 0.12, 0.003, 1, 0.25), .of(0.8, 0.08, 0.003, 0.15, 1),
    ]

    static func evidence(of guess: Odds) -> Odds { product(fits, guess) }

    /// The belief after one more window.
    static func forward(_ belief: Odds?, _ evidence: Odds) -> Odds {
        ((belief.map { belief in (0..<5).reduce(.zero) { $0 + changes[$1] * belief[$1] } } ?? prior) * evidence)
            .normalized
    }

    /// What a window and all after it say of the one before.
    static func backward(_ later: Odds, _ evidence: Odds) -> Odds { product(changes, later * evidence).normalized }

    /// - Parameter guess: The classifier's own, for this window alone.
    static func activity(at start: Date, belief: Odds, guess: Odds) -> MotionActivity {
        let (best, sureness) = (belief.best, belief.max())
        var flags = sureness < 0.5 ? [] : MotionActivity.Flags(rawValue: 1 << best)
        if flags == .automotive, guess[Odds.stationary] > 0.8 { flags.insert(.stationary) }
        return MotionActivity(
            start: start, flags: flags, confidence: sureness >= 0.95 ? .high : sureness >= 0.75 ? .medium : .low)
    }

    /// A runner's app cannot wait for a second window, so one that looks like running is called so, with low confidence.
    static func liveActivity(at start: Date, belief: Odds, guess: Odds) -> MotionActivity {
        let isBreakingIntoRun = belief[Odds.running] < 0.5 && guess[Odds.running] > 0.6 && belief[Odds.walking] > 0.3
        return isBreakingIntoRun
            ? MotionActivity(start: start, flags: .running, confidence: .low)
            : activity(at: start, belief: belief, guess: guess)
    }

    private static func product(_ rows: [Odds], _ odds: Odds) -> Odds {
        var result = Odds.zero
        for state in 0..<5 { result[state] = (rows[state] * odds).sum() }
        return result
    }
}
