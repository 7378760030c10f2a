import Foundation
import HereaboutsFormats
import HereaboutsText
import HereaboutsWire

/// The columns that no field is read from, but that may say why a row should not be published.
struct CautionColumns: Sendable {
    private static let categoryWords: Set = [
        "category", "categories", "tag", "tags", "topic", "topics", "section", "sections", "keywords", "layer",
        "layers",
    ]
    /// In any column of statuses, one of these words says that the row is not for the public.
    private static let unpublishedWords: Set = ["draft", "unpublished", "embargo", "embargoed", "private", "hidden"]
    private static let withdrawnWords: Set = ["withdrawn", "retracted", "trash", "deleted"]
    /// A column that has one of these is about publishing, and not about a permit or some roadworks.
    private static let publishingStatuses: Set = ["publish", "published", "draft", "live"]
    private static let liveStatuses: Set = ["publish", "published", "live", "public", "active", "approved", "ready"]
    private static let statusNames: Set = [
        "status", "poststatus", "publishstatus", "publicationstatus", "storystatus", "visibility",
    ]
    /// A column whose name ends so counts only if its cells show that it is about publishing.
    private static let statusEndings = ["status", "state", "workflow"]
    /// Columns of yes and no, each with the answer that keeps a row from the public.
    private static let switches: [String: Bool] = [
        "draft": true, "isdraft": true, "embargoed": true, "unpublished": true, "withdrawn": true, "published": false,
        "ispublished": false, "publish": false, "hidden": true, "ishidden": true, "deleted": true, "isdeleted": true,
        "visible": false, "isvisible": false,
    ]
    private static let answers: [String: Bool] = [
        "true": true, "yes": true, "y": true, "1": true, "false": false, "no": false, "n": false, "0": false,
    ]
    /// These may be an embargo and an expiry, or only say when something happened.
    private static let spanNames: [(field: PlaceField, names: Set<String>)] = [
        (
            .start,
            [
                "startdate", "starttime", "startdatetime", "datestart", "begin", "begins", "begindate", "validfrom",
                "releasedate", "spanbegin",
            ]
        ),
        (.end, ["enddate", "endtime", "enddatetime", "dateend", "until", "validto", "validuntil", "spanend"]),
    ]

    /// A story takes its categories from one column. A spreadsheet may have tags and sections as well.
    let otherCategories: [Int]
    /// For the editor, about columns that look like a start or an end and are not used as one.
    private(set) var notes: [String] = []
    private let statusColumns: [(index: Int, isAboutPublishing: Bool)]
    private let switchColumns: [(index: Int, name: String, hidingAnswer: Bool)]

    init(of records: Records, _ mapping: Mapping) {
        // A post's custom field called "status" may be about anything.
        let names = records.columns.map { records.customColumns.contains($0) ? "" : $0.fieldName }
        let unused = names.indices.filter { mapping.field(of: $0) == nil && !names[$0].isEmpty }
        otherCategories = unused.filter {
            !Self.categoryWords.isDisjoint(with: ColumnNames.words(in: records.columns[$0]))
        }
        statusColumns = names.indices.compactMap { index in
            let isSure = Self.statusNames.contains(names[index])
            guard isSure || Self.statusEndings.contains(where: names[index].hasSuffix) else { return nil }
            let isAboutPublishing = records.rows.contains {
                Self.publishingStatuses.contains($0.cells[index]?.lowercased() ?? "")
            }
            return isSure || isAboutPublishing ? (index, isAboutPublishing) : nil
        }
        switchColumns = names.indices.compactMap { index in
            Self.switches[names[index]].map { (index, records.columns[index], $0) }
        }
        for (field, spanNames) in Self.spanNames where mapping[field] == nil {
            guard let column = unused.first(where: { spanNames.contains(names[$0]) }) else { continue }
            let purpose = field == .start ? "hide each story until then" : "expire each story then"
            notes.append(
                "its column \(records.columns[column].quoted) was not used. To \(purpose), choose it for \(field.name)")
        }
    }

    /// What a row's cells say against its publication, if anything.
    func objection(in cells: TableRow) -> String? {
        for column in switchColumns
        where cells[column.index].flatMap({ Self.answers[$0.lowercased()] }) == column.hidingAnswer {
            return "its column \(column.name.quoted) says \((cells[column.index] ?? "").quoted)"
        }
        for column in statusColumns {
            guard let status = cells[column.index] else { continue }
            let words = ColumnNames.words(in: status)
            let isRefusal = words.contains("not") && words.contains { $0.hasPrefix("publi") }
            let isUnknown = column.isAboutPublishing && !Self.liveStatuses.contains(status.fieldName)
            let isUnpublished = !Self.unpublishedWords.union(Self.withdrawnWords).isDisjoint(with: words)
            if isUnpublished || isRefusal || isUnknown { return "its status in the file is \(status.quoted)" }
        }
        return nil
    }

    func isWithdrawn(_ cells: TableRow) -> Bool {
        let statuses = statusColumns.compactMap { cells[$0.index] }
        return !Self.withdrawnWords.isDisjoint(with: statuses.flatMap(ColumnNames.words))
    }

    var all: [Int] { otherCategories + statusColumns.map(\.index) + switchColumns.map(\.index) }
}
