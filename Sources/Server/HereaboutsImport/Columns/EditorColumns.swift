import HereaboutsFormats
import HereaboutsModel
import HereaboutsText

/// The further columns of the spreadsheet that the editor exports, with which a story comes back as it left.
package struct EditorColumns: Sendable {
    /// In the order in which they are written, after those that any places file may have.
    package static let names = ["route", "deal_city", "place_title", "place_blurb", "place_image", "version"]

    /// Where they start.
    private let first: Int

    /// Nil for any other file.
    init?(of records: Records) {
        guard let range = records.columns.firstRange(of: Self.names) else { return nil }
        first = range.lowerBound
    }

    /// The version of the story that was exported.
    func version(in row: MappedRow) -> Int? { text("version", in: row).flatMap { Int($0) } }

    func complete(_ story: inout Story, from row: MappedRow) throws(FieldError) {
        if let name = text("route", in: row) {
            guard let route = DealRoute(rawValue: name) else {
                throw FieldError("route \(name.quoted) is no deal's route")
            }
            story.kind = .deal(route)
        }
        story.city = text("deal_city", in: row)
        // Only semicolons part them here, so a category may have a comma.
        story.categories = row[.categories]?.split(separator: ";").map(\.trimmed) ?? []
    }

    func complete(_ place: inout Place, from row: MappedRow) {
        place.title = text("place_title", in: row) ?? place.title
        place.blurb = text("place_blurb", in: row) ?? place.blurb
        place.image = text("place_image", in: row).flatMap { .init(webAddress: $0) } ?? place.image
    }

    private func text(_ name: String, in row: MappedRow) -> String? {
        row.cells[Self.names.firstIndex(of: name).map { first + $0 }].map(row.unguarded)
    }
}
