import Foundation
import HereaboutsStore

/// A private folder for a map's large passing files, which is deleted with this object.
///
/// A program that is killed cannot delete its folder. So each folder is locked while it is in use, and making a new one
/// deletes those beside it that nobody holds.
final class WorkFolder: Sendable {
    private static let namePrefix = "hereabouts-map-work-"
    /// A folder is locked a moment after it is made, so one that is younger than this is left alone.
    private static let leastAbandonedSeconds = 60.0
    private static let ownerOnly: mode_t = 0o700

    private let path: String
    /// The open folder, on which the lock is held.
    private let descriptor: Int32

    init(in parent: String) throws {
        Self.deleteAbandonedFolders(in: parent)
        let path = "\(parent)/\(Self.namePrefix)\(UUID())"
        guard mkdir(path, Self.ownerOnly) == 0 else { throw StoreError.lastSystemError(at: parent) }
        self.path = path
        descriptor = open(path, O_RDONLY | O_CLOEXEC)
        flock(descriptor, LOCK_EX | LOCK_NB)
    }

    deinit {
        try? FileManager.default.removeItem(atPath: path)
        close(descriptor)
    }

    func pathOfFile(named name: String) -> String { "\(path)/\(name)" }

    private static func deleteAbandonedFolders(in parent: String) {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: parent)) ?? []
        for name in names where name.hasPrefix(namePrefix) {
            deleteIfAbandoned("\(parent)/\(name)")
        }
    }

    private static func deleteIfAbandoned(_ path: String) {
        let descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
        guard descriptor >= 0 else { return }
        defer { close(descriptor) }

        let attributes = try? FileManager.default.attributesOfItem(atPath: path)
        guard let modified = attributes?[.modificationDate] as? Date else { return }
        guard Date().timeIntervalSince(modified) > leastAbandonedSeconds else { return }
        guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else { return }
        try? FileManager.default.removeItem(atPath: path)
    }
}
