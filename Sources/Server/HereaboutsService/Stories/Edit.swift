import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// The changes of one transaction. They share a revision, which is taken only if something does change.
package final class Edit {
    package enum Outcome {
        case created, changed, unchanged
    }

    /// What became of one story.
    package struct Result {
        /// Of the story and its status. A change to its safeguards alone does not count.
        package let outcome: Outcome
        /// Why it is not published, although the write asked for that.
        package let objection: String?
    }

    package let connection: Connection
    let now: Date
    /// How the history will list it.
    var label: Change.Label
    /// For an undo, the revision that it takes back.
    var undoneRevision: Int?
    package private(set) var takenRevision: Int?
    /// The places that will not alert, of the stories that this edit has written.
    var silenced = SilencedPlaces()
    /// The stories whose silenced places have been counted since a no-alert area changed.
    var relistedIDs: Set<String> = []
    var changedTiles: Set<Int> = []
    /// Whether the table of takedowns has rows, once that has been asked.
    var hasTakedowns: Bool?
    /// Whether the table of deleted stories has rows, once that has been asked.
    var hasDeletedStories: Bool?
    private var cachedGate: StoryGate?

    fileprivate init(_ connection: Connection, at now: Date, as label: Change.Label) {
        self.connection = connection
        self.now = now
        self.label = label
    }

    var gate: StoryGate {
        get throws {
            let gate = try cachedGate ?? connection.gate(at: now, author: label.author)
            cachedGate = gate
            return gate
        }
    }

    /// For when the settings have changed.
    func reloadGate() { cachedGate = nil }

    func replaceGateAreas(with areas: [NoAlertArea]) throws {
        cachedGate = StoryGate(
            sensitiveCategories: try gate.sensitiveCategories, areas: areas, now: now, author: label.author)
    }

    /// Writes a story through the gate. Throws a `FieldError`, having written nothing, if the story passes a limit.
    ///
    /// - Parameter status: Nil keeps a story's status, and makes a new one a draft.
    @discardableResult
    package func save(_ story: Story, as status: StoryRecord.Status?, by writer: Writer, owner: String = "") throws
        -> Result
    {
        let old = try connection.story(story.id)
        var origin = old?.origin ?? StoryRecord.Origin(owner: owner)
        // What the source said is kept, so that the next import can tell its corrections from this edit.
        if !origin.source.isEmpty { origin.baseline = origin.baseline ?? old?.document }
        return try write(
            story, as: status, by: writer, over: old, origin: origin, safeguards: old?.safeguards ?? Safeguards())
    }

    /// Writes a story through the gate, for a caller that keeps the story's origin and safeguards itself.
    @discardableResult
    func write(
        _ story: Story, as status: StoryRecord.Status?, by writer: Writer, over old: StoryRecord?,
        origin: StoryRecord.Origin, safeguards: Safeguards, updated: Date? = nil
    ) throws -> Result {
        var safeguards = safeguards
        if !safeguards.conflicts.isEmpty {
            let baseline = try origin.baseline.map(Story.init(document:)) ?? story
            safeguards.conflicts.removeAll { $0.isSettled(between: story, and: baseline) }
        }
        let proposal = StoryGate.Proposal(
            story: story, status: status, safeguards: safeguards, isImported: !origin.source.isEmpty)
        let admitted = try gate.admit(proposal, over: old, by: writer)
        let outcome = try store(admitted, over: old, origin: origin, updated: updated)
        if old == nil, writer != .automatic { try forgetDeletion(of: story.id) }
        return Result(outcome: outcome, objection: admitted.objection)
    }

    /// The one place where a story's row is written.
    @discardableResult
    func store(_ admitted: AdmittedStory, over old: StoryRecord?, origin: StoryRecord.Origin, updated: Date? = nil)
        throws -> Outcome
    {
        let new = admitted.encoded
        let story = new.story
        let baseline = origin.baseline == new.document ? nil : origin.baseline
        let outcome = old.map { $0.isSame(as: new) ? Outcome.unchanged : .changed } ?? .created
        silenced.add(admitted.silenced)
        if let old, outcome == .unchanged, !old.safeguards.differInSubstance(from: admitted.safeguards) {
            if (old.origin.source, old.origin.baseline) != (origin.source, baseline) {
                try connection.execute(
                    "UPDATE stories SET source = ?, baseline = ? WHERE id = ?", origin.source, baseline, story.id)
            }
            return .unchanged
        }

        let revision = try revision()
        // An import's own stories are known by their batch, which saves a row each.
        if old != nil || origin.batch != revision { try remember(story.id, as: old) }
        if let old { try connection.execute("DELETE FROM stories WHERE id = ?", old.id) }
        let tiles = try replaceListings(of: old, with: new)
        let safeguards = admitted.safeguards
        try connection.execute(
            """
            INSERT INTO stories (
                id, status, version, updated,
                batch, owner, source, baseline,
                published, starts, ends,
                south, north, west, east,
                pins, tiles, categories, link, search, document,
                safeguards, is_held, has_conflicts)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """,
            story.id, new.status.rawValue, revision, (updated ?? now).timeIntervalSince1970,
            origin.batch, origin.owner, origin.source, baseline,
            story.published?.timeIntervalSince1970, story.schedule.start?.timeIntervalSince1970,
            story.schedule.end?.timeIntervalSince1970,
            new.extent?.south, new.extent?.north, new.extent?.west, new.extent?.east,
            new.pins, tiles, new.categories, story.link?.absoluteString, new.search, new.document,
            safeguards.stored, safeguards.note == nil ? 0 : 1, safeguards.conflicts.isEmpty ? 0 : 1)
        try follow(deal: new, over: old)
        return outcome
    }

    /// - Parameter isTakedown: False if the story only goes because the import that made it is undone.
    func delete(_ record: StoryRecord, isTakedown: Bool = true) throws {
        try remember(record.id, as: record)
        try connection.execute("DELETE FROM stories WHERE id = ?", record.id)
        try replaceListings(of: record, with: nil)
        try recordDeletion(of: record, isTakedown: isTakedown)
        try follow(deal: nil, over: record)
    }

    /// Keeps a story as it was before this edit, for undoing it.
    func remember(_ id: String, as old: StoryRecord?) throws {
        try connection.execute(
            """
            INSERT INTO history (story_id, revision, status, batch, owner, source, document, baseline, safeguards)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
            """,
            id, revision(), old?.status.rawValue ?? "", old?.origin.batch ?? 0, old?.origin.owner ?? "",
            old?.origin.source ?? "", old?.document ?? "", old?.origin.baseline, old?.safeguards.stored)
    }

    func revision() throws -> Int {
        if let takenRevision { return takenRevision }
        try connection.execute("UPDATE site SET revision = revision + 1")
        let revision = try connection.revision()
        takenRevision = revision
        return revision
    }

    fileprivate func finish() throws {
        try finishListings()
        guard let takenRevision else { return }
        let summary = label.summary + (silenced.summary.map { " (\($0))" } ?? "")
        try connection.execute(
            "INSERT INTO changes (revision, time, author, kind, summary, undoes) VALUES (?, ?, ?, ?, ?, ?)",
            takenRevision, now.timeIntervalSince1970, label.author, label.kind.rawValue, summary.printable,
            undoneRevision)
    }
}

extension Database {
    package func edit<Value>(
        at now: Date, as label: Change.Label = Change.Label(.edit), priority: Priority = .ordinary,
        _ body: (Edit) throws -> Value
    ) throws -> Value {
        try write(priority) { connection in
            let edit = Edit(connection, at: now, as: label)
            let value = try body(edit)
            try edit.finish()
            return value
        }
    }
}

extension Connection {
    func revision() throws -> Int { try number("SELECT revision FROM site") }

    /// The gate, under the site's present settings and no-alert areas.
    func gate(at now: Date, author: String) throws -> StoryGate {
        StoryGate(
            sensitiveCategories: CategoryMatcher(try settings().sensitiveCategories), areas: try areas(), now: now,
            author: author)
    }
}
