/// Why a file that the library keeps on the phone could not be read or saved.
///
/// A missing file is not an error, but the sign of a first run. None of these cases may be treated as a first run: the
/// library would forget which stories it has shown, and alert the app's user to them again.
public enum StorageError: Error, Equatable, CustomStringConvertible {
    /// The file may work later: the phone has not been unlocked since it started, or the disk is full. The string is
    /// the cause.
    case unavailable(String)
    /// The file does not hold what this library wrote. The string is the cause.
    case damaged(String)
    /// A later release wrote the file, in the format that has this version number.
    case newer(version: Int)

    /// The cause, in English. "The state" in these messages means the contents of the file.
    public var description: String {
        switch self {
        case .unavailable(let cause): "the state cannot be read or saved just now: \(cause)"
        case .damaged(let cause): "the state is damaged: \(cause)"
        case .newer(let version): "the state has format \(version), which is newer than this release reads. Upgrade it"
        }
    }
}
