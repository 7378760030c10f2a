import Foundation
import HereaboutsModel
import HereaboutsText

/// What an engine needs to take up a recording part way: the `context` of a line, as `docs/replay.md` describes it.
package struct RecordingContext {
    package var state: EngineState?
    package var settings: Settings?
    package var library: Library?

    init(state: EngineState? = nil, settings: Settings? = nil, library: Library?) {
        (self.state, self.settings, self.library) = (state, settings, library)
    }

    package init(json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        do {
            state = try json["state"].map { try JSONDecoder().decode(EngineState.self, from: Data($0.bytes)) }
        } catch {
            throw FieldError(explaining: error).inside("state")
        }
        settings = try fields.optional("settings", .object).map(Settings.init)
        guard fields.has("stories") else { return }
        library = Library(
            try fields.each("stories") { _, story throws(FieldError) in try Story(story) },
            sightMeters: try fields.optional("sight_meters", .number(in: 1...1e9)) ?? .infinity)
    }

    /// Stories lose their text and links, which no decision depends on.
    var json: JSONValue {
        let stories = library?.stories.map { story in
            var bare = Story(
                id: story.id, title: story.id, publisher: story.publisher, categories: story.categories,
                priority: story.priority, published: story.published, schedule: story.schedule,
                places: story.places.filter { (try? $0.area.validate()) != nil }.map {
                    Place(id: $0.id, area: $0.area, dwell: $0.dwell)
                })
            bare.kind = story.kind
            return bare
        }
        return [
            "state": state.flatMap { try? JSONValue(Data(storing: $0)) }, "settings": settings, "stories": stories,
            "sight_meters": library.flatMap { $0.catalog.sightMeters.isFinite ? $0.catalog.sightMeters : nil },
        ]
    }
}
