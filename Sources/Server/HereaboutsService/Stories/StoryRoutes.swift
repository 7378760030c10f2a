import Foundation
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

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
        try site.database.read { respond(with: try record(call, $0)) }
    }

    private func create(_ call: Call) throws -> Response {
        let (story, status) = try read(call, defaultID: UUID().uuidString.lowercased())
        return try site.edit(as: call.label(.edit, "Made \(story.title.quoted)")) { edit in
            guard try edit.connection.story(story.id) == nil else {
                throw HTTPError(409, "already_exists", "a story with this id exists. Change it with PUT", field: "id")
            }
            var response = try save(story, as: status ?? .draft, call, edit)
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
        return try site.edit(as: call.label(.edit, "Edited \(story.title.quoted)")) { edit in
            let old = try record(call, edit.connection)
            try call.requireRight(toChange: old)
            try call.requireVersion(old.version)
            return try save(story, as: status ?? old.status, call, edit)
        }
    }

    private func delete(_ call: Call) throws -> Response {
        try site.edit(as: call.label(.edit)) { edit in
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
        try site.edit(as: call.label(.edit)) { edit in
            let old = try record(call, edit.connection)
            try call.requireVersion(old.version, mayBeOmitted: true)
            edit.label.summary = "\(status == .published ? "Published" : "Withdrew") \(try old.story.title.quoted)"
            return try save(old.story, as: status, call, edit)
        }
    }

    private func read(_ call: Call, defaultID: String) throws -> (Story, StoryRecord.Status?) {
        let body = try call.json()
        let fields = try JSONFields(body["id"] == nil ? body + ["id": defaultID] : body)
        try fields.allowOnly(Story.members + ["status", "version", "updated"])
        _ = try fields.each("places") { _, place throws(FieldError) in try place.allowOnly(Place.members) }
        _ = try fields.optional("route", .choice) as DealRoute?
        return (try Story(fields), try fields.optional("status", .choice))
    }

    private func save(_ story: Story, as status: StoryRecord.Status, _ call: Call, _ edit: Edit) throws -> Response {
        if status != .draft { try call.require(.publish) }
        try edit.save(story, as: status, owner: call.caller?.account?.id ?? "")
        return respond(with: try record(story.id, edit.connection))
    }

    private func record(_ call: Call, _ connection: Connection) throws -> StoryRecord {
        try record(call.values[0], connection)
    }

    private func record(_ id: String, _ connection: Connection) throws -> StoryRecord {
        guard let record = try connection.story(id) else { throw HTTPError(404, "not_found", "there is no such story") }
        return record
    }

    private func respond(with record: StoryRecord) -> Response {
        Response(json: record.json).with("ETag", "\"\(record.version)\"")
    }
}

extension CharacterSet {
    static let unreserved = CharacterSet(
        charactersIn: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~")
}
