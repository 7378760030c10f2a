import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

// What a row says against its own publication: a sensitive category, an unpublished status, or a time with no zone.
extension ImportPlan {
    private static let mostCategories = 30
    /// No time zone is further behind UTC.
    private static let latestZoneSeconds = 12 * 3600.0

    /// A story's categories, with any that is sensitive or excluded, in whichever column of whichever of its rows it stood.
    func categories(of story: Story, in entries: [Entry]) -> [String] {
        let source = sources[entries[0].source]
        let matters = { (name: String) in sensitiveCategories.matches(name) || excludedCategories.matches(name) }
        let cells = entries.enumerated().flatMap { position, entry in
            let fields = sources[entry.source].fields(entry.row)
            // The first row's own categories are the story's already.
            let own = position == 0 ? [] : [fields[.categories]]
            return own + sources[entry.source].cautionColumns.otherCategories.map { fields.cells[$0] }
        }
        let others = cells.flatMap { $0?.split(whereSeparator: ";,|".contains) ?? [] }
            .map { HTML.shortened($0.trimmed, to: 100) }
        var categories = story.categories
        for name in others where matters(name) && !categories.contains(name) { categories.append(name) }

        // An editor can correct a spreadsheet, so its row is rejected for having too many. A post loses some instead.
        // So does a row that is sensitive or excluded, since rejecting it would leave its live story as it is.
        let mayShorten = source.records.arePosts || categories.contains(where: matters)
        guard categories.count > Self.mostCategories, mayShorten else { return categories }
        let byImportance = categories.filter(matters) + categories.filter { !matters($0) }
        let kept = Set(byImportance.prefix(Self.mostCategories))
        return categories.filter(kept.contains)
    }

    /// Nil unless the row is hidden, or says itself that it is not public.
    func statusCaution(of entry: Entry) -> String? {
        let source = sources[entry.source]
        let row = source.records.rows[entry.row]
        if source.records.hiddenLines.contains(row.line) { return "its row is hidden in the workbook" }
        if row.restriction == .unpublished { return "it is not published in WordPress" }
        if row.hasUnreadCategories { return "its site did not give its categories, and one may be sensitive" }
        return source.cautionColumns.objection(in: row.cells)
    }

    /// The start or end that cannot be placed in time, if there is one. One that has passed in every zone is harmless.
    func timeWithoutZone(in story: Story, _ fields: MappedRow, in source: Source) -> PlaceField? {
        guard timeZone == nil else { return nil }
        let times: [(field: PlaceField, asUTC: Date?)] = [(.start, story.schedule.start), (.end, story.schedule.end)]
        return times.first { field, asUTC in
            guard let asUTC else { return false }
            return asUTC + Self.latestZoneSeconds > now && source.reader.lacksZone(field, in: fields)
        }?.field
    }

    /// Reads an embargo that has no zone as late as it could be meant, so that it cannot lift early even if a person
    /// publishes the story.
    func delayEmbargoWithoutZone(of imported: inout ImportedStory) {
        guard imported.timeWithoutZone == .start else { return }
        imported.story.schedule.start? += Self.latestZoneSeconds
        // The end must stay after the start.
        if let start = imported.story.schedule.start, let end = imported.story.schedule.end, end <= start {
            imported.story.schedule.end = end + Self.latestZoneSeconds
        }
    }
}
