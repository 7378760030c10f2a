import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsText

/// The extra columns of the spreadsheet that the newsroom's web app exports. ``StoryBuilder`` reads them, so that an
/// exported story comes back with nothing lost.
package struct ExportColumns: Sendable {
    /// The columns, in the order in which they are written.
    private enum Column: String, CaseIterable {
        /// How a deal is delivered to phones. It is blank for a story that is not a deal.
        case route
        /// The city whose phones are told of a deal.
        case dealCity = "deal_city"
        /// The three `place_` columns are what one place shows instead of its story's title, blurb and image.
        case placeTitle = "place_title"
        case placeBlurb = "place_blurb"
        case placeImage = "place_image"
        /// The story's version number at the time of the export.
        case version
    }

    /// The names that the export writes, beside those of the columns that any file of places may have.
    package static let names = Column.allCases.map(\.rawValue)

    /// Where each column is in the file.
    private let indices: [Column: Int]

    /// Nil unless the file has all of the columns, together and in order.
    init?(of records: Records) {
        guard let range = records.columns.firstRange(of: Self.names) else { return nil }
        indices = Dictionary(uniqueKeysWithValues: zip(Column.allCases, range))
    }

    /// The version that the story had when it was exported, or nil if the cell holds no whole number. The server uses
    /// it to tell what was changed in the spreadsheet from what has been edited on the server since.
    func version(in row: MappedRow) -> Int? {
        text(of: .version, in: row).flatMap { Int($0) }
    }

    /// Sets a story's city and categories from its row, and makes it a deal if the row has a route.
    func complete(_ story: inout Story, from row: MappedRow) throws(FieldError) {
        if let name = text(of: .route, in: row) {
            guard let method = DeliveryMethod(rawValue: name) else {
                throw FieldError("route \(name.quoted) is no deal's route")
            }
            story.kind = .deal(method)
        }
        story.city = text(of: .dealCity, in: row)
        // The export separates categories with semicolons alone, so a comma is part of a category.
        story.categories = row[.categories]?.split(separator: ";").map(\.trimmed) ?? []
    }

    /// Sets any title, blurb and image that a place shows instead of its story's.
    func complete(_ place: inout Place, from row: MappedRow) {
        place.title = text(of: .placeTitle, in: row) ?? place.title
        place.blurb = text(of: .placeBlurb, in: row) ?? place.blurb
        place.image = text(of: .placeImage, in: row).flatMap(URL.init(webAddress:)) ?? place.image
    }

    /// The text of a cell, or nil if it is blank. The export puts an apostrophe before text that a spreadsheet would
    /// take for a formula, and this removes it.
    private func text(of column: Column, in row: MappedRow) -> String? {
        row.cells[indices[column]].map(MappedRow.removingFormulaEscape)
    }
}
