import HereaboutsStore
import HereaboutsStories

/// Stores and deletes the pictures and recordings that editors upload, and decides which of them the public may fetch.
package struct UploadLibrary {
    private let site: Site

    package init(site: Site) {
        self.site = site
    }

    /// Stores an image unless it is there already, and returns its name.
    package func add(_ image: UploadedImage) throws -> String {
        try site.database.write { try $0.images.add(image) }
    }

    /// Stores a part of a recording. Returns the recording's name if it is now whole.
    package func add(_ part: AudioPart) throws -> String? {
        try site.database.write { try part.store(in: $0, at: site.now()) }
    }

    /// Reads an upload for a member of the public. Unless they may have it, this throws the same error as for one that
    /// does not exist.
    package func readPublic<Value>(
        _ kind: UploadKind, named name: String, _ read: (Connection) throws -> Value
    ) throws -> Value {
        try site.database.read { connection in
            guard try connection.uploadUses.isPublic(name, at: site.now()) else {
                throw StoryError.uploadNotFound(kind)
            }
            return try read(connection)
        }
    }

    /// Deletes an upload for good, and takes it out of whatever uses it. Throws if there is no such upload.
    ///
    /// It works even when the disk is full.
    package func delete(_ kind: UploadKind, named name: String, by author: String) throws {
        let label = Change.Label(.settings, "Deleted an uploaded \(kind.noun)", by: author)
        try site.edit(as: label, priority: .mayUseReserve) { edit in
            let wasFound = try edit.deleteUpload(kind, named: name)
            guard wasFound else { throw StoryError.uploadNotFound(kind) }
        }
    }
}
