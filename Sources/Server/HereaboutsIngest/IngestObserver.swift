import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories

/// Keeps the review queue, the geocoder's queue and followed sites in step with undos, the settings and the clock.
///
/// The *review queue* holds the imported rows that cannot go on the map until the geocoder or a person has found their
/// position. A *followed site* is a feed or a WordPress site that is imported again on a schedule.
package struct IngestObserver: EditObserver {
    package init() {}

    /// A story that has no place is searched again if its words have changed. So is one that is waiting once more, as
    /// when it is no longer withdrawn.
    package func storyDidChange(from old: StoryRecord?, to new: EncodedStory?, in edit: EditTransaction) throws {
        guard let old, let story = new?.story, story.places.isEmpty else { return }
        let earlier = try old.story
        if earlier.title != story.title || earlier.blurb != story.blurb {
            try edit.connection.posts.markStale(id: story.id)
        } else if try edit.connection.reviewRows.hasOpenPost(id: story.id) {
            try edit.connection.posts.requestSuggestions(for: story.id)
        }
    }

    /// If the geocoder or the site's home has changed, queues the addresses that are still in doubt for another lookup,
    /// since they may now be found.
    package func settingsDidChange(from old: SiteSettings, to new: SiteSettings, in edit: EditTransaction) throws {
        let hasNewGeocoder = old.geocoder != new.geocoder || old.geocoderURL != new.geocoderURL
        // `homeName` is the town that is assumed for an address that names none. `home` is the area in which the site's
        // places are expected.
        let hasNewHome = old.homeTown != new.homeTown || old.homeArea != new.homeArea
        if hasNewGeocoder || hasNewHome { try edit.connection.geocodes.requeueAllDoubtful(at: edit.now) }
    }

    /// A newer map may have the addresses that are still in doubt. Those that have been placed stay where they are.
    package func mapDidChange(in edit: EditTransaction) throws {
        guard try edit.connection.site.settings().geocoder == .map else { return }
        try edit.connection.geocodes.requeueAllDoubtful(at: edit.now)
    }

    /// The addresses of the followed sites, in the form in which stories record their source. An undo of an import asks
    /// for these, so that it can keep the next fetch from making the same changes again.
    package func followedSources(in edit: EditTransaction) throws -> Set<String> {
        Set(try edit.connection.follows.all().compactMap { $0.input.url?.absoluteString.sourceName })
    }

    /// Puts the review queue back as it was before the undone change, whose serial number is `revision`. `changedSince`
    /// has the ids of that change's stories that were changed again later. The undo took back those changes too.
    package func didUndo(revision: Int, changedSince: [String], in edit: EditTransaction) throws {
        try edit.restoreReviewQueue(toBefore: revision, changedSince: changedSince)
        try edit.connection.learnedNames.undo(revision, as: edit.takeRevision())
    }

    /// A fetch that was scheduled while the clock was ahead would now wait too long, so it is made due.
    package func clockDidGoBack(to now: Date, in connection: Connection) throws {
        try connection.follows.makeDueIfPutOffTooFar(at: now)
    }
}
