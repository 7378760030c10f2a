import Foundation
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsKit
import HereaboutsSimulator
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire

/// `hereabouts simulate`: runs the SDK on a simulated phone along recorded traces, and prints its alerts and scores.
///
/// A trace is a record of where someone went. The SDK alerts that person to stories whose places they come to, and is
/// scored on how well it does. `Simulate+Help.swift` has the options.
struct Simulate: Command {
    private static let defaultSeed: UInt64 = 1

    private let arguments: Arguments
    private let engineOptions: EngineOptions
    /// The way of deciding when to alert that the user has asked for: ours, or an imitation of another product's to
    /// compare it with.
    private let strategy: Strategy
    private let phone: PhoneChoice
    /// The zone from `--time-zone`. If it is nil, each trace's zone comes from the UTC offset in its times, or else is
    /// guessed from its longitude.
    private let timeZone: TimeZone?
    /// All that the command line says of the simulation. Its library is empty, and its settings and phone are the
    /// defaults, until `run` reads their files.
    private var baseSimulation = Simulation(library: Library([]))

    // MARK: Reading the command line

    init(_ arguments: Arguments) throws(UsageError) {
        guard !arguments.operands.isEmpty || arguments.has(Self.tourOption) else {
            throw UsageError("simulate needs at least one trace.")
        }
        self.arguments = arguments

        let hasServer = arguments.has(Self.serverOption)
        engineOptions = try EngineOptions(arguments, needsPlaces: !hasServer)
        baseSimulation.source = try arguments.value(
            Self.serverOption, "an http or https address, or a file or folder", parse: Self.parseSource)
        if hasServer, arguments.has(EngineOptions.places) {
            throw UsageError("Give --places or --server, not both.")
        }

        let strategies = Strategy.allCases.map { (name: $0.rawValue, value: $0) }
        strategy = try arguments.choice(Self.strategyOption, among: strategies) ?? .hereabouts
        timeZone = try arguments.timeZone(Self.timeZoneOption)

        phone = try PhoneChoice(arguments)
        baseSimulation.seed = try Self.seed(in: arguments)
        // Whether the simulated phone may tell walking from driving (the iOS permission Motion & Fitness).
        baseSimulation.hasMotion = !arguments.has(Self.noMotionOption)
        try readLocationOptions()
        try readTourOption()
        // The chance that the simulated system kills the app after any one event.
        baseSimulation.killRate =
            try arguments.value(Self.killsOption, "a number from 0 to 1", parse: Self.parseProbability) ?? 0

        if arguments.has(Self.motionOption), arguments.has(Self.noMotionOption) {
            throw UsageError("Give --motion or --no-motion, not both.")
        }
        // Only our own strategy logs its events, and a recording holds those of one trace.
        let canRecord = arguments.operands.count <= 1 && strategy == .hereabouts
        if arguments.has(Self.recordOption), !canRecord {
            throw UsageError("--record takes one trace, and the strategy hereabouts.")
        }
    }

    /// Reads the location permission, and what the reader does to get alerts without "Always".
    private mutating func readLocationOptions() throws(UsageError) {
        let permissions: [(name: String, value: Conditions.LocationAccess)] = [
            ("always", .always), ("while-using", .whenInUse),
        ]
        baseSimulation.locationAccess = try arguments.choice(Self.permissionOption, among: permissions) ?? .always
        baseSimulation.startsWalks = arguments.has(Self.walksOption)
        baseSimulation.wantsTriggers = arguments.has(Self.triggersOption)

        if baseSimulation.startsWalks, strategy != .hereabouts {
            throw UsageError("--walks needs the strategy hereabouts, since \(strategy.rawValue) has no walks.")
        }
        if baseSimulation.wantsTriggers, strategy != .hereabouts {
            throw UsageError("--triggers needs the strategy hereabouts, since \(strategy.rawValue) sets no triggers.")
        }
        if baseSimulation.wantsTriggers, baseSimulation.locationAccess == .always {
            throw UsageError("--triggers needs --permission while-using. With Always, the SDK sets no triggers.")
        }
    }

    /// Only our own strategy has tours, and scores and reports are by story and not by stop.
    private mutating func readTourOption() throws(UsageError) {
        baseSimulation.tourID = arguments[Self.tourOption]
        guard baseSimulation.tourID != nil else { return }
        if strategy != .hereabouts {
            throw UsageError("--tour needs the strategy hereabouts, since \(strategy.rawValue) has no tours.")
        }
        if let other = [Self.walksOption, Self.compareOption, Self.reportOption].first(where: arguments.has) {
            throw UsageError("Give --tour or \(other.flag), not both.")
        }
        let needsTrace = [Self.serverOption, Self.motionOption].first(where: arguments.has)
        if let needsTrace, arguments.operands.isEmpty { throw UsageError("\(needsTrace.flag) needs a trace.") }
    }

    /// The value of `--seed`, which seeds the simulation's random numbers. A negative one is taken by its bit pattern.
    static func seed(in arguments: Arguments) throws(UsageError) -> UInt64 {
        let seed = try arguments.value(seedOption, "a whole number") { text in
            UInt64(text) ?? Int64(text).map(UInt64.init(bitPattern:))
        }
        return seed ?? defaultSeed
    }

    /// Reads `--server`, which says where the simulated phone fetches stories from. Nil if the text is neither an
    /// existing path nor a web address.
    private static func parseSource(_ text: String) -> DownloadSource? {
        if FileManager.default.fileExists(atPath: text) {
            return DownloadSource(URL(fileURLWithPath: text))
        }
        guard let url = URL(string: text), url.host != nil else { return nil }
        guard url.scheme == "http" || url.scheme == "https" else { return nil }
        return DownloadSource(url)
    }

    private static func parseProbability(_ text: String) -> Double? {
        guard let number = Double(text), (0...1).contains(number) else { return nil }
        return number
    }

    // MARK: Running

    func run() throws {
        // The output shows where someone went, so if it is sent to a file, only its owner may read it.
        OutputFile.makeRedirectedOutputPrivate()
        let reportFile = try outputFile(for: Self.reportOption)
        let recordingFile = try outputFile(for: Self.recordOption, distinctFrom: reportFile)
        let streets = try ReportStreets(arguments, reportOption: Self.reportOption)

        let defaultZoneForStoryDates = timeZone ?? .gmt
        var simulation = baseSimulation
        simulation.profile = try phone.readProfile()
        simulation.settings = try engineOptions.readSettings()
        simulation.library = try engineOptions.readLibrary(zone: defaultZoneForStoryDates)
        let traces = try readTraces()
        let journeys = traces.map(\.journey)
        if let source = simulation.source {
            // Scoring needs every story along the traces, whether or not the simulated phone fetches it.
            let stories = try source.fetchStories(along: journeys.map(\.trace), zone: defaultZoneForStoryDates)
            simulation.library = Library(stories)
        }

        if let tourID = simulation.tourID {
            let summary = try playTour(tourID, along: journeys, in: simulation)
            try recordingFile?.write(recording(of: summary.runs[0]))
            return try arguments.has(.json) ? Console.print(json: summary.json) : Console.print(lines: summary.lines)
        }

        let printedStrategies = arguments.has(Self.compareOption) ? Strategy.allCases : [strategy]
        // A report always compares every strategy.
        let strategiesToRun = reportFile == nil ? printedStrategies : Strategy.allCases
        let progress = Progress("Simulating")
        let comparison = Comparison(strategiesToRun, on: journeys, in: simulation, progress: progress.advance)
        progress.finish()

        let streetImages = try streets.images(along: journeys.map { $0.trace.points.map(\.coordinate) })
        // `mapping` chooses the strategy whose alerts the report's map shows.
        try reportFile?.write(Report(comparison, mapping: strategy, streets: streetImages).html)
        // A strategy has one run for each trace, and `init` allows `--record` only with a single trace.
        try recordingFile?.write(recording(of: comparison.runs(of: strategy)[0]))
        try printSummary(
            ComparisonSummary(
                comparison: comparison, traces: traces, listedStrategy: strategy, scoredStrategies: printedStrategies))
        if let reportFile {
            Console.note("Wrote \(reportFile.path).")
        }
    }

    /// Takes a tour along each journey, or from stop to stop if there is none.
    private func playTour(_ id: String, along journeys: [Journey], in simulation: Simulation) throws -> TourSummary {
        let source = arguments[EngineOptions.places] ?? arguments[Self.serverOption] ?? ""
        guard let tour = simulation.library.story(id), tour.isTour else {
            throw InputError(file: source, Self.explainMissingTour(id, in: simulation.library))
        }
        var journeys = journeys
        do throws(FieldError) {
            if journeys.isEmpty { journeys = [try Journey(walking: tour, timeZone: timeZone ?? .gmt)] }
        } catch {
            throw InputError(file: source, error.description)
        }
        let runs = journeys.concurrentMap { simulation.run(.hereabouts, on: $0) }
        return TourSummary(tour: tour, runs: runs, phoneName: simulation.profile.name)
    }

    private static func explainMissingTour(_ id: String, in library: Library) -> String {
        if library.story(id) != nil {
            return "the story \(id.quoted) is not a tour. Its first row needs true in the column tour"
        }
        let tourIDs = library.stories.filter(\.isTour).map(\.id)
        guard let likelyID = id.closest(among: tourIDs) ?? tourIDs.first else { return "it has no tours" }
        return "it has no tour \(id.quoted). Did you mean \(likelyID.withoutControlCharacters)?"
    }

    /// The file that an option names, which must be none of the command's other files. Nil if the option is not given.
    private func outputFile(for option: Option, distinctFrom otherOutput: OutputFile? = nil) throws -> OutputFile? {
        guard let path = arguments[option] else { return nil }
        let optionalPaths = [arguments[Self.motionOption], phone.path, otherOutput?.path].compactMap { $0 }
        // This throws if `path` is among the files in `sparing`, which must not be overwritten.
        return try OutputFile(path, sparing: arguments.operands + engineOptions.paths + optionalPaths)
    }

    /// Reads the traces in parallel, and then reports their warnings and the first failure in order.
    private func readTraces() throws(InputError) -> [LoadedTrace] {
        let options = TraceFile.Options(arguments, zone: timeZone)
        let motionPath = arguments[Self.motionOption]
        let results = arguments.operands.concurrentMap { path in
            Result { () throws(InputError) in try LoadedTrace(path: path, motionPath: motionPath, options: options) }
        }

        var traces: [LoadedTrace] = []
        for result in results {
            let trace = try result.get()
            Console.warn(trace.warnings)
            traces.append(trace)
        }
        return traces
    }

    /// The events that the SDK was given along the only trace, and the effects (actions) with which it answered, as
    /// lines of JSON that `replay` can read.
    private func recording(of run: SimulationRun) -> String {
        run.engineSteps.map { $0.json.serialized + "\n" }.joined()
    }

    private func printSummary(_ summary: ComparisonSummary) throws {
        if arguments.has(.json) {
            try Console.print(json: summary.json)
        } else {
            try Console.print(lines: summary.lines(isVerbose: arguments.has(Self.verboseOption)))
        }
    }
}
