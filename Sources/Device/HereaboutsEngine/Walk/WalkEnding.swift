/// Why a walk ended.
public enum WalkEnding: String, Sendable, Codable, CaseIterable {
    /// The reader or the app ended it.
    case stopped
    /// The reader got on a vehicle, a bicycle or a scooter.
    case ride
    /// The reader stayed in one spot for ten minutes, or for an hour on a tour.
    case stillness
    /// It reached the time limit of its ``WalkPolicy``.
    case timeLimit = "time_limit"
    /// The app was closed, or lost its permission for precise location or for notifications.
    case interrupted
}
