import Foundation
import HereaboutsOSM
import HereaboutsStore
import HereaboutsText

/// Takes an extract from an admin's browser, and queues it for ``MapJob``.
///
/// The extract comes in parts, which go into the database. So no server holds it in memory, and each part may reach a
/// different server.
package struct MapUploader {
    /// A longer file name is cut to this many characters.
    private static let longestName = 200

    private let database: Database

    package init(database: Database) {
        self.database = database
    }

    /// The upload that is under way or has failed. Nil if there is none.
    package func current() throws -> MapUpload? {
        try database.read { try $0.mapUploads.current() }
    }

    /// Starts an upload, in place of any that is not being built.
    package func begin(name givenName: String, byteCount: Int, by author: String) throws -> MapUpload {
        let name = String(givenName.withoutControlCharacters.prefix(Self.longestName))
        guard byteCount <= MapBuilder.largestExtractBytes else {
            throw MapLibraryError.extractTooLarge(file: name, largestMegabytes: MapBuilder.largestExtractBytes >> 20)
        }
        let upload = MapUpload(id: UUID().uuidString.lowercased(), name: name, byteCount: byteCount, author: author)
        try database.write { connection in
            guard try connection.mapUploads.current()?.state != .building else { throw MapLibraryError.buildUnderWay }
            try connection.mapUploads.delete()
            try connection.mapUploads.save(upload)
        }
        return upload
    }

    /// Stores the next part. A part that has arrived before is ignored, so a browser may safely send one again.
    ///
    /// - Parameter start: The part's offset in the extract.
    package func addPart(_ bytes: [UInt8], at start: Int, toUpload id: String) throws {
        try database.write { connection in
            var upload = try connection.mapUploads.existing(id: id)
            if try connection.maps.part(at: start, owner: id) == bytes { return }

            let end = start + bytes.count
            let isNext = upload.state == .uploading && start == upload.receivedByteCount
            guard isNext, !bytes.isEmpty, end <= upload.byteCount else {
                throw MapLibraryError.unexpectedPart(expectedStart: upload.receivedByteCount)
            }
            try connection.maps.addPart(bytes, at: start, owner: id)
            upload.receivedByteCount = end
            try connection.mapUploads.save(upload)
        }
    }

    /// Has the map built, once every part has arrived.
    ///
    /// - Parameter allowsSmaller: Whether the admin has confirmed that it may have far less than the map in use.
    package func queueBuild(ofUpload id: String, allowsSmaller: Bool) throws {
        try database.write { connection in
            var upload = try connection.mapUploads.existing(id: id)
            guard upload.state != .building else { throw MapLibraryError.buildUnderWay }
            let isWhole = upload.state != .failed && upload.receivedByteCount == upload.byteCount
            guard isWhole else { throw MapLibraryError.uploadIncomplete }

            upload.state = .building
            upload.allowsSmaller = allowsSmaller
            upload.cause = nil
            upload.progress = 0
            try connection.mapUploads.save(upload)
        }
    }

    /// Forgets an upload, and stops its build if that has begun.
    package func cancel(id: String) throws {
        try database.write(.mayUseReserve) { connection in
            _ = try connection.mapUploads.existing(id: id)
            try connection.mapUploads.delete()
        }
        database.compact()
    }
}
