import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// One change to many stories: those whose `ids` the body gives, or else all that the query's filter finds.
struct BulkRoutes: RouteGroup {
    private static let mostReasonsListed = 20

    let site: Site

    var routes: [Route] { [Route("POST", "/editor/api/bulk", access: .person(.publish), work: .edits, apply)] }

    private func apply(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let filter = try context.queryStoryFilter(at: site.now())
        let action = try BulkAction(fields)
        let selection: BulkEdit.Selection =
            if let ids = try fields.optional("ids", .list(of: .string)) {
                .ticked(ids: ids)
            } else {
                .filtered(filter, expectedCount: try fields.required("count", .integer(in: 0...Int.largestInJSON)))
            }

        return try site.edit(as: context.label(.edit), priority: action.isTakedown ? .urgent : .ordinary) { edit in
            let contributorIDs = Set(try edit.connection.accounts.all(withRole: .contributor).map(\.id))
            let report = try BulkEdit(action, on: selection, contributorIDs: contributorIDs).run(in: edit)

            let commonestFirst = report.skippedCounts.sorted { $0.value > $1.value }.prefix(Self.mostReasonsListed)
            let skipped = commonestFirst.map { reason, count -> JSONValue in ["reason": reason, "count": count] }
            let answer: JSONValue = [
                "changed": report.changedCount, "summary": edit.label.summary, "skipped": skipped,
                "revision": edit.takenRevision,
            ]
            return Response(json: answer + edit.silenced.json)
        }
    }
}
