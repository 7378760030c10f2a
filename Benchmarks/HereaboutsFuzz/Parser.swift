import Foundation
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsGuess
import HereaboutsImport
import HereaboutsJournal
import HereaboutsKit
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText
import HereaboutsWire

/// Each way in for outside bytes. What is read is also used, since a wild value may trap only later.
package enum Parser: String, CaseIterable {
    case json, text, places, trace, motion, sensor, contacts, `import`, workbook, export, replay, wire, state, request
    /// An import's readers with no database, which is far quicker. Each has seeds of its own kind.
    case markup, records, posts, cells
    /// Location history, as the journal reads it.
    case history

    /// Throws if the bytes are refused, which is no fault.
    package func read(_ data: Data) throws {
        let file = { try TextFile(name: "input", data: data) }
        switch self {
        case .json:
            let value = try JSONValue(data)
            precondition(
                (try? JSONValue(Data(value.bytes)))?.bytes == value.bytes, "what was written reads differently")
        case .text: Self.read(text: try file().text)
        case .places: Self.visit(try PlaceList(file()).stories)
        case .trace:
            var journal = Journal()
            journal.add(
                try TraceFile(file()).trace.points.map {
                    Fix(time: $0.time, coordinate: $0.coordinate, accuracyMeters: 10)
                })
            _ = journal.days(in: .gmt, stepGoal: 1)
        case .history:
            var options = TraceFile.Options()
            options.isForJournal = true
            var journal = Journal()
            journal.add(try TraceFile(file(), options).fixes)
            _ = journal.entries()
        case .markup: try Self.plan(Self.starting(data, withOneOf: "<"))
        case .records, .posts: try Self.plan(Self.starting(data, withOneOf: "{["))
        case .cells: try Self.plan(data)
        case .motion: _ = try MotionFile.activities(in: file())
        case .sensor:
            var tracker = MotionTracker()
            _ = try SensorFile(path: Sandbox.shared.get().file(of: data).path) { tracker.add($0) { _ in } }
            tracker.finish { _ in }
        case .contacts: _ = AddressTally(try ContactsFile(name: "input", data: data).contacts).guess
        case .import: try Sandbox.shared.get().rehearse(Records(name: "input", data: data))
        case .workbook:
            // A change to a zip fails its checksum, so the parts come one after another, with a form feed between.
            let names = [
                "workbook.xml", "_rels/workbook.xml.rels", "sharedStrings.xml", "styles.xml", "a.xml",
                "_rels/a.xml.rels",
            ]
            let parts = zip(names, try file().text.split(separator: "\u{C}")).map { ("xl/" + $0, String($1)) }
            try Self.plan(Data(zipping: parts))
        case .export: try Sandbox.shared.get().restore(file().text)
        case .replay: try Self.replay(file().text)
        case .wire: try Self.read(message: JSONValue(data))
        case .state: try Self.read(state: data)
        case .request: try Sandbox.shared.get().ask(data)
        }
    }

    /// A file of no known kind is read as CSV. Forcing its first byte keeps the fuzzer in the reader that it is meant for.
    private static func starting(_ data: Data, withOneOf marks: String) -> Data {
        if let first = data.first, marks.utf8.contains(first) { return data }
        return Data(marks.utf8.prefix(1)) + data
    }

    private static func plan(_ data: Data) throws {
        let plan = try ImportPlan([Records(name: "input", data: data)], options: ImportOptions())
        for index in 0..<plan.storyCount { _ = plan.story(at: index) { _ in } }
    }

    private static func read(text: String) {
        _ = try? TimestampParser(samples: [text]).parse(text)
        _ = (Hours(text), Numeral.parse(text), Numeral.degrees(text, compass: ("N", "S")))
        _ = Address(street: text)?.key
        // A search takes a hundred times as long as the rest.
        if text.hasPrefix("?") { _ = Locality.search(text) }
    }

    private static func replay(_ text: String) throws {
        var engine = Engine(catalog: Catalog([]))
        for line in text.split(separator: "\n") {
            let json = try JSONValue(parsing: String(line), file: "input")
            if let context = try json["context"].map(RecordingContext.init(json:)) {
                engine = Engine(
                    catalog: context.library?.catalog ?? engine.catalog, settings: context.settings ?? engine.settings,
                    state: context.state ?? engine.state)
            }
            let step = try Step(json: json)
            _ = engine.handle(step.event, at: step.time).json.bytes
        }
    }

    private static func read(message: JSONValue) throws {
        if let push = try? DealPush(payload: message) {
            _ = push.payload
            return
        }
        if let page = try? TilePage(message) { return visit(page.stories) }
        visit([], settings: try PublisherConfig(message).applied(to: Settings()))
    }

    private static func read(state data: Data) throws {
        if let saved = try? SavedState(decoding: data) { return visit([], from: saved.engine) }
        let file = try Sandbox.shared.get().file(of: data)
        if let journal = try? Journal(contentsOf: file) {
            _ = journal.days(in: .gmt, stepGoal: 1)
            return
        }
        let history: History = try data.decoded(upToVersion: History.currentVersion)
        _ = history.steps(from: .distantPast, to: .distantFuture)
    }

    /// Walks up to the first place.
    private static func visit(
        _ stories: [Story], settings: Settings = Settings(), from state: EngineState = EngineState()
    ) {
        var engine = Engine(catalog: Library(stories).catalog, settings: settings, state: state)
        let fix = Fix(
            time: Sandbox.now,
            coordinate: stories.first?.places.first?.area.bounds.center ?? .init(latitude: 40, longitude: -75),
            accuracyMeters: 10, speed: 1)
        let events: [Event] = [
            .launched(regions: []), .activitiesRecalled([MotionActivity(start: Sandbox.now - 30, flags: .walking)]),
            .located(fix),
        ]
        for event in events { _ = engine.handle(event, at: Sandbox.now) }
    }
}
