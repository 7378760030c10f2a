import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// Sets an import's stories against the database. A dry run does all the same, and writes nothing.
package final class Importer {
    private struct Prepared: Sendable {
        var imported: ImportedStory?
        var rejected: [InputError] = []
        /// Good if the story turns out to be new, and to have no place that is pending.
        var admitted: AdmittedStory?
    }

    /// Told of each story with the places that are sound.
    package var found: (Story) -> Void = { _ in }
    /// Told of each further share of the work.
    package var progress: (Double) -> Void = { _ in }
    /// A followed site is fetched with nobody watching, so it neither brings back what was deleted nor publishes a draft.
    var isRoutine = false
    /// For a dry run in the browser, where the editor can still choose the columns.
    var allowsNoLocations = false

    private let files: [Records]
    private let options: ImportOptions

    package init(_ files: [Records], options: ImportOptions) {
        (self.files, self.options) = (files, options)
    }

    package func rehearse(on database: Database, at now: Date) throws -> ImportReport {
        try database.read { try run($0, gate: $0.gate(at: now, author: ""), edit: nil) }
    }

    /// All of it is written, or none.
    package func run(_ edit: Edit) throws -> ImportReport {
        edit.label.summary = "Imported " + files.map(\.file.sourceName).joined(separator: " and ")
        return try run(edit.connection, gate: edit.gate, edit: edit)
    }

    private func run(_ connection: Connection, gate: StoryGate, edit: Edit?) throws -> ImportReport {
        let settings = try connection.settings()
        var context = ImportContext()
        context.timeZone = settings.timeZone
        context.sensitiveCategories = gate.sensitiveCategories
        context.now = gate.now
        (context.home, context.knownPoints, context.knownPosts) = (
            settings.home, try connection.somePoints(), connection.posts
        )
        let plan = try ImportPlan(files, options: options, context: context)
        if !allowsNoLocations { try plan.requireLocations() }
        let writer = try StoryImport(
            connection, edit: edit, plan: plan, settings: settings, gate: gate, isPublishing: options.isPublishing,
            isRoutine: isRoutine)
        writer.report.describe(plan)
        let isPublishing = options.isPublishing
        let prepare = { @Sendable (index: Int) -> Prepared in
            let (imported, rejected) = plan.story(at: index) { try $0.checkLimits(namingPlaces: false) }
            guard let imported, imported.pending.isEmpty, imported.hasText else {
                return Prepared(imported: imported, rejected: rejected)
            }
            let admitted = try? gate.admit(
                imported.proposalAsNewStory(isPublishing: isPublishing), over: nil, by: .automatic)
            return Prepared(imported: imported, rejected: rejected, admitted: admitted)
        }
        // In the listings' own order, each page of the database is written once.
        let order = edit != nil && plan.storyCount > 5000 ? plan.storyIndicesInTileOrder : Array(0..<plan.storyCount)
        try order.forEachBatch(of: 1000, preparedBy: prepare) { prepared in
            for each in prepared {
                writer.report.problems += each.rejected.map { RowProblem(.rejected, $0) }
                if let imported = each.imported, let story = try writer.take(imported, prepared: each.admitted) {
                    found(story)
                }
            }
            progress(Double(prepared.count) / Double(plan.storyCount))
        }
        for file in files { try writer.withdrawWhatIsGone(from: file, isConfirmed: options.allowsMassWithdrawal) }
        writer.report.sortProblems()
        writer.report.revision = edit?.takenRevision
        return writer.report
    }
}

extension [Int] {
    /// The next batch is prepared on the other cores while this one is used.
    fileprivate func forEachBatch<Value: Sendable>(
        of size: Int, preparedBy prepare: @escaping @Sendable (Int) -> Value, _ use: ([Value]) throws -> Void
    ) rethrows {
        nonisolated(unsafe) var ready: [Value] = []
        let helper = DispatchQueue(label: "import")
        for batch in indices.chunked(by: size) + [0..<0] {
            let (current, isDone) = (ready, DispatchSemaphore(value: 0))
            helper.async {
                ready = batch.chunked(by: 100).concurrentlyFlatMap { prepare(self[$0]) }
                isDone.signal()
            }
            defer { isDone.wait() }
            if !current.isEmpty { try use(current) }
        }
    }
}
