import HereaboutsModel
import HereaboutsText

extension Story {
    /// The cells that make up a schedule, which only a story's first row needs to fill in.
    private static let scheduleFields: [PlaceField] = [.start, .end, .hours]

    /// Adds the place of a later row of a file to this story, which was read from an earlier row.
    ///
    /// The place keeps the later row's title, blurb and image wherever they differ from the story's, unless it has
    /// its own already, as a stop of a tour may.
    ///
    /// - Parameters:
    ///   - rowStory: The later row, read as a story of one place. Only its place, image and schedule are used.
    ///   - fields: The cells of the later row.
    ///   - firstRow: The number of this story's first row, for the error's message.
    /// - Throws: If the later row gives a schedule that is not the story's.
    package mutating func addPlace(of rowStory: Story, _ fields: some PlaceFields, firstRow: Int) throws(FieldError) {
        let rowGivesSchedule = Self.scheduleFields.contains { fields[$0] != nil }
        if rowGivesSchedule, rowStory.schedule != schedule {
            throw FieldError("its start, end or hours differ from those of its story, on row \(firstRow)")
        }
        for var place in rowStory.places {
            // A place's own title, blurb or image overrides the story's, and nil (a blank cell) leaves the story's in
            // force. The title and blurb come from the cells because `rowStory` has defaults in place of blank ones,
            // such as its id for a title. The image has no default, and `rowStory` has it already parsed as a URL.
            if fields[.title] != title { place.title = place.title ?? fields[.title] }
            if fields[.blurb] != blurb { place.blurb = place.blurb ?? fields[.blurb] }
            if rowStory.image != image { place.image = place.image ?? rowStory.image }
            places.append(place)
        }
    }
}
