import HereaboutsStore

/// A stored story, with what its editor must be told about its places.
package struct StoryDetails {
    package let record: StoryRecord
    /// The places that never alert, because they reach into a no-alert area, such as one round a school.
    package let silenced: [SilencedPlace]

    /// Throws if there is no such story.
    package init(id: String, in connection: Connection) throws {
        record = try connection.stories.existingRecord(id: id)
        silenced = try connection.noAlertAreas.all().silencedPlaces(of: record.story)
    }
}
