import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// What an import says about one story.
package struct ImportedStory: Sendable {
    /// A place that cannot go on the map as it stands.
    package struct Pending: Sendable {
        /// All but its centre is to be kept.
        package var place: Place
        package var doubt: Doubt
        /// Where the row said that it was.
        package var given: Coordinate?
        package var address: Address?
        package var file: String
        package var row: Int
        /// For a link to a map that marks no spot.
        package var mapLink: String?
    }

    package static let untitled = "Untitled place"

    /// With the places that are sound.
    package var story: Story
    package var pending: [Pending] = []
    package var notes: [InputError] = []
    /// Why no import may publish it.
    package var caution: String?
    /// Its start or its end, if that is still to come and nothing says which time zone it is in.
    package var timeWithoutZone: PlaceField?
    /// The spreadsheet that gave each of a post's places.
    package var joined: [String: String] = [:]
    /// It is left out for this category.
    package var excludedCategory: String?
    package var file: String
    package var row: Int
    /// False if only places were joined to a story that is there already.
    package var hasText = true
    /// Whether the import speaks for the place that has the story's own id, and so may remove it. A post does.
    package var speaksForOwnPlace = true
    /// Whether it speaks for the other places. A post does not, since a spreadsheet may have given it those.
    package var speaksForOtherPlaces = true
    /// Its id was made from its content, and so changes with a correction.
    package var hasDerivedID = false
    package var isPost = false
    /// Whether its row's status is withdrawn, or the like.
    package var isWithdrawn = false
    /// For a row of the editor's own spreadsheet, the version of the story that was exported.
    package var exportedVersion: Int?
    package var isUnpublished = false
    package var isLocationPrivate = false
    /// Whether its file has locations at all, so that a blank one has been left out on purpose.
    package var isFromLocatedSource = false
    /// The rows that it came from which were not rejected.
    package var rowCount = 0
    /// The columns of the file that gave its text.
    var mapping: Mapping?

    /// Whether its file has no column for a field, and so says nothing of it.
    package func lacksColumn(_ field: PlaceField) -> Bool { mapping.map { $0[field] == nil } ?? false }
}
