/// Why a stored file could not be read or saved. None of these means "first run".
public enum StorageError: Error, Equatable, CustomStringConvertible {
    /// It may work later: the phone has not been unlocked since it started, or the disk is full.
    case unavailable(String)
    /// It is not what this library wrote.
    case damaged(String)
    /// A later release wrote it.
    case newer(version: Int)

    /// The cause, in English.
    public var description: String {
        switch self {
        case .unavailable(let cause): "the state cannot be read or saved just now: \(cause)"
        case .damaged(let cause): "the state is damaged: \(cause)"
        case .newer(let version): "the state has format \(version), which is newer than this release reads. Upgrade it"
        }
    }
}
