import Foundation

/// The Unix permissions that keep the machine's other users out of the data folder.
enum FileMode {
    /// Only the owner may read and write.
    static let privateFile: mode_t = 0o600
    /// Only the owner may list, enter and change.
    static let privateFolder: mode_t = 0o700
}

/// A file's size in bytes. Nil if there is no such file.
func fileSize(_ path: String) -> Int? {
    var status = stat()
    guard stat(path, &status) == 0 else { return nil }
    return Int(status.st_size)
}
