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

struct Import: Command {
    private static let publish = Option(
        "--publish", summary: "Publish the stories. Without it new ones are drafts, and the others keep their status.")
    private static let dryRun = Option("--dry-run", summary: "Say what would happen, and write nothing.")
    private static let strict = Option("--strict", summary: "If any row has a problem, import nothing and exit 1.")
    private static let map = Option(
        "--map", "FIELD=COLUMN,...",
        summary:
            "Columns in place of the recognised ones. FIELD= alone ignores one, and post=COLUMN joins rows to posts.")
    private static let sheet = Option(
        "--sheet", "NAME", summary: "The sheet of a workbook. The default is the first with positions or addresses.")
    private static let encoding = Option(
        "--encoding", "NAME", summary: "Such as windows-1250, in place of the one that is detected or declared.")
    private static let coordinateSystem = Option(
        "--crs", "CODE", summary: "Such as EPSG:2272, for a file that does not say what its coordinates are in.")
    private static let withdrawMissing = Option(
        "--withdraw-missing", summary: "Withdraw the posts that a site no longer lists, even if they are many.")
    private static let radius = Option("--radius", "METRES", summary: "For rows that have none. The default is 100.")
    private static let exclude = Option(
        "--exclude", "CATEGORY,...", summary: "Leave out stories whose categories have these words.")
    private static let since = Option("--since", "DATE", summary: "Leave out stories published before this.")
    private static let expires = Option(
        "--expires", "DATE", summary: "The end of stories that have none. It includes that day.")
    private static let wordPress = Option(
        "--wordpress", summary: "An address is a WordPress site, to be read through its REST API.")
    private static let allowPrivate = Option(
        "--allow-private", summary: "Let an address be on this machine or a private network.")
    private static let timeZone = Option(
        "--time-zone", "NAME",
        summary: "For times that give no zone, such as America/New_York. The default is the site's.")
    private static let storiesOnly = Option(
        "--stories-only",
        summary: "Of an export, take just the stories that this site lacks. A site in use takes nothing else.")
    private static let mostProblemsListed = 50

    static let help = Help(
        name: "import", synopsis: "FILE_OR_URL... [OPTIONS]", summary: "Add stories from files, feeds or WordPress",
        details: """
            Reads spreadsheets, GeoJSON, KML, GPX, GIS files, feeds, the exports of publishing systems, and its own. Every row is placed,
            held for review in the editor, or rejected with a reason. A second run changes nothing, and never undoes
            what an editor did. A running server shows the stories within a second, and looks up their addresses.
            """,
        options: Storage.options + [
            publish, dryRun, strict, .json, map, sheet, encoding, coordinateSystem, radius, exclude, since, expires,
            wordPress,
            withdrawMissing, allowPrivate, timeZone, storiesOnly,
        ],
        examples: [
            "hereabouts import places.csv --publish", "hereabouts import wordpress.xml addresses.xlsx --dry-run",
            "hereabouts import shops.csv --map title=Shop,lat=Y,lon=X",
            "hereabouts import https://example.org --wordpress",
        ])

    /// Thrown to take a transaction back, with what it would have done.
    private struct Rehearsed: Error {
        let report: ImportReport
    }

    private let arguments: Arguments
    private let storage: Storage
    private var options = ImportOptions()
    /// These two join the options once the site's time zone is known.
    private let since: Timestamp?
    private let expiry: Timestamp?

    init(_ arguments: Arguments) throws(UsageError) {
        guard !arguments.operands.isEmpty else { throw UsageError("import needs at least one file.") }
        (self.arguments, storage) = (arguments, try Storage(arguments))
        options.timeZone = try arguments.value(
            Self.timeZone, "a zone such as America/New_York", parse: TimeZone.init(name:))
        (options.isPublishing, options.sheet) = (arguments.has(Self.publish), arguments[Self.sheet])
        options.encoding = arguments[Self.encoding]
        options.coordinateSystem = try arguments.value(
            Self.coordinateSystem, "a code such as EPSG:2272", parse: ImportOptions.coordinateSystem(named:))
        options.allowsMassWithdrawal = arguments.has(Self.withdrawMissing)
        options.radiusMeters =
            try arguments.value(Self.radius, "from 1 to 50000") {
                Numeral.parse($0).flatMap { (1...50_000).contains($0) ? $0 : nil }
            } ?? 100
        options.excludedCategories = arguments[Self.exclude]?.split(separator: ",").map(\.trimmed) ?? []
        let date = { (text: String) in try? TimestampParser().parse(text) }
        since = try arguments.value(Self.since, "a date such as 2026-05-16", parse: date)
        expiry = try arguments.value(Self.expires, "a date such as 2026-05-16", parse: date)
        for pair in arguments[Self.map]?.split(separator: ",") ?? [] {
            let name = pair.prefix { $0 != "=" }.trimmed
            guard pair.contains("="),
                let field = PlaceField.allCases.first(where: {
                    $0.name == name || $0.names.prefix(2).contains(name.fieldName)
                })
            else {
                throw UsageError(
                    "--map takes FIELD=COLUMN, and \(name.quoted) is no field. \(name.suggestion(among: PlaceField.allCases.map(\.name)))"
                )
            }
            options.columns[field] = pair.drop { $0 != "=" }.dropFirst().trimmed
        }
    }

    func run() throws {
        let (isDry, isStrict) = (arguments.has(Self.dryRun), arguments.has(Self.strict))
        var places: [JSONValue] = []
        func found(_ story: Story) {
            guard isDry, arguments.has(.json) else { return }
            places += story.places.map {
                $0.circleJSON + ["id": $0.id, "story": story.id, "title": $0.title ?? story.title]
            }
        }
        let progress = Progress(isDry ? "Checking" : "Importing")
        // The files are read before the database is locked, or even made.
        let work = try prepare(found: found, progress: progress)
        // An export has no dry run of its own, so it is written and taken back.
        let rehearse =
            work.rehearse ?? { database in
                do {
                    try database.edit(at: Date()) { throw Rehearsed(report: try work.run($0)) }
                    return ImportReport()
                } catch let rehearsed as Rehearsed {
                    return rehearsed.report
                }
            }
        var report =
            isDry || isStrict ? try storage.withExistingOrScratch(rehearse) : ImportReport()
        if !isDry, report.problems.isEmpty {
            report = try storage.open(creating: true).edit(at: Date(), as: Change.Label(.import), work.run)
        }
        progress.finish()
        let isRefused = isStrict && !report.problems.isEmpty
        if arguments.has(.json) {
            try Console.print(
                json: report.counts + [
                    "other_rows": report.otherRows.isEmpty ? nil : JSONValue.object(report.otherRows.mapValues(\.json)),
                    "files": report.files, "problems": report.problems, "places": isDry ? places : nil,
                    "change": isDry || isRefused ? nil : report.revision,
                ])
        } else {
            Console.warn(report.problems.prefix(Self.mostProblemsListed).map(\.error))
            if report.problems.count > Self.mostProblemsListed {
                Console.note("There are more problems, and --json lists them all.")
            }
            if !isRefused { try Console.print(lines: summary(of: report, isDry: isDry)) }
        }
        guard isRefused else { return }
        throw InputError(
            file: report.problems[0].error.file,
            "\(report.problems.count.counting("problem")) under --strict, so nothing was imported")
    }

    private func prepare(found: @escaping (Story) -> Void, progress: Progress) throws -> (
        run: (EditTransaction) throws -> ImportReport, rehearse: ((Database) throws -> ImportReport)?
    ) {
        if let path = arguments.operands.first(where: Self.isExport) {
            guard arguments.operands.count == 1 else {
                throw InputError(file: path, "this is an export, which is imported by itself")
            }
            let scope: ArchiveImport.Scope =
                arguments.has(Self.storiesOnly) ? .storiesOnly(isPublishing: options.isPublishing) : .everything
            let run = { (edit: EditTransaction) in
                var lines = try LineReader(path: path, longestLineBytes: Archive.longestLineBytes)
                let reader = ArchiveImport(file: path, scope: scope, into: edit)
                reader.didFindStory = found
                return try reader.run { try lines.next() }
            }
            return (run, nil)
        }
        let options = try optionsWithDates()
        let files = try arguments.operands.map { try read($0, options) }
        let importer = Importer(files, options: options)
        (importer.didFindStory, importer.didProgress) = (found, progress.advance)
        let run = { (edit: EditTransaction) in
            let report = try importer.run(edit)
            let listed = files.prefix(ImportInput.mostFiles).map { records in
                ImportInput.File(name: URL(fileURLWithPath: records.file).lastPathComponent, byteCount: 0)
            }
            try edit.record(report, of: .files(listed), options: options)
            return report
        }
        return (run, { try importer.dryRun(on: $0, at: Date()) })
    }

    private func optionsWithDates() throws -> ImportOptions {
        guard since != nil || expiry != nil else { return options }
        let zone =
            try options.timeZone ?? storage.withExistingOrScratch { try $0.read { try $0.site.settings().timeZone } }
        var options = options
        options.since = since?.date(in: zone ?? .gmt)
        options.expiry = expiry.map { ($0.hasTime ? $0 : $0.aDayLater).date(in: zone ?? .gmt) }
        return options
    }

    private func read(_ operand: String, _ options: ImportOptions) throws -> Records {
        let address = URL(webAddress: operand).map {
            arguments.has(Self.wordPress) ? ImportInput.wordPress($0) : .address($0)
        }
        let source = SourceFetcher(allowsPrivateAddresses: arguments.has(Self.allowPrivate))
        return try address?.fetch(with: source, options)
            ?? Records(name: operand, data: TextFile.data(at: operand), options: options)
    }

    /// Peeking would use up a pipe, so only a plain file can be an export.
    private static func isExport(_ path: String) -> Bool {
        let isPlain =
            (try? URL(fileURLWithPath: path).resolvingSymlinksInPath().resourceValues(forKeys: [.isRegularFileKey]))?
            .isRegularFile == true
        let start = isPlain ? try? FileHandle(forReadingAtPath: path)?.read(upToCount: 64) : nil
        return Archive.recognizes(String(decoding: start ?? Data(), as: UTF8.self))
    }

    /// Such as "CSV in UTF-8".
    private static func describe(_ file: JSONValue) -> String {
        [file["format"]?.text, file["encoding"]?.text].compactMap { $0 }.joined(separator: " in ")
    }

    private func summary(of report: ImportReport, isDry: Bool) -> [String] {
        let parts = [
            (report.placedRows, "placed"), (report.silencedRows, "silenced by a no-alert area"),
            (report.waitingRows, "with an address to look up"),
            (report.reviewRows, "for review"),
            (report.dismissedRows, "left out by an editor"), (report.rejectedRows, "rejected"),
        ]
        let otherRows = report.otherRows.sorted { $0.key < $1.key }.map { "\($0.key) \($0.value)" }.joined(
            separator: ", ")
        let isWholeExport = arguments.operands.contains(where: Self.isExport) && !arguments.has(Self.storiesOnly)
        let lines: [String?] = [
            "Rows: " + parts.filter { $0.0 > 0 || $0.1 == "placed" }.map { "\($0) \($1)" }.joined(separator: ", ")
                + ".",
            "Stories: \(report.created) new, \(report.changed) changed, \(report.unchanged) unchanged\(report.withdrawn > 0 ? ", \(report.withdrawn) withdrawn" : "").",
            report.held > 0 ? "Held back as drafts: \(report.held). The notes say why." : nil,
            report.conflicts > 0
                ? "In conflict with an editor's change, which stays: \(report.conflicts). The editor's Review page has them."
                : nil,
            report.otherRows.isEmpty ? nil : "Also the site's settings and alert policy, and these rows: \(otherRows).",
            isDry ? "Nothing was written." : nil,
            !isDry && report.drafts > 0 && !options.isPublishing && !isWholeExport
                ? "The new ones are drafts: publish them in the editor, or run this again with --publish." : nil,
            !isDry && report.waitingRows + report.reviewRows > 0
                ? "The editor's Review page has the rows that are not placed. Addresses wait until an admin chooses a geocoder."
                : nil,
            report.files.isEmpty ? nil : "Read as " + report.files.map(Self.describe).joined(separator: "; ") + ".",
            isDry ? nil : report.revision.map { "To take it back: hereabouts undo \($0)\(storage.flag)" },
        ]
        return lines.compactMap { $0 }
    }
}
