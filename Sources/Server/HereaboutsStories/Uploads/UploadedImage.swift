import Foundation
import HereaboutsStore
import HereaboutsText

/// A picture that an editor uploaded for stories to show. ``UploadKind`` says when the public may have it.
package struct UploadedImage {
    private struct Format {
        /// The bytes that every file of the format starts with.
        let signature: [UInt8]
        let suffix: String
        let mediaType: String
    }

    /// An upload's address is this path and then its name.
    package static let pathPrefix = UploadKind.image.pathPrefix

    /// The formats that a notification can show. SVG is not among them, and could hold a script.
    private static let formats = [
        Format(signature: [0xFF, 0xD8, 0xFF], suffix: "jpg", mediaType: "image/jpeg"),
        Format(signature: [0x89, 0x50, 0x4E, 0x47], suffix: "png", mediaType: "image/png"),
        Format(signature: Array("GIF8".utf8), suffix: "gif", mediaType: "image/gif"),
    ]

    package let bytes: [UInt8]
    private let format: Format

    /// Throws unless the bytes start as one of the allowed formats does.
    package init(bytes: [UInt8]) throws(FieldError) {
        guard let format = Self.formats.first(where: { bytes.starts(with: $0.signature) }) else {
            throw FieldError("the image must be a JPEG, PNG or GIF", field: "image")
        }
        self.bytes = bytes
        self.format = format
    }

    package var mediaType: String { format.mediaType }

    /// A hash of the content, and the format's suffix.
    var name: String { "\(Sodium.hash(bytes)).\(format.suffix)" }

    /// The name of the image that an address points to, whatever its host. Nil if it points to none.
    package static func name(in url: URL?) -> String? { UploadKind.image.name(in: url) }
}
