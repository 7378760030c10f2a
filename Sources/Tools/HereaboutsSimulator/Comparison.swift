import Foundation

/// Several strategies run on the same days, and scored against the same truth.
package struct Comparison: Sendable {
    package let simulation: Simulation
    package let days: [Day]
    package let strategies: [Strategy]
    /// One for each day.
    package let truths: [Truth]
    /// Strategy by strategy, and within each day by day.
    package let runs: [Run]

    /// Uses every core. Each run has its own dice, so the result does not depend on how many there are.
    ///
    /// - Parameter progress: Told of each further share of the work, from any thread.
    package init(
        _ strategies: [Strategy], on days: [Day], in simulation: Simulation,
        progress: @Sendable (Double) -> Void = { _ in }
    ) {
        (self.simulation, self.days, self.strategies) = (simulation, days, strategies)
        let seconds = max(days.reduce(0) { $0 + $1.trace.seconds } * Double(strategies.count), 1)
        truths = days.concurrentMap { Truth(trace: $0.trace, catalog: simulation.library.catalog) }
        runs = strategies.flatMap { strategy in days.map { (strategy, $0) } }
            .concurrentMap { simulation.run($0, on: $1) { progress($0 / seconds) } }
    }

    package func runs(of strategy: Strategy) -> [Run] { runs.filter { $0.strategy == strategy } }

    /// The score over all the days.
    package func score(of strategy: Strategy) -> Score {
        zip(runs(of: strategy), truths).map(Score.init).reduce(Score(), +)
    }
}
