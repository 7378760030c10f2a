/// The saved form of a ``Tour``. Phones hold files with these keys, so they must not change. See ``StoredEngineState``.
struct StoredTour: Codable {
    var story: String
    var told: [String]
    var skipped: [String]

    private enum CodingKeys: String, CodingKey {
        case story, told, skipped
    }

    init(_ tour: Tour) {
        story = tour.storyID
        told = tour.toldStopIDs
        // A set's order differs from run to run.
        skipped = tour.skippedStopIDs.sorted()
    }

    var restored: Tour { Tour(storyID: story, toldStopIDs: told, skippedStopIDs: Set(skipped)) }
}
