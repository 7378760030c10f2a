import HereaboutsModel
import HereaboutsStore
import HereaboutsStories

/// The stories that an editor took down or took words out of, so that an import can recognise one that returns under
/// another id.
///
/// That happens when someone corrects a row in an imported file that gives no ids, or when the same story comes from a
/// second source.
///
/// The new story then takes over the old one's *safeguards*: the record that it was taken down, and of the words that
/// were taken out. The import cannot publish a story that was taken down, or one that has any of those words.
package struct TakenDownStories {
    private var index = LookalikeIndex<Safeguards>()

    package init(_ connection: Connection) throws {
        try connection.stories.forEachWithSafeguards { record in
            guard record.safeguards.wasTakenDown || !record.safeguards.removedWords.isEmpty else { return }
            add(versions: [try record.story, try record.baseline], record.safeguards)
        }
        // A deleted story is recorded only if an import must respect something about it, so none is skipped here.
        try connection.deletedStories.forEachStory { deleted in
            add(versions: [deleted.story, deleted.baseline], deleted.safeguards)
        }
    }

    /// The safeguards that a new story takes over from those that it looks like. Nil if it looks like none.
    package func inheritedSafeguards(of story: Story) -> Safeguards? {
        let matches = index.values(forStoriesLike: story)
        return matches.isEmpty ? nil : Safeguards(inheritedFrom: matches)
    }

    /// - Parameter versions: The story as editors left it, and its baseline, which is the story as its source last gave
    ///   it. A returning story may look like either.
    private mutating func add(versions: Set<Story>, _ safeguards: Safeguards) {
        for story in versions { index.add(safeguards, for: story) }
    }
}
