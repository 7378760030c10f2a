import Foundation
import HereaboutsStore
import HereaboutsText

/// One part of a recording that a browser is uploading. A recording may be larger than one request, so its parts wait
/// in the database, and each may reach a different server.
package struct AudioPart {
    private static let mostUnfinishedUploads = 20
    /// An upload that has taken this long was abandoned.
    private static let longestUploadSeconds = Seconds.perHour

    /// The browser makes this up, and gives it with each part.
    let uploadID: String
    /// The part's offset in the file.
    let start: Int
    let bytes: [UInt8]
    private let fileByteCount: Int

    /// Throws at the very first part if the file is too large, or is not audio.
    package init(_ bytes: [UInt8], at start: Int, ofUpload uploadID: String, fileByteCount: Int) throws {
        guard fileByteCount <= UploadedAudio.largestBytes else { throw StoryError.audioTooLarge }
        guard uploadID.wholeMatch(of: /[0-9a-z-]{1,64}/) != nil else {
            throw FieldError("an upload's id is up to 64 small letters, digits and hyphens", field: "id")
        }
        if start == 0 { _ = try UploadedAudio.Format(ofFileStarting: bytes) }
        guard !bytes.isEmpty, start + bytes.count <= fileByteCount else {
            throw FieldError("a part must have some bytes, and must end within the file's size", field: "size")
        }
        self.uploadID = uploadID
        self.start = start
        self.bytes = bytes
        self.fileByteCount = fileByteCount
    }

    /// Keeps the part. One that is sent again replaces itself, so a browser may retry.
    ///
    /// - Returns: The recording's name if this part completes it, and otherwise nil.
    package func store(in connection: Connection, at now: Date) throws -> String? {
        let parts = AudioPartStore(connection: connection)
        try parts.deleteUploads(begunBefore: now - Self.longestUploadSeconds)
        try parts.delete(upload: uploadID, from: start)
        guard try parts.receivedByteCount(ofUpload: uploadID) == start else {
            throw FieldError("an earlier part is missing. Upload the recording again", field: "start")
        }

        if start + bytes.count == fileByteCount {
            let audio = try UploadedAudio(bytes: parts.bytes(ofUpload: uploadID) + bytes)
            try parts.delete(upload: uploadID, from: 0)
            return try connection.audio.add(audio)
        }
        if start == 0, try parts.uploadCount() >= Self.mostUnfinishedUploads {
            throw StoryError.tooManyUnfinishedUploads(limit: Self.mostUnfinishedUploads)
        }
        try parts.insert(self, at: now)
        return nil
    }
}
