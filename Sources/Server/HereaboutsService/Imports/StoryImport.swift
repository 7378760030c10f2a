import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// Takes in an import's stories one by one: merges each with what is stored, and queues the rows that need help.
final class StoryImport {
    static let keptPin = "its position differs from where an editor put the pin, which stays"
    private static let unpublishedAtSource = "its source no longer publishes it"

    /// A plug-in for a paywall or a second language can shorten a site's list, so more than both of these waits for an editor.
    private static let mostWithdrawnUnasked = 20
    private static let largestShareWithdrawnUnasked = 0.1

    var report = ImportReport()

    let connection: Connection
    /// Nil for a dry run.
    let edit: Edit?
    let gate: StoryGate
    private let isPublishing: Bool
    let isRoutine: Bool
    private let recognizer: Recognizer
    private let lookalikes: Lookalikes
    private let waitingStories: WaitingStories
    let neighborhood: Neighborhood
    private let sources: [String: String]
    private var seenPosts: Set<String> = []

    init(
        _ connection: Connection, edit: Edit?, plan: ImportPlan, settings: SiteSettings, gate: StoryGate,
        isPublishing: Bool, isRoutine: Bool
    ) throws {
        self.connection = connection
        self.edit = edit
        self.gate = gate
        self.isPublishing = isPublishing
        self.isRoutine = isRoutine
        recognizer = try Recognizer(connection, plan: plan)
        lookalikes = try Lookalikes(connection)
        waitingStories = try WaitingStories(connection, gate: gate) { [recognizer] source in
            plan.sources.contains { recognizer.isVersion($0.records.file, of: source) }
        }
        neighborhood = try connection.neighborhood(settings)
        sources = Dictionary(plan.sources.map { ($0.records.file, $0.records.file.sourceName) }) { $1 }
        seenPosts = plan.sources.contains(where: \.records.arePosts) ? Set(plan.storyIDs) : []
    }

    /// Returns the story with the places that the import locates, unless it is left out.
    ///
    /// - Parameter prepared: What the gate made of it as a new story, if that was asked beforehand.
    func take(_ given: ImportedStory, prepared: AdmittedStory?) throws -> Story? {
        let (id, old, rival) = try recognizer.identify(given)
        var imported = given
        var prepared = prepared
        if id != imported.story.id {
            imported.rename(to: id)
            prepared = nil
            seenPosts.insert(id)
        }
        if let rival {
            let source = rival.origin.source.isEmpty ? "" : " from \(rival.origin.source)"
            imported.note(
                "another story\(source) has the id \(rival.id.quoted), so this one is kept apart as \(id.quoted)")
        }
        if imported.isUnpublished {
            try old.map { try withdraw($0, because: Self.unpublishedAtSource) }
            return nil
        }
        if let category = imported.excludedCategory {
            // Only if it has just moved there, so that an editor can publish it again.
            if let old, try !old.story.categories.contains(category) {
                try withdraw(
                    old, because: "its category \(category.quoted) was excluded from its import", adding: category)
            }
            return nil
        }
        let deleted = old == nil ? try recognizer.deletedVersion(of: imported) : nil
        let staysDeleted = try old == nil && isRoutine && (deleted?.safeguards.wasTakenDown == true || hasHistory(id))
        guard old != nil || imported.rowCount > 0, !staysDeleted else {
            report.dismissedRows += imported.rowCount
            return nil
        }
        let before = (report.waitingRows, report.reviewRows, report.dismissedRows, report.problems.count)
        do {
            // An id that is no row number is seldom shared by chance, so the rival may be this story, much changed.
            let namesake = given.hasCommonID ? nil : rival
            try write(&imported, over: old, deleted: deleted, namesake: namesake, prepared: prepared)
        } catch let error as FieldError {
            (report.waitingRows, report.reviewRows, report.dismissedRows) = (before.0, before.1, before.2)
            report.problems.removeSubrange(before.3...)
            report.problems += repeatElement(
                RowProblem(.rejected, InputError(file: imported.file, row: imported.row, error.description)),
                count: max(imported.rowCount, 1))
            return nil
        }
        report.problems += imported.notes.map { RowProblem(.note, $0) }
        if report.samples.count < 500 {
            report.samples += imported.story.places.prefix(5).map {
                $0.circleJSON + ["title": $0.title ?? imported.story.title]
            }
        }
        return imported.story
    }

    /// Withdraws the posts that a source would have listed if they were still published: all of a whole site's, and a
    /// feed's newer ones.
    ///
    /// - Parameter isConfirmed: Whether an editor has said that it is right, however many they are.
    func withdrawWhatIsGone(from source: Records, isConfirmed: Bool) throws {
        var filter = StoryFilter()
        filter.require("source = ?", source.file.sourceName)
        if !source.isWholeSite {
            // Files of one name may be any two feeds, but an address is always the same one.
            guard let date = source.completeSince, URL(webAddress: source.file) != nil else { return }
            filter.require("published > ?", date.timeIntervalSince1970)
        }
        let stored = try connection.rows("SELECT id, status FROM stories WHERE \(filter.sql)", filter.values) {
            (id: $0.text(0), isWithdrawn: $0.text(1) == StoryRecord.Status.withdrawn.rawValue)
        }
        let gone = stored.filter { !seenPosts.contains($0.id) }
        let count = gone.count { !$0.isWithdrawn }
        let isMany =
            count > Self.mostWithdrawnUnasked
            && Double(count) > Self.largestShareWithdrawnUnasked * Double(stored.count { !$0.isWithdrawn })
        guard isConfirmed || !isMany else {
            report.missing += count
            let message =
                "it no longer lists \(count) of its stories. So many is likelier a fault of the site, and they stay as they are. "
                + "If they are gone, import it again and choose to withdraw them (--withdraw-missing)"
            return report.problems.append(RowProblem(.note, InputError(file: source.file, message)))
        }
        for id in gone.map(\.id) {
            try connection.story(id).map { try withdraw($0, because: Self.unpublishedAtSource) }
        }
    }

    /// The cause is recorded on a story that is withdrawn already too, so that no undo publishes it.
    private func withdraw(_ record: StoryRecord, because cause: String, adding category: String? = nil) throws {
        var story = try record.story
        if let category { story.categories = story.categories.prefix(Story.mostCategories - 1) + [category] }
        var origin = record.origin
        origin.baseline = origin.baseline ?? record.document
        var safeguards = record.safeguards
        safeguards.setSourceProblem(cause)
        try edit?.write(story, as: .withdrawn, by: .automatic, over: record, origin: origin, safeguards: safeguards)
        if record.status != .withdrawn { report.withdrawn += 1 }
    }

    /// A post that an import withdrew comes back as it was. What an editor withdrew stays withdrawn.
    private func statusToKeep(of old: StoryRecord, now imported: ImportedStory) throws -> StoryRecord.Status {
        guard old.status == .withdrawn, imported.hasText, !imported.isWithdrawn, !old.safeguards.wasTakenDown else {
            return old.status
        }
        let history = try connection.history(of: old.id, from: 0)
        guard let withdrawal = history.last(where: { $0.before?.status != .withdrawn }),
            try connection.change(withdrawal.revision)?.label.kind == .import
        else { return .withdrawn }
        return withdrawal.before?.status ?? .withdrawn
    }

    /// The version against which both the editor's changes and the file's are measured.
    private func baseline(of old: StoryRecord, for imported: ImportedStory) throws -> Story {
        if let version = imported.exportedVersion {
            // A change's entry has the story as it was just before.
            let firstChangeSince = try connection.history(of: old.id, from: version + 1).first
            return try firstChangeSince?.before?.story ?? old.story
        }
        guard old.origin.source.isEmpty else { return try old.baseline }
        // No file has given this story before, so its limits and every later edit are an editor's.
        var first = try connection.history(of: old.id, from: 0).lazy.compactMap(\.before).first?.story ?? old.story
        first.schedule = Schedule()
        first.categories = []
        return first
    }

    /// For a story that is not there, whether it once was.
    private func hasHistory(_ id: String) throws -> Bool {
        try connection.number("SELECT 1 FROM history WHERE story_id = ? LIMIT 1", [id]) > 0
    }

    private func write(
        _ imported: inout ImportedStory, over old: StoryRecord?, deleted: DeletedStory?, namesake: StoryRecord?,
        prepared: AdmittedStory?
    ) throws {
        let id = imported.story.id
        let foreign = try old == nil ? [] : placesOfOtherSheets(imported)
        let earlier = old == nil && imported.pending.isEmpty ? [] : try connection.reviewRows(ofStory: id)
        var safeguards = old?.safeguards ?? deleted?.safeguards ?? lookalikes.inheritedSafeguards(of: imported.story)
        if let namesake { safeguards = Safeguards(inheritedFrom: [namesake.safeguards, safeguards ?? Safeguards()]) }
        let removedPlaces = safeguards?.removedPlaces ?? []
        var origin = old?.origin ?? StoryRecord.Origin()
        if imported.hasText || origin.source.isEmpty { origin.source = sources[imported.file] ?? "" }

        var queue: [(row: ReviewRow, address: Address?)] = []
        let admitted: AdmittedStory
        let isNew = safeguards == nil && waitingStories.objection(to: imported.story) == nil
        let isUnchanged = earlier.isEmpty && prepared.map { old?.isUneditedCopy(of: $0) } == true
        if let prepared, isNew || isUnchanged {
            admitted = prepared
        } else {
            let current = try old?.story ?? deleted?.story
            let baseline = try old.map { try self.baseline(of: $0, for: imported) } ?? deleted?.baseline
            let kept = try old.map { try statusToKeep(of: $0, now: imported) }
            // A followed site publishes a story only when it first has a place.
            let goesLive = isPublishing && kept != .withdrawn && (!isRoutine || current?.places.isEmpty ?? true)
            let isSameSource = old.map { recognizer.isVersion(imported.file, of: $0.origin.source) } ?? false
            let blanked = isSameSource ? blankedPlaces(of: imported, earlier: earlier, current, baseline) : []
            if let baseline {
                safeguards?.removedPlaces.formUnion(imported.corrections(ofPlaces: removedPlaces, in: baseline))
            }
            queue = try locate(
                &imported, earlier: old == nil ? [] : earlier, current, baseline, blanked: blanked,
                removed: safeguards?.removedPlaces ?? [], publishes: goesLive || kept == .published)
            // A row that gave only an address may have a position by now, by which it can be recognised.
            safeguards = safeguards ?? lookalikes.inheritedSafeguards(of: imported.story)
            // What is stored has been through JSON, which rounds times.
            imported.story = try Story(document: imported.story.json.line)

            var proposal = StoryGate.Proposal(
                story: imported.story, safeguards: safeguards ?? Safeguards(), isImported: true)
            var problem = imported.problem(after: proposal.safeguards, replacing: old)
            let wasHeldAsLookalike = old?.safeguards.sourceProblem?.hasPrefix(WaitingStories.reasonPrefix) == true
            if old == nil || wasHeldAsLookalike { problem = problem ?? waitingStories.objection(to: imported.story) }
            if let current, let baseline {
                let merge = Merge(
                    current: current, baseline: baseline, incoming: imported,
                    safeguards: proposal.safeguards,
                    undecided: foreign.union(imported.pending.map(\.place.id)).subtracting(blanked),
                    sensitiveCategories: gate.sensitiveCategories)
                if merge.hasKeptPin { imported.note(Self.keptPin) }
                proposal.story = merge.story
                proposal.safeguards.conflicts = merge.openConflicts(with: proposal.safeguards.conflicts)
                origin.baseline = merge.baseline.json.line
                let hasDisputedStart = proposal.safeguards.conflicts.contains(Conflict(field: "start", placeID: nil))
                if hasDisputedStart, merge.liftsSourceEmbargo(at: gate.now) {
                    problem = problem ?? "its source has an embargo that ends later than the editor's"
                }
            }
            proposal.safeguards.setSourceProblem(problem)
            proposal.status = goesLive ? .published : kept ?? .draft
            if imported.isWithdrawn { proposal.status = .withdrawn }
            if proposal.status == .published, proposal.story.places.isEmpty { proposal.status = .draft }
            admitted = try gate.admit(proposal, over: old, by: .automatic)
        }

        report.add(admitted, from: imported, over: old)
        if let edit {
            if old == nil { origin.batch = try edit.revision() }
            try edit.store(admitted, over: old, origin: origin)
            if deleted != nil { try edit.forgetDeletion(of: id) }
            for (place, file) in imported.joined {
                try connection.execute(
                    "INSERT INTO joins VALUES (?, ?, ?) ON CONFLICT (story_id, place_id) DO UPDATE SET source = excluded.source",
                    id, place, sources[file])
            }
        }
        if !queue.isEmpty || !earlier.isEmpty { try requeue(queue, earlier: earlier, sparing: foreign, imported, old) }
    }

    /// A spreadsheet answers only for the places that it gave a post.
    private func placesOfOtherSheets(_ imported: ImportedStory) throws -> Set<String> {
        guard !imported.joined.isEmpty else { return [] }
        let others = try connection.joins(of: imported.story.id).filter { join in
            imported.joined[join.place] == nil
                && !imported.joined.values.contains { recognizer.isVersion($0, of: join.source) }
        }
        return Set(others.map(\.place))
    }
}

extension StoryRecord {
    /// Whether it is just what the import would have made anew, so that there is nothing to merge.
    fileprivate func isUneditedCopy(of admitted: AdmittedStory) -> Bool {
        origin.baseline == nil && safeguards == admitted.safeguards && isSame(as: admitted.encoded)
    }
}

extension ImportedStory {
    /// What the gate is asked if the story is new, and all of its places are sound.
    func proposalAsNewStory(isPublishing: Bool) -> StoryGate.Proposal {
        let status: StoryRecord.Status = isPublishing && !story.places.isEmpty ? .published : .draft
        var proposal = StoryGate.Proposal(story: story, status: isWithdrawn ? .withdrawn : status, isImported: true)
        proposal.safeguards.setSourceProblem(problem(after: Safeguards(), replacing: nil))
        return proposal
    }

    /// Why no import may publish it.
    fileprivate func problem(after earlier: Safeguards, replacing old: StoryRecord?) -> String? {
        guard hasText else { return earlier.sourceProblem }
        guard caution == nil, let field = timeWithoutZone else { return caution }
        // An end that is already in force, to the second, is no reason to take a live story down.
        if field == .end, old?.status == .published, (try? old?.baseline.schedule) == story.schedule { return nil }
        return
            "its \(field.name) has no time zone. Set the site's time zone, or give the import one, and import it again"
    }

    /// The ids of new places that are removed ones under another id.
    fileprivate func corrections(ofPlaces removed: Set<String>, in baseline: Story) -> [String] {
        guard !removed.isEmpty else { return [] }
        let offered = story.placeIDs.union(pending.map(\.place.id))
        let gone = baseline.places.filter { !offered.contains($0.id) }
        let known = baseline.placeIDs
        let removedCenters = gone.filter { removed.contains($0.id) }.map(\.area.bounds.center)
        let atSameSpot = story.places.filter { place in
            !known.contains(place.id)
                && removedCenters.contains { $0.distance(to: place.area.bounds.center) <= Lookalikes.sameSpotMeters }
        }
        // An id that was made from an address changes with it. If as many such places came as went, they are the same ones.
        let goneDerived = gone.filter(\.hasDerivedID)
        let come = pending.map(\.place).filter { $0.hasDerivedID && !known.contains($0.id) }
        let pairs = goneDerived.count == come.count ? Array(zip(goneDerived, come)) : []
        return atSameSpot.map(\.id) + pairs.filter { removed.contains($0.0.id) }.map(\.1.id)
    }

    mutating func note(_ message: String) { notes.append(InputError(file: file, row: row, message)) }

    /// A place that had the story's id keeps doing so, unless a spreadsheet gave it that id.
    fileprivate mutating func rename(to id: String) {
        defer { story.id = id }
        guard isPost || hasDerivedID else { return }
        for index in story.places.indices where story.places[index].id == story.id { story.places[index].id = id }
        for index in pending.indices where pending[index].place.id == story.id { pending[index].place.id = id }
    }
}
