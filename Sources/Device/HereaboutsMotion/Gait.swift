import HereaboutsModel

/// The two ways of moving on foot. The pedometer expects a different cadence and length of step for each, and
/// ``Workout`` uses them to tell when a run is under way.
enum Gait: Sendable {
    case walking, running

    /// Nil if the activity is not on foot.
    init?(of activity: MotionActivity) {
        // Core Motion may set several flags at once, and `name` picks one: a vehicle before a bicycle, then running,
        // then walking. So an activity that is flagged both `walking` and `automotive` is not on foot.
        switch activity.name {
        case "walking": self = .walking
        case "running": self = .running
        default: return nil
        }
    }
}
