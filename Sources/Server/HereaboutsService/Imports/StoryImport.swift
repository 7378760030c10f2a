import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore

/// Takes in an import's stories one by one: merges each with what is stored, and queues the rows that need help.
final class StoryImport {
    static let keptPin = "its position differs from where an editor put the pin, which stays"

    var report = ImportReport()

    let connection: Connection
    /// Nil for a dry run.
    let edit: Edit?
    private let settings: SiteSettings
    private let areas: [NoAlertArea]
    private let isPublishing: Bool
    let isRoutine: Bool
    private let recognizer: Recognizer
    let neighborhood: Neighborhood
    private let sources: [String: String]
    private var seenPosts: Set<String> = []

    init(
        _ connection: Connection, edit: Edit?, plan: ImportPlan, settings: SiteSettings, areas: [NoAlertArea],
        isPublishing: Bool, isRoutine: Bool
    ) throws {
        (self.connection, self.edit, self.settings, self.areas, self.isPublishing, self.isRoutine) = (
            connection, edit, settings, areas, isPublishing, isRoutine
        )
        (recognizer, neighborhood) = (try Recognizer(connection, plan: plan), try connection.neighborhood(settings))
        sources = Dictionary(plan.sources.map { ($0.records.file, $0.records.file.sourceName) }) { $1 }
        seenPosts = plan.sources.contains(where: \.records.isWholeSite) ? Set(plan.storyIDs) : []
    }

    /// Returns the story with the places that the import locates, unless it is left out.
    func take(_ given: ImportedStory, encoded: EncodedStory?) throws -> Story? {
        let (id, old, rival) = try recognizer.identify(given)
        var (imported, encoded) = (given, encoded)
        if id != imported.story.id {
            imported.rename(to: id)
            encoded = nil
            seenPosts.insert(id)
        }
        if let rival {
            let source = rival.origin.source.isEmpty ? "" : " from \(rival.origin.source)"
            imported.note(
                "another story\(source) has the id \(rival.id.quoted), so this one is kept apart as \(id.quoted)")
        }
        if imported.isUnpublished {
            try old.map { try withdraw($0) }
            return nil
        }
        if let category = imported.excludedCategory {
            // Only if it has just moved there, so that an editor can publish it again.
            if let old, try !old.story.categories.contains(category) { try withdraw(old, adding: category) }
            return nil
        }
        guard try old != nil || imported.rowCount > 0 && !wasDeleted(imported.story.id) else {
            report.dismissedRows += imported.rowCount
            return nil
        }
        let before = (report.waitingRows, report.reviewRows, report.dismissedRows, report.problems.count)
        do {
            try write(&imported, over: old, encoded: encoded)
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

    /// For a source that lists every post that is published.
    func withdrawWhatIsGone(from source: String) throws {
        let ids = try connection.rows(
            "SELECT id FROM stories WHERE source = ? AND status <> 'withdrawn'", [source.sourceName]
        ) { $0.text(0) }
        for id in ids where !seenPosts.contains(id) { try connection.story(id).map { try withdraw($0) } }
    }

    private func withdraw(_ record: StoryRecord, adding category: String? = nil) throws {
        guard record.status != .withdrawn else { return }
        var story = try record.story
        if let category { story.categories = story.categories.prefix(29) + [category] }
        try edit?.save(story, as: .withdrawn)
        report.withdrawn += 1
    }

    /// A post that an import withdrew comes back as it was. What an editor withdrew stays withdrawn.
    private func status(of old: StoryRecord, now imported: ImportedStory) throws -> StoryRecord.Status {
        guard old.status == .withdrawn, imported.hasText else { return old.status }
        let last = try connection.rows(
            "SELECT status, kind FROM history JOIN changes USING (revision) WHERE story_id = ? AND status <> 'withdrawn' ORDER BY revision DESC LIMIT 1",
            [old.id]
        ) { $0.text(1) == Change.Kind.import.rawValue ? StoryRecord.Status(rawValue: $0.text(0)) : nil }
        return last.first.flatMap { $0 } ?? .withdrawn
    }

    private func wasDeleted(_ id: String) throws -> Bool {
        try isRoutine && connection.number("SELECT 1 FROM history WHERE story_id = ? LIMIT 1", [id]) > 0
    }

    private func write(_ imported: inout ImportedStory, over old: StoryRecord?, encoded: EncodedStory?) throws {
        let caution = try imported.caution(under: settings, story: imported.hasText ? nil : old?.story)
        var was = try old.map { try status(of: $0, now: imported) }
        if was == .published, old?.status == .withdrawn, caution != nil { was = .draft }
        let publishes = isPublishing && caution == nil && was != .withdrawn
        let foreign = try old == nil ? [] : placesOfOtherSheets(imported)
        var origin = old?.origin ?? StoryRecord.Origin()
        if imported.hasText || origin.source.isEmpty { origin.source = sources[imported.file] ?? "" }
        let earlier =
            old == nil && imported.pending.isEmpty ? [] : try connection.reviewRows(ofStory: imported.story.id)
        var (new, queue) = (encoded, [(row: ReviewRow, address: Address?)]())
        if new == nil
            || old != nil
                && (old?.document != new?.document || old?.origin.baseline != nil || !earlier.isEmpty
                    || old?.status != new?.status)
        {
            let (current, baseline) = (try old?.story, try old?.baseline)
            queue = try locate(
                &imported, earlier: old == nil ? [] : earlier, current, baseline,
                publishes: publishes || was == .published)
            // What is stored has been through JSON, which rounds times.
            imported.story = try Story(document: imported.story.json.line)
            var story = imported.story
            if let current, let baseline {
                let merge = Merge(
                    current: current, baseline: baseline, incoming: imported,
                    undecided: foreign.union(imported.pending.map(\.place.id)))
                if merge.hasKeptPin { imported.note(Self.keptPin) }
                (story, origin.baseline) = (merge.story, merge.baseline.json.line)
            }
            let goesLive = publishes && (!isRoutine || current?.places.isEmpty ?? true)
            var status = goesLive ? .published : was ?? .draft
            if status == .published, story.places.isEmpty { status = .draft }
            new = try EncodedStory(story, as: status, avoiding: areas)
        }
        guard let new else { return }
        if isPublishing, let caution, new.status == .draft, imported.rowCount > 0 {
            imported.note("it stays a draft, since \(caution)")
        }
        if old == nil {
            (report.created, report.drafts, origin.batch) = (
                report.created + 1, report.drafts + (new.status == .draft ? 1 : 0), try edit?.revision() ?? 0
            )
        } else if old?.status == new.status, old?.document == new.document {
            report.unchanged += 1
        } else {
            report.changed += 1
        }
        try edit?.write(new, over: old, origin: origin)
        for (place, file) in imported.joined where edit != nil {
            try connection.execute(
                "INSERT INTO joins VALUES (?, ?, ?) ON CONFLICT (story_id, place_id) DO UPDATE SET source = excluded.source",
                imported.story.id, place, sources[file])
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

extension ImportedStory {
    /// Why no import may publish it.
    ///
    /// - Parameter stored: For places that are joined to a story which is there already.
    func caution(under settings: SiteSettings, story stored: Story? = nil) -> String? {
        caution
            ?? settings.sensitiveCategory(of: stored ?? story).map {
                "a story in \($0.quoted) must be published by itself"
            }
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
