import HereaboutsModel

/// How badly each mode of travel fits some evidence. ``LegFinder`` picks the modes whose costs add up to the least.
///
/// The vector's four lanes (elements) are for walking, running, cycling and going by vehicle, in that order. A trip is
/// judged in *slices* of about ten seconds. The evidence in each is the speed, and the *flags* of the *activity*, which
/// say what the motion sensors think that the person is doing. A cost has no unit, and 0 is a perfect fit. The costs
/// were set by tuning on recorded days.
typealias ModeCosts = SIMD4<Double>

extension ModeCosts {
    /// The costs at one speed.
    private struct AtSpeed {
        let metersPerSecond: Double
        let costs: ModeCosts
    }

    /// The costs while an activity has one flag.
    struct WithFlag {
        let flag: MotionActivity.Flags
        let costs: ModeCosts
    }

    /// The mode of each lane.
    static let modes: [JournalEntry.Mode] = [.walking, .running, .cycling, .automotive]

    /// The cost of starting a trip in each mode. Most trips start on foot.
    static let ofStarting = ModeCosts(walking: 0, running: 3, cycling: 3, automotive: 3)

    /// For each of ``modes``, the cost of changing from it to each mode. A change between a bicycle and a vehicle costs
    /// most, because people nearly always walk in between.
    static let ofChanging = [
        ModeCosts(walking: 0, running: 6, cycling: 7, automotive: 6),
        ModeCosts(walking: 6, running: 0, cycling: 20, automotive: 14),
        ModeCosts(walking: 7, running: 20, cycling: 0, automotive: 30),
        ModeCosts(walking: 6, running: 14, cycling: 30, automotive: 0),
    ]

    /// The costs of a slice of time throughout which the activity has a flag.
    static let ofFlags = [
        WithFlag(flag: .automotive, costs: ModeCosts(walking: 1, running: 2, cycling: 0.9, automotive: 0)),
        WithFlag(flag: .cycling, costs: ModeCosts(walking: 1, running: 1, cycling: 0, automotive: 1.2)),
        WithFlag(flag: .running, costs: ModeCosts(walking: 0.7, running: 0, cycling: 0.7, automotive: 1.2)),
        WithFlag(flag: .walking, costs: ModeCosts(walking: 0, running: 0.6, cycling: 0.35, automotive: 1.2)),
    ]

    /// The costs of covering ground while the activity has only the `stationary` flag. The phone is then lying still in
    /// something that moves smoothly, such as a tram.
    static let ofStillnessAtSpeed = ModeCosts(walking: 1, running: 1, cycling: 0.7, automotive: 0)

    /// The costs of covering ground while the activity has no flag, which means that the sensors recognise nothing.
    /// They seldom miss steps or pedalling, so a vehicle fits best.
    static let ofNoFlagsAtSpeed = ModeCosts(walking: 0.2, running: 0.4, cycling: 0.3, automotive: 0)

    /// The table for ``ofSpeed(metersPerSecond:)``, which needs it in order of speed.
    private static let bySpeed = [
        AtSpeed(metersPerSecond: 0.3, costs: ModeCosts(walking: 0, running: 0.3, cycling: 0.08, automotive: 0.05)),
        AtSpeed(metersPerSecond: 1.3, costs: ModeCosts(walking: 0, running: 0.6, cycling: 0.7, automotive: 0.6)),
        AtSpeed(metersPerSecond: 2.1, costs: ModeCosts(walking: 0.1, running: 0.3, cycling: 0.5, automotive: 0.5)),
        AtSpeed(metersPerSecond: 3, costs: ModeCosts(walking: 1.2, running: 0.05, cycling: 0.2, automotive: 0.3)),
        AtSpeed(metersPerSecond: 4.5, costs: ModeCosts(walking: 2.5, running: 0.7, cycling: 0, automotive: 0.2)),
        AtSpeed(metersPerSecond: 7, costs: ModeCosts(walking: 4, running: 3, cycling: 0.05, automotive: 0.1)),
        AtSpeed(metersPerSecond: 9.5, costs: ModeCosts(walking: 5, running: 5, cycling: 0.8, automotive: 0)),
        AtSpeed(metersPerSecond: 13, costs: ModeCosts(walking: 6, running: 6, cycling: 3, automotive: 0)),
    ]

    private init(walking: Double, running: Double, cycling: Double, automotive: Double) {
        self.init(walking, running, cycling, automotive)
    }

    /// The costs of a slice of time at a speed, interpolated in a table. A speed outside the table gets the costs of
    /// its first or last row.
    static func ofSpeed(metersPerSecond speed: Double) -> ModeCosts {
        // Two neighbouring rows are always chosen, even for a speed outside the table. `Swift.` is needed because a
        // vector has `min` and `max` methods of its own.
        let firstFaster = bySpeed.partitionPoint { $0.metersPerSecond > speed }
        let upperIndex = Swift.min(Swift.max(firstFaster, 1), bySpeed.count - 1)
        let lower = bySpeed[upperIndex - 1]
        let upper = bySpeed[upperIndex]
        let share = (speed - lower.metersPerSecond) / (upper.metersPerSecond - lower.metersPerSecond)
        let clampedShare = Swift.min(Swift.max(share, 0), 1)
        return lower.costs + (upper.costs - lower.costs) * clampedShare
    }
}
