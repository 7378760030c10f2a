import HereaboutsStore

/// Reads and adds the rows of `images`, each of which is one uploaded image. ``UploadStore`` lists and deletes them.
package struct ImageStore {
    let connection: Connection

    /// Throws `uploadNotFound` if there is no such image, or if its stored bytes are not accepted as an image.
    package func image(named name: String) throws -> UploadedImage {
        let found = try connection.rows("SELECT bytes FROM images WHERE name = ?", [name]) { $0.bytes("bytes") }
        guard let bytes = found.first, let image = try? UploadedImage(bytes: bytes) else {
            throw StoryError.uploadNotFound(.image)
        }
        return image
    }

    /// Stores an image unless it is there already, and returns its name.
    package func add(_ image: UploadedImage) throws -> String {
        let name = image.name
        try connection.execute(
            "INSERT INTO images (name, bytes) VALUES (?, ?) ON CONFLICT DO NOTHING", name, image.bytes)
        // `removals` lists what has been deleted, so that it is deleted again after a backup is restored. An image that
        // is uploaded afresh must come off that list.
        try connection.removals.forget(.image, id: name)
        return name
    }
}

extension Connection {
    package var images: ImageStore { ImageStore(connection: self) }
}
