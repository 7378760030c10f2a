import Foundation
import HereaboutsText
import HereaboutsTiles

/// A picture in a format that browsers show and that cannot hold a script.
package struct Photo: Sendable {
    /// The sizes in which the site serves a photo.
    enum Size: CaseIterable, Sendable {
        /// For a list.
        case small
        /// For a story's page.
        case large

        /// A photo is not made narrower than this. It allows for a screen with two or three pixels to a point.
        var leastWidthPixels: Int { self == .small ? 280 : 1200 }
    }

    package let file: PublicFile
    package let mediaType: String

    /// Nil unless the bytes begin as a JPEG, PNG, GIF or WebP file does.
    init?(_ bytes: [UInt8]) {
        if bytes.starts(with: [0xFF, 0xD8, 0xFF]) {
            mediaType = "image/jpeg"
        } else if bytes.starts(with: [0x89] + "PNG".utf8) {
            mediaType = "image/png"
        } else if bytes.starts(with: "GIF8".utf8) {
            mediaType = "image/gif"
        } else if bytes.starts(with: "RIFF".utf8), bytes.dropFirst("RIFFsize".count).starts(with: "WEBP".utf8) {
            mediaType = "image/webp"
        } else {
            return nil
        }
        file = PublicFile(bytes)
    }

    /// Only a JPEG is made smaller. Any other photo stays as it is.
    func shrunk(to size: Size) -> Photo {
        JPEG.shrinking(file.bytes, toLeastWidth: size.leastWidthPixels).flatMap(Photo.init) ?? self
    }

    /// The name under which the site serves the image at an address. It changes whenever the address does. A file
    /// host takes the type from its suffix.
    static func name(of image: URL, size: Size = .large) -> String {
        let suffix = ["png", "gif", "webp"].first { $0 == image.pathExtension.lowercased() } ?? "jpg"
        return (size == .small ? "small-" : "") + "\(image.absoluteString.derivedID).\(suffix)"
    }

    /// Its path from the site's root.
    static func path(of image: URL, ofStory id: String, size: Size) -> String {
        "photos/\(StoryPath.segment(of: id))/\(name(of: image, size: size))"
    }
}
