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

    /// `work` names the queue of threads that runs its handler.
    var routes: [Route] { [Route("POST", "/editor/api/bulk", access: .person(.publish), work: .edits, apply)] }

    private func apply(_ context: RequestContext) throws -> Response {
        let action = try BulkAction(context.bodyFields())
        let selection = try Self.selection(in: context, at: site.now())
        let storyEditor = StoryEditor(site: site, caller: try context.signedInCaller())
        let outcome = try storyEditor.apply(action, to: selection)

        let skipped = Self.reasons(outcome.report.skippedCounts)
        let answer: JSONValue = [
            "changed": outcome.report.changedCount, "summary": outcome.summary, "skipped": skipped,
            "revision": outcome.revision,
        ]
        // `silenced` lists any places that will not alert, because they reach into an area where nothing may alert,
        // such as one round a school.
        return Response(json: answer + outcome.silenced.json)
    }

    /// The stories that a request is about. "Ticked" stories are those that the editor picked one by one in the list.
    static func selection(in context: RequestContext, at now: Date) throws -> BulkEdit.Selection {
        let fields = try context.bodyFields()
        let filter = try context.queryStoryFilter(at: now)
        if let ids = try fields.optional("ids", .list(of: .string)) { return .ticked(ids: ids) }
        return .filtered(filter, expectedCount: try fields.required("count", .integer(in: 0...Int.largestInJSON)))
    }

    /// The commonest reasons for skipping stories, each with its count.
    static func reasons(_ countsByReason: [String: Int]) -> [JSONValue] {
        let commonestFirst = countsByReason.sorted { $0.value > $1.value }.prefix(mostReasonsListed)
        return commonestFirst.map { reason, count in ["reason": reason, "count": count] }
    }
}
