import Foundation
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

/// What an undo did.
package struct UndoReport {
    /// How many stories were put back.
    package var restored = 0
    /// How many stay deleted or unpublished, because a later change took them down or the gate objects.
    package var keptDown = 0
    /// A sentence for each of the first places that a no-alert area silences.
    package var silenced: [String] = []
}

/// One story's part in the undoing of a change.
private struct UndoStep {
    /// Nil if the story is not there now.
    let current: StoryRecord?
    /// The story before the change. Nil if the change made it.
    var before: StoryVersion?
    /// The story as the change left it, if it has been written since.
    let after: StoryVersion?
    /// The later changes to the story that still stand, each with the status that it found.
    let later: [(kind: Change.Kind, statusBefore: StoryRecord.Status?)]

    /// Whether undoing would also take back a change that somebody made on purpose.
    var overridesLaterChange: Bool {
        current != nil && later.contains { ![.geocode, .settings, .restore].contains($0.kind) }
    }

    /// Whether the story is unpublished now because of a later change.
    var wasTakenDownLater: Bool {
        guard let current else { return !later.isEmpty }
        guard current.status != .published else { return false }
        // An editor may have taken down what an import had unpublished already.
        let gainedTakedown = current.safeguards.wasTakenDown && after?.safeguards.wasTakenDown == false
        return later.contains { gainedTakedown || $0.statusBefore != current.status }
    }
}

extension Edit {
    /// Puts every story of a change back as it was. That is a change too, so nothing is lost.
    ///
    /// What a later change took down stays down: a story, a place, some words, or some of a story's time.
    ///
    /// - Parameter isForced: Goes ahead although some have been edited since.
    package func undo(_ revision: Int, isForced: Bool) throws -> UndoReport {
        guard let change = try connection.change(revision) else {
            throw HTTPError(404, "not_found", "there is no such change")
        }
        guard change.canBeUndone else {
            throw HTTPError(
                409, "cannot_undo",
                change.isUndone ? "it has been undone already" : "this kind of change cannot be undone")
        }
        let chain = try changesUndone(by: change)
        // Stories that go with the import that made them may be imported and published again.
        let isDeletionTakedown = chain.last?.label.kind != .import
        let followedSources = change.label.kind == .import ? try connection.followedSources() : []
        let ids = try connection.rows(
            "SELECT id FROM stories WHERE batch = ? UNION SELECT story_id FROM history WHERE revision = ?",
            [revision, revision]
        ) { $0.text(0) }

        var report = UndoReport()
        var changedSince: [String] = []
        var overriddenCount = 0
        for id in ids {
            var step = try undoStep(for: id, revision: revision)
            if let current = step.current, followedSources.contains(current.origin.source) {
                // The undo then counts as an editor's edit, which the site's next fetch leaves alone.
                step.before?.origin.baseline = current.origin.baseline ?? current.document
            }
            if step.overridesLaterChange { overriddenCount += 1 }
            // Once the undo is sure to be refused, the rest are only counted.
            guard isForced || overriddenCount == 0 else { continue }
            if step.current?.version ?? 0 > revision { changedSince.append(id) }
            try apply(step, isDeletionTakedown: isDeletionTakedown, report: &report)
        }
        guard isForced || overriddenCount == 0 else {
            let stories = overriddenCount == 1 ? "1 story has" : "\(overriddenCount) stories have"
            throw HTTPError(
                409, "changed_since",
                "\(stories) been changed since. Undoing this takes those changes back too, but what they took down stays down"
            )
        }
        try restoreQueue(toBefore: revision, changedSince: changedSince)
        try markUndone(chain)
        report.silenced = silenced.named.map(\.explanation)
        let isRedo = chain.count.isMultiple(of: 2)
        label.summary = (isRedo ? "Redid: " : "Undid: ") + (chain.last ?? change).label.summary
        return report
    }

    /// A change, then the one that it undid if it is an undo, and so on back to the first.
    private func changesUndone(by change: Change) throws -> [Change] {
        var chain = [change]
        while let earlier = try chain.last?.undoneRevision.flatMap(connection.change) { chain.append(earlier) }
        return chain
    }

    /// Undoing an undo brings its target back into effect, and so on by turns down the chain.
    private func markUndone(_ chain: [Change]) throws {
        undoneRevision = chain[0].revision
        var undoer = try revision()
        for (position, change) in chain.enumerated() {
            let isUndone = position.isMultiple(of: 2)
            try connection.execute(
                "UPDATE changes SET undone_by = ? WHERE revision = ?", isUndone ? undoer : nil, change.revision)
            undoer = change.revision
        }
    }

    private func undoStep(for id: String, revision: Int) throws -> UndoStep {
        let current = try connection.story(id)
        let history = try connection.history(of: id, from: revision)
        let laterEntries = history.filter { $0.revision > revision }
        var statuses = laterEntries.map { (revision: $0.revision, before: $0.before?.status) }
        // An import that made the story anew has no entry in its history.
        if let batch = current?.origin.batch, batch > revision { statuses.append((batch, nil)) }
        return UndoStep(
            current: current, before: history.first { $0.revision == revision }?.before,
            after: laterEntries.first?.before,
            later: try statuses.compactMap { entry in
                guard let change = try connection.change(entry.revision), change.isInEffect(after: revision) else {
                    return nil
                }
                return (change.label.kind, entry.before)
            })
    }

    private func apply(_ step: UndoStep, isDeletionTakedown: Bool, report: inout UndoReport) throws {
        guard var version = step.before else {
            guard let current = step.current else { return }
            try delete(current, isTakedown: isDeletionTakedown)
            report.restored += 1
            return
        }
        if step.current == nil, step.wasTakenDownLater {
            if step.after?.status == .published, version.status != .published { try unpublishDeleted(version) }
            report.keptDown += 1
            return
        }
        let wasPublished = version.status == .published
        if let record = step.current, !step.later.isEmpty {
            try keepTakedowns(of: StoryVersion(record), in: &version, step)
        }
        if version.story.isDeal { try followShop(&version, step) }
        let result = try write(
            version.story, as: version.status, by: .rollback, over: step.current, origin: version.origin,
            safeguards: version.safeguards)
        report.restored += 1
        if wasPublished, version.status != .published || result.objection != nil { report.keptDown += 1 }
    }

    /// Takes back the publishing of a story that has been deleted since, so that undoing the deletion does not publish it.
    private func unpublishDeleted(_ version: StoryVersion) throws {
        let id = version.story.id
        try remember(id, as: nil)
        guard version.safeguards.wasTakenDown else { return }
        var deleted = try connection.deletedStory(id).map(StoryVersion.init) ?? version
        deleted.safeguards.wasTakenDown = true
        try recordDeletion(of: deleted)
    }

    /// A change to a shop cannot be undone, and so neither can what it did to the shop's deals.
    private func followShop(_ version: inout StoryVersion, _ step: UndoStep) throws {
        if let current = step.current, step.later.contains(where: { $0.kind == .settings }) {
            version.story.places = try current.story.places
        }
        if try connection.isDealOfRemovedShop(version.story.id) { version.status = .withdrawn }
    }

    private func keepTakedowns(of current: StoryVersion, in version: inout StoryVersion, _ step: UndoStep) throws {
        let takedowns = LaterTakedowns(from: step.after ?? version, to: current)
        // The source's text must not pass for an editor's at the next import, nor the other way round.
        if !version.origin.source.isEmpty {
            version.origin.baseline = version.origin.baseline ?? version.story.json.line
        }
        version.story = takedowns.textAndPlacesKeptOut(of: version.story)
        version.story = takedowns.limitsApplied(to: version.story, sensitiveCategories: try gate.sensitiveCategories)
        version.safeguards = takedowns.added(to: version.safeguards)
        if step.wasTakenDownLater {
            if version.status != .withdrawn { version.status = current.status }
            version.safeguards.wasTakenDown = version.safeguards.wasTakenDown || current.safeguards.wasTakenDown
            version.safeguards.note = current.safeguards.note
        }
        if version.status == .published, version.story.places.isEmpty { version.status = .draft }
    }
}
