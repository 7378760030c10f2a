import HereaboutsGazetteer
import HereaboutsMaps
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import Synchronization

/// Gives suggestions to the posts that wait in the review queue with no location. A background job calls
/// ``work(while:)``. It changes no story: only an editor accepts a suggestion.
///
/// Each post records the map that it was searched on, so it does not matter whether the map or the posts came first,
/// and a new map has them all searched again.
package final class SuggestionJob: Sendable {
    /// A post that has been read, to be searched outside any transaction.
    private struct Task {
        let id: String
        let generation: Int
        /// Nil if the post no longer waits for a place.
        let content: (title: String, text: String)?
    }

    /// Of several servers that share a database, only the one that holds the lease of this name searches posts.
    private static let leaseName = "suggest"
    /// Small enough that storing a batch holds up no editor, and that the first suggestions show at once.
    private static let postsPerBatch = 50

    private let site: Site
    package let suggester: PlaceSuggester
    private let hasAdoptedOlderRows = Atomic(false)

    package init(site: Site) {
        self.site = site
        suggester = PlaceSuggester(site: site)
    }

    /// For the Review page: whether there is a map, and how many waiting posts are still to be searched on it.
    package func status() throws -> JSONValue {
        let mapID = try site.maps.current()?.map.summary.id
        let count = try site.database.read { try $0.reviewRows.openPostCount(notSearchedOn: mapID) }
        return ["has_map": mapID != nil, "posts": count]
    }

    /// Works until every post has its suggestions, or until `shouldContinue` says to stop.
    package func work(while shouldContinue: () -> Bool) throws {
        while shouldContinue(), try searchNextBatch() {}
    }

    /// Returns whether there may be more to do.
    private func searchNextBatch() throws -> Bool {
        guard let map = try site.maps.current() else { return false }
        let mapID = map.map.summary.id
        try adoptOlderRowsOnce()
        let ids = try site.database.read { try $0.posts.ids(notSearchedOn: mapID, limit: Self.postsPerBatch) }
        guard !ids.isEmpty, try site.database.holdsLease(on: Self.leaseName) else { return false }

        // The posts are read before the names. If a name is learned after that, its posts get a new generation, and
        // what is found for them here is not stored.
        let tasks = try site.database.read { connection in try ids.compactMap { try Self.task($0, in: connection) } }
        let locator = try suggester.locator(on: map)
        let results = try tasks.map { task in
            try task.content.map { try locator.locate(title: $0.title, text: $0.text).map(Suggestion.init) }
        }
        try site.database.write { connection in
            for (task, suggestions) in zip(tasks, results) {
                try connection.posts.save(suggestions, of: task.id, generation: task.generation, mapID: mapID)
            }
        }
        return true
    }

    private static func task(_ id: String, in connection: Connection) throws -> Task? {
        guard let post = try connection.posts.post(id: id) else { return nil }
        guard try connection.reviewRows.hasOpenPost(id: id), let record = try connection.stories.record(id: id) else {
            return Task(id: id, generation: post.generation, content: nil)
        }
        let story = try record.story
        let text = try connection.posts.text(of: record) ?? story.blurb
        return Task(id: id, generation: post.generation, content: (story.title, text))
    }

    /// Rows that release 0.1.0 queued have no post. They get one with no text, and are searched by title and blurb.
    private func adoptOlderRowsOnce() throws {
        if hasAdoptedOlderRows.load(ordering: .relaxed) { return }
        let ids = try site.database.read { try $0.reviewRows.idsOfOpenPostsNotStored() }
        if !ids.isEmpty {
            try site.database.write { connection in
                for id in ids { try connection.posts.requestSuggestions(for: id) }
            }
        }
        hasAdoptedOlderRows.store(true, ordering: .relaxed)
    }
}
