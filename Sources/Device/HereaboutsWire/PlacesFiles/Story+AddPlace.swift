import HereaboutsModel
import HereaboutsText

extension Story {
    /// The cells that make up a schedule, which only a story's first row needs to fill in.
    private static let scheduleFields: [PlaceField] = [.start, .end, .hours]

    /// Adds the place of a later row of a file to this story, which was read from an earlier row.
    ///
    /// The place keeps the later row's title, blurb and image wherever they differ from the story's.
    ///
    /// - Parameters:
    ///   - row: The later row, read as a story of one place. Only its place, image and schedule are used.
    ///   - fields: The cells of the later row.
    ///   - firstRow: The number of this story's first row, for the error's message.
    /// - Throws: If the later row gives a schedule that is not the story's.
    package mutating func addPlace(of row: Story, _ fields: some PlaceFields, firstRow: Int) throws(FieldError) {
        let rowGivesSchedule = Self.scheduleFields.contains { fields[$0] != nil }
        if rowGivesSchedule, row.schedule != schedule {
            throw FieldError("its start, end or hours differ from those of its story, on row \(firstRow)")
        }
        for var place in row.places {
            // A place's own title, blurb or image overrides the story's, and nil leaves the story's in force. The cells
            // are used here because `row` has defaults in place of blank ones, such as its id for a title.
            if fields[.title] != title { place.title = fields[.title] }
            if fields[.blurb] != blurb { place.blurb = fields[.blurb] }
            if row.image != image { place.image = row.image }
            places.append(place)
        }
    }
}
