import Foundation

extension FileManager {
    /// Whether there is a folder at a path, as opposed to a file or nothing.
    func isFolder(_ path: String) -> Bool {
        var isFolder: ObjCBool = false
        return fileExists(atPath: path, isDirectory: &isFolder) && isFolder.boolValue
    }
}
