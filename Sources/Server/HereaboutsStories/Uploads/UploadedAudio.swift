import Foundation
import HereaboutsStore
import HereaboutsText

/// A recording that an editor uploaded for a stop of a tour. ``UploadKind`` says when the public may have it.
package struct UploadedAudio {
    /// The raw value is the suffix of a recording's name.
    enum Format: String {
        case mp3, m4a, aac, ogg

        var mediaType: String {
            switch self {
            case .mp3: "audio/mpeg"
            case .m4a: "audio/mp4"
            case .aac: "audio/aac"
            case .ogg: "audio/ogg"
            }
        }
    }

    /// An upload's address is this path and then its name.
    package static let pathPrefix = UploadKind.audio.pathPrefix
    /// 10 MB, which is about ten minutes at 128 kbit/s. A reader downloads every stop's recording to start a tour.
    package static let largestBytes = 10 << 20

    package let bytes: [UInt8]
    private let format: Format

    /// Throws unless the bytes start as one of the allowed formats does, and hold no video.
    package init(bytes: [UInt8]) throws(FieldError) {
        format = try Format(ofFileStarting: bytes)
        guard !format.hasVideo(in: bytes) else {
            throw FieldError("this file is a video. Save its sound alone, as MP3, M4A or Ogg", field: "audio")
        }
        self.bytes = bytes
    }

    package var mediaType: String { format.mediaType }

    /// A hash of the content, and the format's suffix.
    var name: String { "\(Sodium.hash(bytes)).\(format.rawValue)" }

    /// The name of the recording that an address points to, whatever its host. Nil if it points to none.
    package static func name(in url: URL?) -> String? { UploadKind.audio.name(in: url) }
}
