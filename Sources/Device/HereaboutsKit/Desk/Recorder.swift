import Foundation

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
            Story(
                id: story.id, title: story.id, publisher: story.publisher, categories: story.categories,
                priority: story.priority, published: story.published, schedule: story.schedule,
                places: story.places.filter { (try? $0.area.validate()) != nil }.map {
                    Place(id: $0.id, area: $0.area, dwell: $0.dwell)
                })
        }
        return [
            "state": state.flatMap { try? JSONValue(Data(storing: $0)) }, "settings": settings, "stories": stories,
            "sight_meters": library.flatMap { $0.catalog.sightMeters.isFinite ? $0.catalog.sightMeters : nil },
        ]
    }
}

/// Appends each step to a file that `hereabouts replay` reads with nothing else.
@MainActor
final class Recorder {
    private static let largestBytes = 32 << 20

    let file: URL
    /// The next line starts a process or a recording.
    var needsContext = true
    private(set) var hasFailed = false
    private var edition: UUID?
    private var context: RecordingContext?

    init(file: URL) {
        self.file = file
    }

    func prepare(_ engine: Engine, _ library: Library) {
        if needsContext {
            context = RecordingContext(state: engine.state, settings: engine.settings, library: library)
        } else if edition != library.edition {
            context = RecordingContext(library: library)
        }
        (needsContext, edition) = (false, library.edition)
    }

    func write(_ step: Step) {
        // A recording that was turned on from inside a step begins with the next.
        guard !needsContext, !hasFailed else { return }
        let line = Data((step.json + ["context": context?.json]).bytes + [10])
        context = nil
        hasFailed = (try? append(line)) != true
    }

    func delete() {
        try? FileManager.default.removeItem(at: file)
        (needsContext, hasFailed) = (true, false)
    }

    private func append(_ line: Data) throws -> Bool {
        if !FileManager.default.fileExists(atPath: file.path) { try Data().writeForBackground(to: file) }
        let handle = try FileHandle(forWritingTo: file)
        defer { try? handle.close() }
        let end = try handle.seekToEnd()
        guard Int(end) + line.count <= Self.largestBytes else { return false }
        if (try? handle.write(contentsOf: line)) != nil { return true }
        // Half a line would stop a replay.
        try handle.truncate(atOffset: end)
        return false
    }
}
