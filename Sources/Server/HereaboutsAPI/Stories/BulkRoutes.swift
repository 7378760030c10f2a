import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// The route that makes one change, such as publishing or deleting, to many stories at once.
///
/// It applies to the stories whose `ids` the body gives. If there is no such list, it applies to all the stories that
/// the query's filter finds. The body must then give the `count` that the editor was shown, and the change is refused
/// if the filter now finds a different number.
struct BulkRoutes: RouteGroup {
    /// How many of the reasons for skipping stories the answer lists.
    private static let mostReasonsListed = 20

    let site: Site

    /// Only a signed-in person who may publish can call it. `work` names the queue of threads that runs its handler.
    var routes: [Route] { [Route("POST", "/editor/api/bulk", access: .person(.publish), work: .edits, apply)] }

    private func apply(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let filter = try context.queryStoryFilter(at: site.now())
        let action = try BulkAction(fields)
        // "Ticked" stories are those that the editor picked one by one in the list.
        let selection: BulkEdit.Selection =
            if let ids = try fields.optional("ids", .list(of: .string)) {
                .ticked(ids: ids)
            } else {
                .filtered(filter, expectedCount: try fields.required("count", .integer(in: 0...Int.largestInJSON)))
            }

        // This is one transaction, and one entry in the site's history. A takedown removes stories from public view. It
        // is `.urgent`, which lets it use the disk space held in reserve, so that it works on a full disk.
        let historyEntry = context.label(.edit)
        return try site.edit(as: historyEntry, priority: action.isTakedown ? .urgent : .ordinary) { edit in
            // Contributors are people who may write only drafts. Publishing by a filter skips their drafts, so that
            // each is published only by an editor who has picked it out.
            let contributorIDs = Set(try edit.connection.accounts.all(withRole: .contributor).map(\.id))
            let report = try BulkEdit(action, on: selection, contributorIDs: contributorIDs).run(in: edit)

            let commonestFirst = report.skippedCounts.sorted { $0.value > $1.value }.prefix(Self.mostReasonsListed)
            let skipped = commonestFirst.map { reason, count -> JSONValue in ["reason": reason, "count": count] }
            // The revision is the number under which the history lists the change. It is nil if nothing changed.
            let answer: JSONValue = [
                "changed": report.changedCount, "summary": edit.label.summary, "skipped": skipped,
                "revision": edit.takenRevision,
            ]
            // `+` merges two JSON objects. `silenced` lists any places that will not alert, because they reach into an
            // area where nothing may alert, such as one round a school.
            return Response(json: answer + edit.silenced.json)
        }
    }
}
