import Foundation
import HereaboutsStore
import HereaboutsStories

/// Keeps the review queue, the geocoder's queue and followed sites in step with undos, the settings and the clock.
package struct IngestObserver: EditObserver {
    package init() {}

    /// Another geocoder, or another home town, may find the addresses that the last did not.
    package func settingsDidChange(from old: SiteSettings, to new: SiteSettings, in edit: EditTransaction) throws {
        let hasNewGeocoder = old.geocoder != new.geocoder || old.geocoderURL != new.geocoderURL
        let hasNewHome = old.homeName != new.homeName || old.home != new.home
        if hasNewGeocoder || hasNewHome { try edit.connection.geocodes.requeueAllDoubtful(at: edit.now) }
    }

    package func followedSources(in edit: EditTransaction) throws -> Set<String> {
        Set(try edit.connection.follows.all().compactMap { $0.input.url?.absoluteString.sourceName })
    }

    package func didUndo(revision: Int, changedSince: [String], in edit: EditTransaction) throws {
        try edit.restoreReviewQueue(toBefore: revision, changedSince: changedSince)
    }

    package func clockDidGoBack(to now: Date, in connection: Connection) throws {
        try connection.follows.makeDueIfPutOffTooFar(at: now)
    }
}
