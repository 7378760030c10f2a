import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

// The phone's own copy of the tour that the reader has started. Downloaded stories leave memory as the reader moves on,
// and leave the cache after a day offline, whereas the copy stays until the tour is ended. It is in the *notebook*,
// which is the SDK's file of records. Stories that the app supplies are always at hand, and need no copy.
extension Hereabouts {
    /// Finds all the stops of a tour, of which `story` may have only one. Nil if the source has no story with its id.
    func wholeTour(of story: Story) async -> Story? {
        let inMemory = runtime.library.story(story.id)
        guard let sync = runtime.sync, inMemory?.hasEveryStop != true else { return inMemory }

        // The tiles round each known stop are fetched, which may bring further stops, until none is missing.
        var tour = inMemory
        var searchedFiles: Set<Resource> = []
        var stopsToSearch = story.places
        while tour?.hasEveryStop != true, let point = stopsToSearch.popLast()?.area.bounds.center {
            let files = sync.cachedCatalog.layout.neededResources(around: point)
            guard !searchedFiles.isSuperset(of: files) else { continue }
            searchedFiles.formUnion(files)
            let stories = await sync.freshStories(around: point, now: platform.clock.now)
            guard let part = stories.first(where: { $0.id == story.id }) else { continue }
            tour = part.completed(from: tour)
            stopsToSearch += part.places
        }
        return tour
    }

    /// Replaces the copy. Nil removes it.
    func keepCopy(ofTour tour: Story?) {
        guard runtime.sync != nil, tour != runtime.keptStory else { return }
        let text = tour?.json.serialized
        notebook.edit { $0.tourJSON = text }
        runtime.keptStory = tour
    }

    /// Gives the runtime the copy that an earlier launch kept.
    func restoreCopyOfTour() {
        guard runtime.sync != nil, let text = notebook.contents.tourJSON else { return }
        runtime.keptStory = try? Story(JSONFields(JSONValue(parsing: text, file: "the started tour")))
    }

    /// Follows the publisher's corrections to the tour, and ends it if it has been withdrawn. It is called after each
    /// batch of downloads.
    func correctCopyOfTour() {
        guard let copy = runtime.keptStory, let catalog = runtime.sync?.cachedCatalog else { return }
        guard let latest = runtime.sourceLibrary.story(copy.id) else {
            if catalog.isWithdrawn(copy) { endTour() }
            return
        }
        guard latest.isTour else { return endTour() }
        keepCopy(ofTour: latest.completed(from: copy))
        notifyOfChange()
    }
}

extension Story {
    /// If this is only a part of a tour, adds the stops that only another part has.
    fileprivate func completed(from other: Story?) -> Story {
        guard !hasEveryStop, var other else { return self }
        // Where both have a stop of some number, the other's is out of date.
        let knownNumbers = Set(places.map(\.stopNumber))
        other.places.removeAll { knownNumbers.contains($0.stopNumber) }
        // The tour may have fewer stops than it had.
        other.places.removeAll { $0.stopNumber ?? 0 > stopCount ?? .max }
        return TilePage.merge([self, other]).first ?? self
    }
}
