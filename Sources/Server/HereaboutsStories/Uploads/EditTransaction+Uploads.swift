import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

// Keeps the stories and the settings in step with the uploads that they use.
extension EditTransaction {
    /// Deletes an upload for good, and takes it out of the stories and the settings that use it. A story's `link` to it
    /// is left as it is. Returns false if there is no such upload.
    package func deleteUpload(_ kind: UploadKind, named name: String) throws -> Bool {
        guard try connection.uploads(kind).delete(named: name) else { return false }
        // Taking a revision number makes the site's history list the change, even if no story uses the upload.
        try takeRevision()
        // This keeps the restoring of an older backup from bringing the upload back.
        try connection.removals.record(kind.removalKind, id: name)
        try replaceAddresses(inStories: connection.uploadUses.storyIDs(using: name)) { url in
            kind.name(in: url) == name ? nil : url
        }

        var settings = try connection.site.settings()
        if settings.appearance.logoName == name {
            try settings.update(from: JSONFields(["logo": ""]))
            try save(settings)
        }
        return true
    }

    /// Puts the site's public address in the URL of each upload that a story or a place uses. A file that was uploaded
    /// before the public address was set has the address that the editor's browser used, which phones may be unable to
    /// reach.
    func rewriteUploadURLs(at settings: SiteSettings) throws {
        for kind in UploadKind.allCases {
            let uploads = connection.uploads(kind)
            let storedNames = Set(try uploads.namesInUse())
            try replaceAddresses(inStories: uploads.storyIDsUsingAny().sorted()) { url in
                // A URL may look like an upload's and yet name a file that this site does not have. It is left alone.
                guard let name = kind.name(in: url), storedNames.contains(name) else { return url }
                return URL(webAddress: settings.link(to: kind.pathPrefix + name)) ?? url
            }
        }
    }

    /// - Parameter replacement: Gives the new address of an image or a recording, or nil to take it out.
    private func replaceAddresses(inStories storyIDs: [String], with replacement: (URL) -> URL?) throws {
        for id in storyIDs {
            guard var story = try connection.stories.record(id: id)?.story else { continue }
            story.image = story.image.flatMap(replacement)
            for index in story.places.indices {
                story.places[index].image = story.places[index].image.flatMap(replacement)
                story.places[index].audio = story.places[index].audio.flatMap(replacement)
            }
            // A nil status keeps the story's own.
            try save(story, as: nil, by: .automatic)
        }
    }
}
