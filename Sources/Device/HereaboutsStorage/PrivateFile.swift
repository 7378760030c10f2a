import Foundation

/// The phone's backups, in iCloud or on a computer.
package enum Backups {
    /// Keeps one file out of them. Tests replace it, since only Apple's systems have the flag.
    @TaskLocal package static var exclude: @Sendable (URL) throws -> Void = { file in
        #if canImport(Darwin)
            var file = file
            var values = URLResourceValues()
            values.isExcludedFromBackup = true
            try file.setResourceValues(values)
        #endif
    }
}

extension Data {
    /// Replaces a file atomically. Only its owner can read it, and can do so while the phone is locked.
    ///
    /// - Parameter isBackedUp: Most files show where the reader has been, and so stay out of backups.
    package func writeForBackground(to file: URL, isBackedUp: Bool = false) throws {
        let folder = file.deletingLastPathComponent()
        try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
        let temporary = folder.appendingPathComponent(".\(UUID()).tmp")
        do {
            try writePrivately(to: temporary, isBackedUp: isBackedUp)
            guard rename(temporary.path, file.path) == 0 else {
                throw POSIXError(POSIXErrorCode(rawValue: errno) ?? .EIO)
            }
        } catch {
            try? FileManager.default.removeItem(at: temporary)
            throw error
        }
        // The flag belongs to the file that was just replaced, so each write sets it again. The folder may be the app's own.
        if !isBackedUp { try Backups.exclude(file) }
    }

    /// The file is made empty first, so that it holds nothing until it is private and, if need be, out of backups.
    private func writePrivately(to file: URL, isBackedUp: Bool) throws {
        #if os(iOS)
            // The app's default class could be `.complete`, which is unreadable whenever the phone is locked.
            try Data().write(to: file, options: .completeFileProtectionUntilFirstUserAuthentication)
        #else
            try Data().write(to: file)
        #endif
        try FileManager.default.setAttributes([.posixPermissions: 0o600], ofItemAtPath: file.path)
        if !isBackedUp { try Backups.exclude(file) }
        let handle = try FileHandle(forWritingTo: file)
        defer { try? handle.close() }
        try handle.write(contentsOf: self)
        try handle.synchronize()
    }
}
