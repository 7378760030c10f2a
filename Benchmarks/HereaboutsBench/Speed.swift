import Foundation
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsHeap
import HereaboutsKit
import HereaboutsSimulator
import HereaboutsText
import HereaboutsWire

struct Target {
    let name: String
    let measured: String
    let limit: String
    let isMet: Bool

    init(_ name: String, _ value: Double, under limit: Double, _ unit: String) {
        (self.name, measured, isMet) = (name, String(format: "%.2f ", value) + unit, value < limit)
        self.limit = "under \(limit.json.line) \(unit)"
    }

    init(_ name: String, _ value: Double, atLeast limit: Double, _ unit: String) {
        (self.name, measured, isMet, self.limit) = (
            name, String(format: limit < 1 ? "%.3f " : "%.1f ", value) + unit, value >= limit,
            "\(limit.json.line) \(unit) or more"
        )
    }
}

/// The time and memory that the engine and the simulator take.
struct Speed {
    private static let placeCount = 100_000
    private static let settings = Settings(policy: .unlimited)

    private let files: Days
    private let days: [Day]
    private let layout: Layout

    init(_ files: Days) throws {
        (self.files, days) = (files, try files.read())
        layout = Layout(round: days.map(\.trace))
    }

    func targets() throws -> [Target] { try engine() + [allDays(), scaling()] }

    /// Replays each day's events through a bare engine. The memory is that of the catalogue and every day's state.
    private func engine() -> [Target] {
        let density = Double(Self.placeCount + 100) / Double(layout.squareKilometers)
        let stories = layout.stories(perSquareKilometer: density, seed: 1).prefix(Self.placeCount).map { story in
            var story = story
            // Ids as long as a server's, since they are most of what the engine holds.
            (story.id, story.places[0].id) = (UUID().uuidString, UUID().uuidString)
            return story
        }
        let simulation = Simulation(library: Library(stories), settings: Self.settings)
        let logs = days.map { simulation.run(.hereabouts, on: $0).log }
        var milliseconds: [Double] = []
        milliseconds.reserveCapacity(logs.reduce(0) { $0 + $1.count })

        let before = Self.heapBytes
        let catalog = Catalog(stories)
        let engines = logs.map { log in
            var engine = Engine(catalog: catalog)
            for step in log {
                milliseconds.append(1000 * Self.seconds { _ = engine.handle(step.event, at: step.time) })
            }
            return engine
        }
        let megabytes = withExtendedLifetime((engines, stories, logs, simulation)) {
            Double(Self.heapBytes - before) / 1e6
        }
        milliseconds.sort()
        return [
            Target(
                "Time an event, 99th percentile of \(milliseconds.count)", milliseconds[milliseconds.count * 99 / 100],
                under: 1, "ms"),
            Target("Engine memory with \(stories.count) places", megabytes, under: 30, "MB"),
        ]
    }

    private func allDays() throws -> Target {
        let rows = layout.stories(perSquareKilometer: 40, seed: 1).map { story in
            let center = story.places[0].area.bounds.center
            return "\(story.id),\(story.title),\(center.latitude),\(center.longitude),100\n"
        }
        let places = try TextFile(name: "places", data: Data(("id,title,lat,lon,radius\n" + rows.joined()).utf8))
        let seconds = try Self.medianSeconds {
            let simulation = Simulation(library: Library(try PlaceList(places).stories), settings: Self.settings)
            _ = Comparison([.hereabouts], on: try files.read(), in: simulation)
        }
        return Target("\(days.count) days read, simulated and scored at 40 places/km²", seconds, under: 3, "s")
    }

    private func scaling() throws -> Target {
        let traces = [24.0, 240].map { Days.invent(seed: 1, hours: $0) }
        let library = Library(Layout(round: traces).stories(perSquareKilometer: 40, seed: 1))
        let perHour = try traces.map { trace in
            let file = try Days.csv(trace)
            return try Self.medianSeconds {
                let day = Day(name: "", trace: try TraceFile(file).trace, timeZone: .gmt)
                _ = Comparison([.hereabouts], on: [day], in: Simulation(library: library, settings: Self.settings))
            } / trace.seconds
        }
        return Target("Ten times the trace", 10 * perHour[1] / perHour[0], under: 13, "times the time")
    }

    private static func seconds(_ work: () throws -> Void) rethrows -> Double {
        try ContinuousClock().measure(work).seconds
    }

    private static func medianSeconds(_ work: () throws -> Void) rethrows -> Double {
        try (0..<5).map { _ in try seconds(work) }.sorted()[2]
    }

    /// What the allocator has handed out. Resident size would hide growth in pages that were freed earlier.
    private static var heapBytes: Int { hereabouts_heap_bytes() }
}
