import Foundation
import HereaboutsModel

/// A file that a command will write. It is checked before the work, and replaced only once the work is done.
struct OutputFile {
    let path: String

    /// - Parameter inputs: Files that must not be written over.
    init(_ path: String, sparing inputs: [String] = []) throws(InputError) {
        let file = URL(fileURLWithPath: path).resolvingSymlinksInPath()
        guard !inputs.contains(where: { URL(fileURLWithPath: $0).resolvingSymlinksInPath() == file }) else {
            throw InputError(file: path, "it is also used for something else in this command. Choose another name")
        }
        guard !FileManager.default.isFolder(file.path) else {
            throw InputError(file: path, "this is a folder. Name a file")
        }
        guard FileManager.default.isFolder(file.deletingLastPathComponent().path) else {
            throw InputError(file: path, "its folder does not exist")
        }
        self.path = path
    }

    func write(_ text: String) throws(InputError) {
        let file = URL(fileURLWithPath: path).resolvingSymlinksInPath()
        let type = try? FileManager.default.attributesOfItem(atPath: file.path)[.type] as? FileAttributeType
        do {
            // An atomic write would put a plain file in the place of a pipe or of /dev/null.
            try Data(text.utf8).write(to: file, options: type ?? .typeRegular == .typeRegular ? .atomic : [])
        } catch {
            throw InputError(file: path, "it cannot be written: \(error.localizedDescription)")
        }
    }
}

extension FileManager {
    func isFolder(_ path: String) -> Bool {
        var isFolder: ObjCBool = false
        return fileExists(atPath: path, isDirectory: &isFolder) && isFolder.boolValue
    }
}
