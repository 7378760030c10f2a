import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore

/// Takes in an import's stories one by one: merges each with what is stored, and queues the rows that need help.
final class StoryImport {
    var report = ImportReport()

    private let connection: Connection
    /// Nil for a dry run.
    private let edit: Edit?
    private let settings: SiteSettings
    private let areas: [NoAlertArea]
    private let isPublishing: Bool
    private let isRoutine: Bool
    private let recognizer: Recognizer
    private let neighborhood: Neighborhood
    private let sources: [String: String]
    private var seenPosts: Set<String> = []

    init(
        _ connection: Connection, edit: Edit?, plan: ImportPlan, settings: SiteSettings, areas: [NoAlertArea],
        isPublishing: Bool, isRoutine: Bool
    ) throws {
        (self.connection, self.edit, self.settings, self.areas, self.isPublishing, self.isRoutine) = (
            connection, edit, settings, areas, isPublishing, isRoutine
        )
        (recognizer, neighborhood) = (Recognizer(connection, plan: plan), try connection.neighborhood(settings))
        sources = Dictionary(plan.sources.map { ($0.records.file, $0.records.file.sourceName) }) { $1 }
        seenPosts = plan.sources.contains(where: \.records.isWholeSite) ? Set(plan.storyIDs) : []
    }

    /// Returns the story with the places that the import locates, unless it is left out.
    func take(_ given: ImportedStory, encoded: EncodedStory?) throws -> Story? {
        var (imported, encoded, old) = (given, encoded, try connection.story(given.story.id))
        if old == nil, let id = try recognizer.earlierID(of: imported) {
            imported.rename(to: id)
            (encoded, old) = (nil, try connection.story(id))
            seenPosts.insert(id)
        }
        if imported.isUnpublished {
            try old.map(withdraw)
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
        for id in ids where !seenPosts.contains(id) { try connection.story(id).map(withdraw) }
    }

    private func withdraw(_ record: StoryRecord) throws {
        guard record.status != .withdrawn else { return }
        try edit?.save(record.story, as: .withdrawn)
        report.withdrawn += 1
    }

    private func wasDeleted(_ id: String) throws -> Bool {
        try isRoutine && connection.number("SELECT 1 FROM history WHERE story_id = ? LIMIT 1", [id]) > 0
    }

    private func write(_ imported: inout ImportedStory, over old: StoryRecord?, encoded: EncodedStory?) throws {
        let sensitive = settings.sensitiveCategory(
            of: imported.hasText ? imported.story : try old?.story ?? imported.story)
        let publishes = isPublishing && sensitive == nil && old?.status != .withdrawn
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
                publishes: publishes || old?.status == .published)
            // What is stored has been through JSON, which rounds times.
            imported.story = try Story(document: imported.story.json.line)
            var story = imported.story
            if let current, let baseline {
                let merge = Merge(
                    current: current, baseline: baseline, incoming: imported,
                    undecided: Set(imported.pending.map(\.place.id)))
                (story, origin.baseline) = (merge.story, merge.baseline.json.line)
            }
            let goesLive = publishes && (!isRoutine || current?.places.isEmpty ?? true)
            var status = goesLive ? .published : old?.status ?? .draft
            if status == .published, story.places.isEmpty { status = .draft }
            new = try EncodedStory(story, as: status, avoiding: areas)
        }
        guard let new else { return }
        if isPublishing, let sensitive, new.status == .draft {
            report.problems.append(
                RowProblem(
                    .note,
                    InputError(
                        file: imported.file, row: imported.row,
                        "it stays a draft, since a story in \(sensitive.quoted) must be published by itself")))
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
        if !queue.isEmpty || !earlier.isEmpty { try requeue(queue, earlier: earlier, imported, old) }
    }

    /// Moves to the story each pending place that a person or the geocoder has settled, and returns the others.
    private func locate(
        _ imported: inout ImportedStory, earlier: [ReviewRow], _ current: Story?, _ baseline: Story?, publishes: Bool
    ) throws
        -> [(row: ReviewRow, address: Address?)]
    {
        let known = Dictionary(earlier.map { ($0.placeID, $0) }) { $1 }
        for (index, place) in imported.story.places.enumerated() {
            if let fix = known[place.id]?.fix, let area = try known[place.id]?.place(at: fix).area {
                imported.story.places[index].area = area
            }
        }
        var (queue, undecided) = ([(row: ReviewRow, address: Address?)](), [ImportedStory.Pending]())
        for pending in imported.pending {
            var row = ReviewRow(pending, of: imported.story.id, publishes: publishes)
            let geocode = try pending.address.flatMap { _ in try connection.geocode(row.subject) }
            var point = known[row.placeID]?.fix ?? geocode?.fix
            switch row.doubt == .waiting ? geocode?.lookup?.verdict(in: neighborhood) : nil {
            case .found(let found): point = point ?? found
            case .doubtful(let doubt): row.doubt = doubt
            case nil: break
            }
            if let point, known[row.placeID]?.state != .dismissed {
                imported.story.places.append(try row.place(at: point))
                continue
            }
            undecided.append(pending)
            if let current, let baseline {
                let isCovered =
                    row.doubt == .blank
                    && (row.placeID == current.id
                        ? !current.places.isEmpty : current.places.contains { $0.id == row.placeID })
                if isCovered || Merge.isMoved(row.placeID, in: current, from: baseline) { continue }
            }
            queue.append((row, pending.address))
            guard known[row.placeID].map({ $0.state == .dismissed && $0.saysSame(as: row) }) != true else {
                report.dismissedRows += 1
                continue
            }
            // A row with several points is still one row.
            if !row.placeID.contains("#") {
                if row.doubt == .waiting { report.waitingRows += 1 } else { report.reviewRows += 1 }
            }
            report.problems.append(
                RowProblem(.review, InputError(file: row.file, row: row.line, Self.explanation(of: row))))
        }
        imported.pending = undecided
        return queue
    }

    private func requeue(
        _ queue: [(row: ReviewRow, address: Address?)], earlier: [ReviewRow], _ imported: ImportedStory,
        _ old: StoryRecord?
    ) throws {
        guard let edit else { return }
        let (id, known, wanted) = (
            imported.story.id, Dictionary(earlier.map { ($0.placeID, $0) }) { $1 }, Set(queue.map(\.row.placeID))
        )
        for row in earlier where row.state == .open && !wanted.contains(row.placeID) || old == nil {
            let isOwn = row.placeID == id
            if old == nil || (isOwn ? imported.speaksForOwnPlace || row.doubt == .blank : imported.speaksForOtherPlaces)
            {
                try connection.remove(row)
            }
        }
        // A post that a spreadsheet has given rows to is not blank, however often its feed says so.
        let hasOthers =
            old != nil && !imported.speaksForOtherPlaces && earlier.contains { $0.placeID != id && $0.state == .open }
        for (row, address) in queue where !(hasOthers && row.doubt == .blank) {
            if old != nil, let same = known[row.placeID], same.saysSame(as: row),
                same.state != .open || same.publishes || !row.publishes
            {
                continue
            }
            if let old { try edit.remember(id, as: old) }
            try edit.queue(row)
            if let address, row.doubt == .waiting { try connection.queue(address, isRoutine: isRoutine, at: edit.now) }
        }
    }

    private static func explanation(of row: ReviewRow) -> String {
        guard let given = row.given, row.doubt != .zero else {
            return row.doubt.explanation + (row.address.isEmpty ? "" : ": \(row.address.quoted)")
        }
        let write = { (point: Coordinate) in "\(point.latitude.json.line), \(point.longitude.json.line)" }
        return "\(row.doubt.explanation): \(write(given))"
            + (row.doubt == .swapped ? ". Did you mean \(write(given.swapped))?" : "")
    }
}

extension ImportedStory {
    /// A place that had the story's id keeps doing so.
    fileprivate mutating func rename(to id: String) {
        for index in story.places.indices where story.places[index].id == story.id { story.places[index].id = id }
        for index in pending.indices where pending[index].place.id == story.id { pending[index].place.id = id }
        story.id = id
    }
}
