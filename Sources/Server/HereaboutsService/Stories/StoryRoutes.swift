import Foundation
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// The editing API.
struct StoryRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/v1/stories", needing: .read, list), Route("POST", "/v1/stories", needing: .draft, create),
            Route("GET", "/v1/stories/{id}", needing: .read, show),
            Route("PUT", "/v1/stories/{id}", needing: .draft, replace),
            Route("DELETE", "/v1/stories/{id}", needing: .draft, delete),
            Route("POST", "/v1/stories/{id}/publish", needing: .publish) { try setStatus(.published, $0) },
            Route("POST", "/v1/stories/{id}/withdraw", needing: .publish) { try setStatus(.withdrawn, $0) },
        ]
    }

    private func list(_ call: Call) throws -> Response {
        let (limit, search, cursor) = (
            try call.integer("limit", in: 1...200) ?? 50, try call.text("q") ?? "", try call.text("after") ?? ""
        )
        let status = try call.parameter("status", "draft, published or withdrawn", StoryRecord.Status.init)
        guard search.utf8.count <= 400 else { throw FieldError("q is longer than 400 bytes", field: "q") }
        let found = try site.database.read {
            try $0.stories(matching: search, status: status, after: cursor, limit: limit + 1)
        }
        return Response(json: [
            "stories": Array(found.prefix(limit)), "next": found.count > limit ? found[limit - 1].id.json : .null,
        ])
    }

    private func show(_ call: Call) throws -> Response {
        try site.database.read { try respond(with: record(call, $0), $0) }
    }

    private func create(_ call: Call) throws -> Response {
        let (story, status) = try read(call, defaultID: UUID().uuidString.lowercased())
        return try site.edit(as: call.label(.edit, "Made \(story.title.quoted)")) { edit in
            guard try edit.connection.story(story.id) == nil else {
                throw HTTPError(409, "already_exists", "a story with this id exists. Change it with PUT", field: "id")
            }
            try edit.create(story, as: status ?? .draft, owner: call.caller?.account?.id ?? "")
            var response = try respond(with: record(story.id, edit.connection), edit.connection)
            response.status = 201
            return response.with(
                "Location", "/v1/stories/" + (story.id.addingPercentEncoding(withAllowedCharacters: .unreserved) ?? ""))
        }
    }

    private func replace(_ call: Call) throws -> Response {
        let (story, status) = try read(call, defaultID: call.values[0])
        guard story.id.utf8.elementsEqual(call.values[0].utf8) else {
            throw FieldError("a story's id cannot be changed", field: "id")
        }
        let confirmsSensitive = try call.fields().optional("confirm_sensitive", .bool) ?? false
        // An edit to a published story may be a withdrawal, or the removal of a name.
        let isPublished = try site.database.read { try $0.story(story.id)?.status == .published }
        let label = call.label(.edit, "Edited \(story.title.quoted)")
        return try site.edit(as: label, priority: isPublished ? .urgent : .ordinary) { edit in
            let old = try record(call, edit.connection)
            try call.requireRight(toChange: old)
            try call.requireVersion(old.version)
            if call.request.header("if-match") == "*", edit.wasEditedByAnother(old.safeguards) {
                try edit.overwrite(old, with: story, as: status, approvesCategories: confirmsSensitive)
            } else {
                try edit.save(story, as: status, by: confirmsSensitive ? .personPublishing : .person)
            }
            return try respond(with: record(call, edit.connection), edit.connection)
        }
    }

    private func delete(_ call: Call) throws -> Response {
        try site.edit(as: call.label(.edit), priority: .urgent) { edit in
            let old = try record(call, edit.connection)
            try call.requireRight(toChange: old)
            try call.requireVersion(old.version)
            edit.label.summary = "Deleted \(try old.story.title.quoted)"
            try edit.delete(old)
            return .empty
        }
    }

    /// The version is optional here, since changing only the status can lose nobody's words.
    private func setStatus(_ status: StoryRecord.Status, _ call: Call) throws -> Response {
        let isPublishing = status == .published
        return try site.edit(as: call.label(.edit), priority: isPublishing ? .ordinary : .urgent) { edit in
            let old = try record(call, edit.connection)
            try call.requireVersion(old.version, mayBeOmitted: true)
            edit.label.summary = "\(isPublishing ? "Published" : "Withdrew") \(try old.story.title.quoted)"
            try edit.save(old.story, as: status, by: isPublishing ? .personPublishing : .person)
            return try respond(with: record(call, edit.connection), edit.connection)
        }
    }

    /// The status is nil if the body gives none. Throws if the caller may not set it.
    private func read(_ call: Call, defaultID: String) throws -> (Story, StoryRecord.Status?) {
        let body = try call.json()
        let fields = try JSONFields(body["id"] == nil ? body + ["id": defaultID] : body)
        // A program may send back the members that it was given.
        let readOnly = ["version", "updated", "note", "silenced"]
        try fields.allowOnly(Story.jsonKeys + ["status", "confirm_sensitive"] + readOnly)
        _ = try fields.each("places") { _, place throws(FieldError) in try place.allowOnly(Place.jsonKeys) }
        _ = try fields.optional("route", .choice) as DealRoute?
        _ = try fields.optional("confirm_sensitive", .bool)
        let story = try Story(fields)
        let status: StoryRecord.Status? = try fields.optional("status", .choice)
        if status ?? .draft != .draft { try call.require(.publish) }
        return (story, status)
    }

    private func record(_ call: Call, _ connection: Connection) throws -> StoryRecord {
        try record(call.values[0], connection)
    }

    private func record(_ id: String, _ connection: Connection) throws -> StoryRecord {
        guard let record = try connection.story(id) else { throw HTTPError(404, "not_found", "there is no such story") }
        return record
    }

    private func respond(with record: StoryRecord, _ connection: Connection) throws -> Response {
        let silenced = try connection.areas().silencedPlaces(of: record.story)
        return Response(json: record.json + ["silenced": silenced.isEmpty ? nil : silenced]).with(
            "ETag", "\"\(record.version)\"")
    }
}

extension CharacterSet {
    static let unreserved = CharacterSet(
        charactersIn: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~")
}
