import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText

/// One change to many stories: those with the given ids, or all that the query's filter finds.
struct BulkRoutes {
    private enum Action: String, CaseIterable {
        case publish, withdraw, draft, delete
        case addCategory = "add_category"
        case removeCategory = "remove_category"
        case setEnd = "set_end"
        case setRadius = "set_radius"
        case setPriority = "set_priority"

        var deed: String {
            switch self {
            case .publish: "Published"
            case .withdraw: "Withdrew"
            case .draft: "Made drafts of"
            case .delete: "Deleted"
            case .addCategory: "Added a category to"
            case .removeCategory: "Took a category from"
            case .setEnd: "Set the end of"
            case .setRadius: "Set the radius of"
            case .setPriority: "Set the priority of"
            }
        }
    }

    let site: Site

    var routes: [Route] { [Route(editor: "POST", "/bulk", needing: .publish, apply)] }

    private func apply(_ call: Call) throws -> Response {
        let (fields, filter) = (try call.fields(), try StoryFilter(call, at: site.now()))
        let action: Action = try fields.required("action", .choice)
        let (change, chosen) = (try change(for: action, fields), try fields.optional("ids", .list(of: .string)))
        let status: StoryRecord.Status? =
            action == .publish ? .published : action == .withdraw ? .withdrawn : action == .draft ? .draft : nil
        let isTakedown = [.withdraw, .draft, .delete].contains(action)
        return try site.edit(as: call.label(.edit), priority: isTakedown ? .urgent : .ordinary) { edit in
            let ids =
                try chosen
                ?? edit.connection.rows("SELECT id FROM stories WHERE \(filter.sql)", filter.values) { $0.text(0) }
            // The filter may find more by now than the editor was shown.
            guard try chosen != nil || fields.required("count", .integer(in: 0...Int(1e15))) == ids.count else {
                throw HTTPError(409, "conflict", "the filter now finds \(ids.count) stories. Look at the list again")
            }
            let contributors = Set(try edit.connection.accounts().filter { $0.role == .contributor }.map(\.id))
            var (changed, skipped) = (0, [String: Int]())
            for id in ids {
                guard let record = try edit.connection.story(id) else { continue }
                do {
                    var story = try record.story
                    change(&story)
                    if chosen == nil { try refuseUnlessTicked(record, action, contributors: contributors, edit) }
                    guard action != .delete else {
                        try edit.delete(record)
                        changed += 1
                        continue
                    }
                    let result = try edit.save(story, as: status, by: .bulkEdit)
                    if result.outcome != .unchanged { changed += 1 }
                    if let objection = result.objection {
                        let reason = record.status == .published ? "it is now a draft, since \(objection)" : objection
                        skipped[reason, default: 0] += 1
                    }
                } catch let error as FieldError {
                    skipped[error.description, default: 0] += 1
                }
            }
            edit.label.summary = "\(action.deed) \(changed) \(changed == 1 ? "story" : "stories")"
            let reasons = skipped.sorted { $0.value > $1.value }.prefix(20).map {
                ["reason": $0.key, "count": $0.value] as JSONValue
            }
            let answer: JSONValue = [
                "changed": changed, "summary": edit.label.summary, "skipped": reasons, "revision": edit.takenRevision,
            ]
            return Response(json: answer + edit.silenced.json)
        }
    }

    /// A filter may find stories that the editor has not looked at, and would not want to make public.
    private func refuseUnlessTicked(_ record: StoryRecord, _ action: Action, contributors: Set<String>, _ edit: Edit)
        throws
    {
        if record.status == .withdrawn, action == .publish || action == .draft {
            throw FieldError(
                "it was withdrawn. Tick it to \(action == .publish ? "publish it again" : "make it a draft")")
        }
        guard record.status == .draft, action == .publish else { return }
        if contributors.contains(record.origin.owner) {
            throw FieldError("it is a contributor's draft. Tick it to publish it")
        }
        if record.safeguards.wasTakenDown, try !wasMadeDraftInBulk(record, edit) {
            throw FieldError("an editor took it down. Tick it to publish it again")
        }
    }

    /// Such stories were put aside together, as a guide is out of season, and may be brought back together.
    private func wasMadeDraftInBulk(_ record: StoryRecord, _ edit: Edit) throws -> Bool {
        let history = try edit.connection.history(of: record.id, from: record.origin.batch)
        guard let last = history.last(where: { $0.before?.status != .draft }) else { return false }
        return try edit.connection.change(last.revision)?.label.summary.hasPrefix(Action.draft.deed) ?? false
    }

    private func change(for action: Action, _ fields: JSONFields) throws(FieldError) -> (inout Story) -> Void {
        switch action {
        case .publish, .withdraw, .draft, .delete: return { _ in }
        case .addCategory, .removeCategory:
            let name = try fields.required("value", .text("a category") { $0.trimmed.isEmpty ? nil : $0.trimmed })
            return { story in
                let isListed = story.categories.contains { $0.searchable == name.searchable }
                if action == .removeCategory {
                    story.categories.removeAll { $0.searchable == name.searchable }
                } else if !isListed {
                    story.categories.append(name)
                }
            }
        case .setEnd:
            let end = try fields.optional("value", .time)
            return { $0.schedule.end = end }
        case .setPriority:
            let priority = try fields.required("value", .integer(in: -1_000_000...1_000_000))
            return { $0.priority = priority }
        case .setRadius:
            let meters = try fields.required("value", .number(in: 1...Story.largestRadiusMeters))
            return { story in
                for (index, place) in story.places.enumerated() where place.area.polygons.isEmpty {
                    story.places[index].area = Area(GeoCircle(center: place.area.bounds.center, radiusMeters: meters))
                }
            }
        }
    }
}
