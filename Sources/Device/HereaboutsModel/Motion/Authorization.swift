/// Where a permission stands.
public enum Authorization: Sendable {
    /// The reader has not been asked.
    case notAsked
    /// The reader allows it.
    case granted
    /// The reader refused, and can change that only in Settings.
    case denied
    /// It cannot be asked for: the phone lacks the hardware, a restriction forbids it, or the app lacks its Info.plist
    /// key.
    case unavailable
}
