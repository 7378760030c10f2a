import HereaboutsModel

/// The two ways of moving on foot, which the pedometer and the workout treat differently.
enum Gait: Sendable {
    case walking, running

    /// Nil if the activity is not on foot.
    init?(of activity: MotionActivity) {
        // An activity may have several flags, and its name is that of the one that counts.
        switch activity.name {
        case "walking": self = .walking
        case "running": self = .running
        default: return nil
        }
    }
}
