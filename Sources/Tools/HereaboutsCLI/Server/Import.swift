import Foundation
import HereaboutsImport
import HereaboutsIngest
import HereaboutsModel
import HereaboutsService
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsTransfer
import HereaboutsWire

/// `hereabouts import`: adds stories to the server's database from files and web addresses, or reads back an export,
/// which is an archive of a whole site.
///
/// Its options are in `Import+Help.swift`.
struct Import: Command {
    /// How many problems are printed for a person. `--json` lists them all.
    private static let mostProblemsListed = 50

    private let arguments: Arguments
    private let databaseLocation: DatabaseLocation
    private let importArguments: ImportArguments

    private var isDryRun: Bool { arguments.has(Self.dryRunOption) }
    private var isStrict: Bool { arguments.has(Self.strictOption) }
    private var printsJSON: Bool { arguments.has(.json) }
    private var takesOnlyStories: Bool { arguments.has(Self.storiesOnlyOption) }

    init(_ arguments: Arguments) throws(UsageError) {
        guard !arguments.operands.isEmpty else { throw UsageError("import needs at least one file.") }
        self.arguments = arguments
        databaseLocation = try DatabaseLocation(arguments)
        importArguments = try ImportArguments(arguments)
    }

    func run() throws {
        let progress = Progress(isDryRun ? "Checking" : "Importing")
        // Only the JSON of a dry run lists the places that were found.
        let listsPlaces = isDryRun && printsJSON
        var places: [JSONValue] = []

        // The files are read before the database is locked, or even made.
        let prepared = try prepare(progress: progress) { story in
            if listsPlaces {
                places += Self.placesJSON(of: story)
            }
        }
        let report = try carryOut(prepared)
        progress.finish()

        if printsJSON {
            try printJSON(report, places: places)
        } else {
            try printText(report)
        }
        if isRefused(report) {
            let problems = report.problems.count.counting("problem")
            throw InputError(file: report.problems[0].error.file, "\(problems) under --strict, so nothing was imported")
        }
    }

    // MARK: Reading the input

    /// Makes the import that suits the operands: either one export, or any number of files and web addresses.
    private func prepare(progress: Progress, didFindStory: @escaping (Story) -> Void) throws -> any PreparedImport {
        if let path = arguments.operands.first(where: PreparedExportImport.isExport) {
            guard arguments.operands.count == 1 else {
                throw InputError(file: path, "this is an export, which is imported by itself")
            }
            let scope: ArchiveImport.Scope =
                takesOnlyStories ? .storiesOnly(isPublishing: importArguments.isPublishing) : .everything
            return PreparedExportImport(path: path, scope: scope, didFindStory: didFindStory)
        }

        let options = try importArguments.options(forSiteAt: databaseLocation)
        let files = try arguments.operands.map { try Self.read($0, options: options, arguments: arguments) }
        return PreparedFilesImport(files, options: options, progress: progress, didFindStory: didFindStory)
    }

    /// Reads a file, or downloads one in the way that the arguments say.
    static func read(_ pathOrURL: String, options: ImportOptions, arguments: Arguments) throws -> Records {
        if let url = URL(webAddress: pathOrURL), let records = try download(url, options: options, arguments: arguments)
        {
            return records
        }
        return try Records(name: pathOrURL, data: TextFile.data(at: pathOrURL), options: options)
    }

    /// Never returns nil. The result is optional because `ImportInput.fetch` gives nil for uploaded files.
    private static func download(_ url: URL, options: ImportOptions, arguments: Arguments) throws -> Records? {
        let input: ImportInput = arguments.has(Self.wordPressOption) ? .wordPress(url) : .address(url)
        let fetcher = SourceFetcher(allowsPrivateAddresses: arguments.has(Self.allowPrivateOption))
        return try input.fetch(with: fetcher, options)
    }

    // MARK: Importing

    /// With `--strict` a dry run comes first, and the import follows only if that finds no problem.
    private func carryOut(_ prepared: any PreparedImport) throws -> ImportReport {
        if isDryRun || isStrict {
            let report = try databaseLocation.withDatabaseForDryRun { try prepared.dryRun(on: $0) }
            if isDryRun || isRefused(report) {
                return report
            }
        }
        let database = try databaseLocation.open(creating: true)
        return try database.edit(at: Date(), as: Change.Label(.import)) { try prepared.run(in: $0) }
    }

    private func isRefused(_ report: ImportReport) -> Bool {
        isStrict && !report.problems.isEmpty
    }

    // MARK: Printing

    private static func placesJSON(of story: Story) -> [JSONValue] {
        story.places.map { place in
            place.circleJSON + ["id": place.id, "story": story.id, "title": place.title ?? story.title]
        }
    }

    private func printJSON(_ report: ImportReport, places: [JSONValue]) throws {
        let wasWritten = !isDryRun && !isRefused(report)
        // An export has things besides stories, such as accounts and images. These are their counts, by table.
        let otherRows =
            report.otherRowCountsByTable.isEmpty
            ? nil : JSONValue.object(report.otherRowCountsByTable.mapValues(\.json))
        // `revision` is the serial number of the change that the import made.
        try Console.print(
            json: report.counts + [
                "other_rows": otherRows,
                "files": report.files,
                "problems": report.problems,
                "places": isDryRun ? places : nil,
                "change": wasWritten ? report.revision : nil,
            ])
    }

    private func printText(_ report: ImportReport) throws {
        Console.warn(report.problems.prefix(Self.mostProblemsListed).map(\.error))
        if report.problems.count > Self.mostProblemsListed {
            Console.note("There are more problems, and --json lists them all.")
        }
        guard !isRefused(report) else { return }

        // A whole export keeps each story's status, whether or not --publish is given.
        let isWholeExport = arguments.operands.contains(where: PreparedExportImport.isExport) && !takesOnlyStories
        let summary = ImportSummary(
            report: report,
            isDryRun: isDryRun,
            couldHavePublished: !importArguments.isPublishing && !isWholeExport,
            databaseArguments: databaseLocation.argumentsToSuggest)
        try Console.print(lines: summary.lines)
    }
}
