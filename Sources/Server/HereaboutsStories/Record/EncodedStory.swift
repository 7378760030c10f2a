import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// A story with all that its row and its listings hold, ready to be stored.
///
/// Making one needs no database, so an import makes them on every core.
package struct EncodedStory: Sendable {
    package let story: Story
    package let status: StoryRecord.Status
    let document: StoryDocument
    /// Empty unless the story is published.
    let listings: [Listing]
    /// The text that the editor's search looks in, without case or accents.
    let searchText: String
    let categories: SearchableCategories
    let pins: Pins
    /// The box round all of the places. Nil if there are none.
    let extent: Extent?
    let imageUses: [UploadedImage.Use]

    /// Throws a `FieldError` if the story passes a limit.
    ///
    /// - Parameter silenced: The places that get no listing, because of a no-alert area.
    init(_ story: Story, as status: StoryRecord.Status, silencing silenced: [SilencedPlace]) throws(FieldError) {
        try story.checkLimits()
        guard status != .published || !story.places.isEmpty else {
            throw FieldError("a published story needs a place", field: "places")
        }
        self.story = story
        self.status = status

        // The document and the listings share this JSON, so it is made once.
        let head = story.head
        let places = story.places.map(\.json)
        document = StoryDocument(text: (head + ["places": JSONValue.array(places)]).line)

        let silencedIDs = Set(silenced.map(\.place.id))
        func isListed(_ place: Place) -> Bool { status == .published && !silencedIDs.contains(place.id) }
        listings = status == .published ? try Listing.all(of: story, head: head, places: places, where: isListed) : []
        imageUses = UploadedImage.uses(in: story, where: isListed)

        searchText = Self.searchText(of: story)
        categories = SearchableCategories(story.categories)
        let circles = story.places.map(\.area.bounds)
        pins = Pins(circles.map(\.center))
        extent = Extent(round: circles)
    }

    private static func searchText(of story: Story) -> String {
        var texts = [story.id, story.title, story.blurb, story.publisher ?? ""] + story.categories
        for place in story.places {
            if let title = place.title { texts.append(title) }
            if let blurb = place.blurb { texts.append(blurb) }
        }
        return texts.joined(separator: " ").searchable
    }
}
