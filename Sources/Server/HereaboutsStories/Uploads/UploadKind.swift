import Foundation
import HereaboutsModel

/// A kind of file that editors upload for stories to use. The public gets an upload only while a story that uses it is
/// published, has started and has not ended.
///
/// An upload's *name* is a hash of its bytes with a suffix such as ".jpg", so equal files have one name.
package enum UploadKind: CaseIterable, Sendable {
    case image, audio

    /// An upload's address is this path and then its name.
    package var pathPrefix: String {
        switch self {
        case .image: "/v1/images/"
        case .audio: "/v1/audio/"
        }
    }

    /// What a message calls one.
    package var noun: String {
        switch self {
        case .image: "image"
        case .audio: "recording"
        }
    }

    package var removalKind: Removal.Kind {
        switch self {
        case .image: .image
        case .audio: .audio
        }
    }

    /// The name of the upload that an address points to, or nil if it points to none. Its host is ignored, since a
    /// site's address can change.
    package func name(in url: URL?) -> String? {
        guard let text = url?.absoluteString, let prefix = text.firstRange(of: pathPrefix),
            let name = text[prefix.upperBound...].prefixMatch(of: /[0-9a-f]{32}\.[a-z0-9]{3}/)
        else { return nil }
        return String(name.output)
    }

    /// The name of the upload of any kind that an address points to.
    static func anyName(in url: URL?) -> String? { image.name(in: url) ?? audio.name(in: url) }
}

/// One story's use of an upload: as its image or its link, or as the image or the audio of one of its places.
struct UploadUse {
    /// The upload's name.
    let name: String
    /// Whether phones can download a published place that uses the upload. A story's own image and its link count as
    /// used by all of its places.
    let isListed: Bool

    /// One use for each upload that a story points to.
    ///
    /// - Parameter isListed: Says whether phones can download the given place of the story.
    static func all(in story: Story, where isListed: (Place) -> Bool) -> [UploadUse] {
        var isListedByName: [String: Bool] = [:]
        for name in [story.image, story.link].compactMap(UploadKind.anyName(in:)) {
            isListedByName[name] = story.places.contains(where: isListed)
        }
        for place in story.places where place.image != nil || place.audio != nil {
            for name in [place.image, place.audio].compactMap(UploadKind.anyName(in:)) {
                isListedByName[name] = isListedByName[name] == true || isListed(place)
            }
        }
        return isListedByName.map { name, isListed in UploadUse(name: name, isListed: isListed) }
    }
}
