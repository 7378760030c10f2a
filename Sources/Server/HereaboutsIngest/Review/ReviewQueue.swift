import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// What waits for an editor's decision, in the form in which the Review page shows it.
///
/// An item is a story with conflicts, or all the imported rows that share an address and are not on the map yet.
///
/// - A *conflict* is a field that both an editor and the story's source have changed, so that a person must choose.
/// - A row's *doubt* is the reason why it is not on the map yet, such as an address that was not found.
/// - A row's *subject* is its address in normalised form, so that rows with the same address can be settled together. A
///   row with no address to share has a subject of its own.
/// - A row is *open* while it waits for a decision.
package struct ReviewQueue {
    /// A kind of item, by which the page can be filtered.
    package enum Kind: Equatable {
        case conflict
        case doubt(Doubt)
        /// The posts that came with no location, and whose search has this outcome.
        case finding(Finding)

        fileprivate static let conflictName = "conflict"

        package init?(name: String) {
            if name == Self.conflictName {
                self = .conflict
            } else if let doubt = Doubt(rawValue: name) {
                self = .doubt(doubt)
            } else if let finding = Finding(rawValue: name) {
                self = .finding(finding)
            } else {
                return nil
            }
        }

        /// The filter for the rows of this kind. Nil for conflicts, which have no rows.
        package func rowFilter(search: String) -> ReviewFilter? {
            switch self {
            case .conflict: nil
            case .doubt(let doubt): ReviewFilter(doubt: doubt, search: search)
            case .finding(let finding): ReviewFilter(finding: finding, search: search)
            }
        }
    }

    private static let mostRowsShownInItem = 5

    let connection: Connection

    /// How many stories have conflicts, and then how many rows have each doubt, the worst first. The count of conflicts
    /// has the same form as the others, with "conflict" as its `doubt`.
    package func counts() throws -> [JSONValue] {
        var counts = try connection.reviewRows.openCountsByDoubt()
        let conflictCount = try connection.reviewRows.conflictedStoryCount()
        if conflictCount > 0 { counts.insert((Kind.conflictName, conflictCount), at: 0) }
        return counts.map { ["doubt": $0.doubt, "count": $0.count] }
    }

    /// How many of the posts that came with no location have each finding.
    package func findingCounts() throws -> [JSONValue] {
        try connection.reviewRows.openPostCountsByFinding().map { ["finding": $0.finding.rawValue, "count": $0.count] }
    }

    /// A page of the `items`, with how many rows (`row_count`) the filter finds in all, and whether it `has_more` items.
    ///
    /// Conflicts come first, then the worst doubts, and then the addresses that would settle the most rows.
    ///
    /// - Parameter kind: Nil gives items of every kind.
    package func page(of kind: Kind?, search: String, offset: Int, limit: Int) throws -> JSONValue {
        let store = connection.reviewRows
        let listsConflicts = kind == nil || kind == .conflict
        let conflictCount = listsConflicts ? try store.conflictedStoryCount(search: search) : 0
        let conflicts = listsConflicts ? try conflictItems(search: search, offset: offset, limit: limit) : []
        let hasMoreConflicts = conflictCount > offset + limit

        let filter = kind == nil ? ReviewFilter(search: search) : kind?.rowFilter(search: search)
        guard let filter else { return ["items": conflicts, "row_count": 0, "has_more": hasMoreConflicts] }
        let room = limit - conflicts.count
        // One subject more than fits shows whether there is another page.
        let subjects = try store.openSubjects(matching: filter, offset: max(offset - conflictCount, 0), limit: room + 1)
        return [
            "items": try conflicts + rowItems(about: Array(subjects.prefix(room))),
            "row_count": try store.openCount(matching: filter),
            "has_more": hasMoreConflicts || subjects.count > room,
        ]
    }

    private func conflictItems(search: String, offset: Int, limit: Int) throws -> [JSONValue] {
        try connection.reviewRows.conflictedStories(search: search, offset: offset, limit: limit).map { record in
            let story = try record.story
            // The baseline is the story as its source last gave it. So "ours" is the editor's value, and "theirs" the
            // source's.
            let baseline = try record.baseline
            let fields = record.safeguards.conflicts.map { conflict in
                conflict.json + ["ours": conflict.value(in: story), "theirs": conflict.value(in: baseline)]
            }
            // The item has the same members as one about an address, with empty values for those that do not apply. The
            // page sends `baseline_tag`, a hash of the baseline, back with the editor's choice, to show which text of
            // the source they read.
            let row: JSONValue = ["story": story.jsonWithoutPlaces, "file": record.origin.source]
            return [
                "subject": "\(Kind.conflictName) \(record.id)", "doubt": Kind.conflictName,
                "explanation": "its source has changed what an editor changed. The editor's version is the one in use",
                "address": "", "count": 1, "publishes": false, "candidates": JSONValue.array([]), "rows": [row],
                "conflicts": fields, "version": record.version, "baseline_tag": record.baselineTag,
            ]
        }
    }

    private func rowItems(about subjects: [String]) throws -> [JSONValue] {
        guard !subjects.isEmpty else { return [] }
        let expectedRegion = try ExpectedRegion(of: connection.site.settings(), in: connection)
        return try subjects.map { try item(about: $0, in: expectedRegion) }
    }

    /// The item for all the open rows with a subject. It counts them all, but shows only the first few, and takes its
    /// doubt, address and position from the very first. It is empty if no such row is open.
    private func item(about subject: String, in expectedRegion: ExpectedRegion) throws -> JSONValue {
        let rows = try connection.reviewRows.open(about: subject, limit: Self.mostRowsShownInItem)
        guard let first = rows.first else { return [:] }
        let geocoded = try connection.geocodes.answer(about: subject)?.candidates ?? []
        let shownRows = try rows.map { row -> JSONValue in
            let story = try connection.stories.record(id: row.storyID)?.story
            return ["story": story?.jsonWithoutPlaces, "place": row.placeID, "file": row.file, "row": row.rowNumber]
        }
        // A row with the doubt `noPin` gave a link to a map with no pin on it, and has that link as its address. In the
        // item, `publishes` says whether placing the address would publish the story of a row that is shown, and
        // `given` is the file's position as text, such as "39.95, -75.16".
        let isMapLink = first.doubt == .noPin
        let item: JSONValue = [
            "subject": subject, "doubt": first.doubt.rawValue, "explanation": first.doubt.explanation,
            "address": isMapLink ? "" : first.address,
            "link": isMapLink ? URL(webAddress: first.address)?.absoluteString : nil,
            "publishes": rows.contains(where: \.publishesWhenPlaced),
            "count": try connection.reviewRows.openCount(about: subject),
            "given": first.givenPosition?.latitudeLongitudeText,
            "candidates": Self.candidates(forPositionIn: first, expectedRegion) + geocoded, "rows": shownRows,
        ]
        return first.isPost ? item + (try postMembers(of: first)) : item
    }

    /// What the item of a post with no location has besides. Its candidates are its suggestions, and `caution` says why
    /// the best of them is not accepted in bulk.
    private func postMembers(of row: ReviewRow) throws -> JSONValue {
        guard let post = try connection.posts.post(id: row.storyID) else { return ["finding": Finding.unread.rawValue] }
        let objection = try post.suggestions.first.flatMap { best in
            let record = try connection.stories.existingRecord(id: row.storyID)
            let sensitiveCategories = CategoryMatcher(try connection.site.settings().sensitiveCategories)
            return try BulkObjection(to: best, for: post, record, sensitiveCategories: sensitiveCategories)
        }
        return ["finding": post.finding.rawValue, "candidates": post.suggestions, "caution": objection?.rawValue]
    }

    /// What a row's doubtful position may have been meant to be, for the editor to choose from. A position of 0, 0
    /// means that none was given, so there is nothing to offer.
    ///
    /// - Parameter expectedRegion: The area in which the site's places are expected to be.
    private static func candidates(forPositionIn row: ReviewRow, _ expectedRegion: ExpectedRegion) -> [AddressCandidate]
    {
        guard let given = row.givenPosition, row.doubt != .zero else { return [] }
        var candidates: [AddressCandidate] = []
        if row.doubt == .swapped { candidates.append(AddressCandidate(point: given.swapped, label: "Swapped")) }
        if row.doubt == .far, let restored = expectedRegion.withSignRestored(given) {
            candidates.append(AddressCandidate(point: restored, label: "With its minus sign"))
        }
        candidates.append(
            AddressCandidate(point: given, label: row.doubt == .noPin ? "The middle of its view" : "As given"))
        return candidates.filter(\.point.isValid)
    }
}

extension Connection {
    package var reviewQueue: ReviewQueue { ReviewQueue(connection: self) }
}
