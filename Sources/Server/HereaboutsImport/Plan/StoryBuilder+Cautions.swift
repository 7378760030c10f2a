import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

// Finds what a story's rows say against publishing it: a sensitive category, an unpublished status, or a time with no
// zone. Such a reason is called a caution.
//
// A category is sensitive if the site requires a person's approval for its stories, and excluded if this import was
// told to leave its stories out. A post is an article from a feed or a publishing system.
//
// `group` has the story's rows, which may come from several files, and a row's `source` is its file. `imported` is the
// story as built so far, and `plan` is the whole import.
extension StoryBuilder {
    /// The most categories that a story may have.
    private static let mostCategories = 30
    /// No time zone is further behind UTC than this.
    private static let greatestZoneDelaySeconds: TimeInterval = 12 * 3600

    // MARK: Categories

    /// A story's own categories, and then any sensitive or excluded one that is in another of its columns or rows.
    func allCategories(startingWith ownCategories: [String]) -> [String] {
        var categories = ownCategories
        for name in categoriesInOtherCells() where isSensitiveOrExcluded(name) && !categories.contains(name) {
            categories.append(name)
        }
        guard categories.count > Self.mostCategories else { return categories }

        // There are too many categories. A spreadsheet's row normally keeps them all, so that a later check rejects it
        // and an editor can correct it. The list is cut instead in two cases:
        // - The story is a post, which the editor cannot correct.
        // - It has a sensitive or excluded category. A rejected row changes nothing, so a story that an earlier import
        //   had published from that row would stay public.
        let important = categories.filter(isSensitiveOrExcluded)
        guard imported.isPost || !important.isEmpty else { return categories }
        let importantFirst = important + categories.filter { !isSensitiveOrExcluded($0) }
        let kept = Set(importantFirst.prefix(Self.mostCategories))
        return categories.filter(kept.contains)
    }

    private func isSensitiveOrExcluded(_ category: String) -> Bool {
        plan.sensitiveCategories.matches(category) || plan.excludedCategories.matches(category)
    }

    /// The categories in all of the story's rows, except those that its first row has in the column of categories.
    private func categoriesInOtherCells() -> [String] {
        var cells: [String] = []
        for (position, row) in group.rows.enumerated() {
            let source = source(of: row)
            let fields = source.fields(at: row.index)
            let isFirstRow = position == 0
            if !isFirstRow, let cell = fields[.categories] { cells.append(cell) }
            // These are the indices of further columns with names such as "Tags" or "Section".
            cells += source.cautionColumns.otherCategoryColumns.compactMap { fields.cells[$0] }
        }
        let names = cells.flatMap { $0.split(whereSeparator: ";,|".contains) }
        return names.map { $0.trimmed.oneLine(limit: TextLimit.category) }
    }

    // MARK: Statuses

    /// Why a row should not be published, for the editor. Nil unless it is hidden, or says that it is not public.
    func statusCaution(of row: RowGroup.Row) -> String? {
        let source = source(of: row)
        let record = source.records.rows[row.index]
        if source.records.hiddenLines.contains(record.line) { return "its row is hidden in the workbook" }
        // An unpublished post never gets this far, so this is a row of a spreadsheet that has WordPress's statuses.
        if record.restriction == .unpublished { return "it is not published in WordPress" }
        if record.hasUnreadCategories { return "its site did not give its categories, and one may be sensitive" }
        // Last come the file's own columns of statuses, such as "draft", and of flags, such as "Hidden".
        return source.cautionColumns.caution(in: record.cells)
    }

    // MARK: Times with no zone

    /// The start, or else the end, if its zone is unknown. A time that has passed in every zone does not count.
    ///
    /// The start and the end are the times between which the story may be shown. A start in the future is an embargo.
    ///
    /// - Parameter schedule: The row's schedule, in which a time with no zone was read as UTC.
    func timeWithoutZone(in schedule: Schedule, fields: MappedRow, reader: StoryReader) -> PlaceField? {
        guard plan.timeZone == nil else { return nil }
        if mayBeInFuture(schedule.start), reader.lacksZone(.start, in: fields) { return .start }
        if mayBeInFuture(schedule.end), reader.lacksZone(.end, in: fields) { return .end }
        return nil
    }

    /// Moves a start that has no zone to the latest time that it could mean, so that an embargo cannot lift early even
    /// if a person publishes the story.
    mutating func delayEmbargoWithoutZone() {
        guard imported.timeWithoutZone == .start, let start = imported.story.schedule.start else { return }
        let latestStart = start + Self.greatestZoneDelaySeconds
        imported.story.schedule.start = latestStart
        // The end must stay after the start.
        if let end = imported.story.schedule.end, end <= latestStart {
            imported.story.schedule.end = end + Self.greatestZoneDelaySeconds
        }
    }

    private func mayBeInFuture(_ timeAsUTC: Date?) -> Bool {
        guard let timeAsUTC else { return false }
        return timeAsUTC + Self.greatestZoneDelaySeconds > plan.now
    }
}
