import Foundation
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// Reads an export into a database: all of it into a new site, or only its stories into any.
package final class ArchiveImport {
    package enum Scope {
        /// Stories keep their statuses. A site that is in use is refused, since an old export would take back its
        /// withdrawals, its settings and its removals of people.
        case everything
        /// The stories that the site has never had, and their images. The site's own stay as they are.
        case storiesOnly(isPublishing: Bool)
    }

    private static let members = [
        "format", "version", "config", "settings", "key", "area", "shop", "table", "row", "story", "owner", "source",
        "baseline", "safeguards", "end",
    ]

    /// Told of each story that is read.
    package var found: (Story) -> Void = { _ in }

    private let file: String
    private let scope: Scope
    private let edit: Edit
    private var report = ImportReport()
    private var lineNumber = 0
    private var formatVersion = Archive.version
    /// The images that an import of stories has added. Those that none of its stories uses are dropped at the end.
    private var addedImages: [String] = []
    private var cachedLookalikes: Lookalikes?

    package init(file: String, scope: Scope, into edit: Edit) {
        self.file = file
        self.scope = scope
        self.edit = edit
    }

    /// Throws at the first line that is wrong, since only part of an export would be a silent loss.
    ///
    /// - Parameter nextLine: Gives each line in turn, and nil at the end.
    package func run(nextLine: () throws -> String?) throws -> ImportReport {
        try begin()
        var hasEnded = false
        while let line = try nextLine() {
            lineNumber += 1
            guard !line.allSatisfy(\.isWhitespace) else { continue }
            do {
                let json = try JSONValue(parsing: line, file: file)
                hasEnded = json["end"] != nil
                try read(json)
            } catch let error as StoreError where error.kind != .other {
                throw error
            } catch {
                throw self.error((error as? InputError)?.message ?? "\(error)")
            }
        }
        guard hasEnded else { throw error("the export is cut short. Nothing was imported") }
        for name in addedImages where try edit.connection.storyIDs(usingImage: name).isEmpty {
            try edit.connection.execute("DELETE FROM images WHERE name = ?", name)
        }
        // An undo could take back only the stories of a whole export, so none is offered.
        if case .storiesOnly = scope { report.revision = edit.takenRevision }
        return report
    }

    private func begin() throws {
        switch scope {
        case .storiesOnly:
            edit.label.summary = "Imported the stories of \(file.sourceName)"
        case .everything:
            guard try !edit.connection.isInUse() else {
                throw InputError(
                    file: file,
                    "this is an export of a whole site, and this site is in use already. Nothing was imported. "
                        + "Add --stories-only to take just the stories that it lacks, or import it into a new database")
            }
            edit.label = Change.Label(.restore, "Imported \(file.sourceName)", by: edit.label.author)
        }
    }

    private func error(_ message: String) -> InputError { InputError(file: file, row: lineNumber, message) }

    private func read(_ json: JSONValue) throws {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: Archive.version)
        try fields.allowOnly(Self.members)
        try fields.update(&formatVersion, "version", .integer(in: 1...Archive.version))
        switch scope {
        case .everything:
            try readSite(json, fields)
            if fields.has("story") { try addWhole(exportedStory(in: fields), fields) }
        case .storiesOnly(let isPublishing):
            if try fields.optional("table", .string) == "images" { try addImage(fields.required("row", .object)) }
            if fields.has("story") { try addIfMissing(exportedStory(in: fields), isPublishing: isPublishing) }
        }
    }

    /// Any line but a story's.
    private func readSite(_ json: JSONValue, _ fields: JSONFields) throws {
        if let config = json["config"] { try edit.save(Config(config)) }
        if let members = try fields.optional("settings", .object) {
            var settings = try SiteSettings(members)
            if formatVersion == 1 { settings.upgradeFromFirstRelease() }
            try edit.save(settings)
        }
        if let key = try fields.optional("key", .object) {
            try edit.connection.add(APIKey(key))
            report.otherRows["keys", default: 0] += 1
        }
        if let area = try fields.optional("area", .object), case let id = try area.required("id", .string) {
            try edit.setArea(id, to: NoAlertArea(area, id: id))
            report.otherRows["no_alert_areas", default: 0] += 1
        }
        if let shop = try fields.optional("shop", .object), case let id = try shop.required("id", .string) {
            try edit.setShop(id, to: Shop(shop, id: id))
            report.otherRows["shops", default: 0] += 1
        }
        if let table = try fields.optional("table", .string) {
            try insert(fields.required("row", .object), into: table)
            report.otherRows[table, default: 0] += 1
        }
    }

    private func exportedStory(in fields: JSONFields) throws -> StoryVersion {
        let members = try fields.required("story", .object)
        let baseline = try fields.optional("baseline", .string)
        _ = try baseline.map(Story.init(document:))
        var exported = StoryVersion(
            story: try Story(members), status: try members.required("status", .choice),
            origin: StoryRecord.Origin(
                owner: try fields.optional("owner", .string) ?? "",
                source: try fields.optional("source", .string) ?? "",
                baseline: baseline),
            safeguards: try fields.optional("safeguards", .object).map(Safeguards.init) ?? Safeguards())
        if formatVersion == 1 {
            // That format says nothing of who decided what. Only a person can have published a story that has no source.
            let isWrittenByHand = exported.origin.source.isEmpty
            if exported.status == .published, isWrittenByHand {
                exported.safeguards.approvedCategories = exported.story.categories
            }
            exported.safeguards.wasTakenDown = exported.status == .withdrawn
        }
        found(exported.story)
        report.rows += 1
        return exported
    }

    private func addWhole(_ exported: StoryVersion, _ fields: JSONFields) throws {
        let updated = try fields.required("story", .object).optional("updated", .time)
        try add(exported, over: edit.connection.story(exported.story.id), updated: updated)
    }

    private func addIfMissing(_ exported: StoryVersion, isPublishing: Bool) throws {
        let id = exported.story.id
        if let own = try edit.connection.story(id) {
            report.unchanged += 1
            if try own.status != exported.status || own.story != exported.story {
                report.problems.append(
                    RowProblem(.note, error("the site has its own version of \(id.quoted), which stays")))
            }
            return
        }
        guard try edit.connection.deletedStory(id)?.safeguards.wasTakenDown != true else {
            report.dismissedRows += 1
            return
        }
        var added = exported
        // Nobody on this site has chosen to publish it, and a deal would be pushed without its shop.
        added.safeguards.approvedCategories = []
        if added.status == .published, !isPublishing || added.story.isDeal { added.status = .draft }
        if let inherited = try lookalikes.inheritedSafeguards(of: added.story) {
            added.safeguards.wasTakenDown = added.safeguards.wasTakenDown || inherited.wasTakenDown
            added.safeguards.removedWords.formUnion(inherited.removedWords)
        }
        try add(added, over: nil, updated: nil)
    }

    private var lookalikes: Lookalikes {
        get throws {
            let loaded = try cachedLookalikes ?? Lookalikes(edit.connection)
            cachedLookalikes = loaded
            return loaded
        }
    }

    private func add(_ version: StoryVersion, over old: StoryRecord?, updated: Date?) throws {
        var origin = version.origin
        origin.batch = try edit.revision()
        let proposal = StoryGate.Proposal(
            story: version.story, status: version.status, safeguards: version.safeguards,
            isImported: !origin.source.isEmpty)
        let admitted = try edit.gate.admit(proposal, over: old, by: .rollback)
        report.add(admitted, over: old, error: error)
        try edit.store(admitted, over: old, origin: origin, updated: updated)
    }

    private func addImage(_ row: JSONFields) throws {
        let name = try row.required("name", .string)
        let wasRemoved = try edit.connection.removals().contains { $0.kind == .image && $0.id == name }
        if !wasRemoved, try insert(row, into: "images") { addedImages.append(name) }
    }

    /// Returns false, and leaves the row alone, if it is there already.
    @discardableResult
    private func insert(_ row: JSONFields, into table: String) throws -> Bool {
        guard let columns = Archive.tables.first(where: { $0.name == table })?.columns else {
            throw FieldError("there is no table \(table.quoted)")
        }
        let values = try columns.map { name, mark -> (any SQLValue)? in
            switch mark {
            case "#": try row.optional(name, .number).map { number -> any SQLValue in Int(exactly: number) ?? number }
            case "%": try row.required(name, .text("base 64") { Data(base64Encoded: $0).map(Array.init) })
            default: try row.optional(name, .string)
            }
        }
        let names = columns.map(\.name).joined(separator: ", ")
        let placeholders = columns.map { _ in "?" }.joined(separator: ", ")
        let count = try edit.connection.execute(
            "INSERT INTO \(table) (\(names)) VALUES (\(placeholders)) ON CONFLICT DO NOTHING", values: values)
        try checkReadable(row, in: table)
        return count > 0
    }

    /// Some rows hold documents, and one that could not be read would stop a job later.
    private func checkReadable(_ row: JSONFields, in table: String) throws {
        let connection = edit.connection
        switch table {
        case "trackers": _ = try connection.trackers()
        case "deals": _ = try row.optional("recall", .string).map(Story.init(document:))
        case "deleted_stories": _ = try connection.deletedStory(row.required("id", .string))
        case "follows":
            let follows = try connection.rows("SELECT \(Follow.columns) FROM follows", as: Follow.init)
            if follows.count > Follow.most { throw Follow.tooMany }
        default: break
        }
    }
}
