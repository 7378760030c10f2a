import HereaboutsStore

/// What an undo needs to know about one of the stories of the change that it takes back.
struct UndoStep {
    /// A change to the story, after the one that is being undone, that still stands.
    struct LaterChange {
        let kind: Change.Kind
        /// The status that the change found. Nil if the story did not exist.
        let statusBefore: StoryRecord.Status?
    }

    /// The story now. Nil if it is not there.
    let current: StoryRecord?
    /// The story before the change. Nil if the change made it.
    var before: StoryVersion?
    /// The story as the change left it. Nil if it has not been written since, or the change deleted it.
    let after: StoryVersion?
    let laterChanges: [LaterChange]

    init(storyID: String, undoing revision: Int, in connection: Connection) throws {
        current = try connection.stories.record(id: storyID)
        let entries = try connection.history.entries(of: storyID, from: revision)
        before = entries.first { $0.revision == revision }?.before

        var laterEntries = entries.filter { $0.revision > revision }
        after = laterEntries.first?.before
        // An import that made the story anew has no entry in its history.
        if let batch = current?.origin.batch, batch > revision {
            laterEntries.append(HistoryEntry(revision: batch, before: nil))
        }
        laterChanges = try laterEntries.compactMap { entry in
            guard let change = try connection.history.change(revision: entry.revision),
                change.isInEffect(after: revision)
            else { return nil }
            return LaterChange(kind: change.label.kind, statusBefore: entry.before?.status)
        }
    }

    /// Whether undoing would also take back a change that somebody made on purpose.
    var overridesLaterChange: Bool { current != nil && laterChanges.contains(where: \.kind.isDeliberateStoryChange) }

    /// Whether the story is deleted or unpublished now because of a later change.
    var wasTakenDownLater: Bool {
        guard let current else { return !laterChanges.isEmpty }
        guard current.status != .published else { return false }
        // An editor may have taken down what an import had unpublished already.
        let gainedTakedown = current.safeguards.wasTakenDown && after?.safeguards.wasTakenDown == false
        return laterChanges.contains { gainedTakedown || $0.statusBefore != current.status }
    }
}
