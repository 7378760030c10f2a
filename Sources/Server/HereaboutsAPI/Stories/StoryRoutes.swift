import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// The editing API, by which programs and the editor's pages read and write stories one at a time.
///
/// Each story has a version number. A write gives the version that its author last read, and is refused if the story
/// has changed since.
///
/// `site.edit` runs one database transaction, which the site's history of changes lists under the given label. An
/// `.urgent` write may use the disk space that is held in reserve, so it works even when the disk is full.
struct StoryRoutes: RouteGroup {
    /// The body of a request that makes or replaces a story.
    private struct StoryBody {
        /// The server adds these members to a story that it returns. They are allowed and ignored here, so that a
        /// program can send back what it was given.
        private static let readOnlyMembers = ["version", "updated", "note", "silenced"]

        let story: Story
        /// Nil if the body gives none.
        let status: StoryRecord.Status?
        /// Whether the caller confirms that the story may be published in categories that an admin has marked as
        /// sensitive.
        let confirmsSensitiveCategories: Bool

        /// Reads the request's body. The story gets `defaultID` if the body has no id.
        ///
        /// Throws if the body has an unknown member, or a status that the caller may not set.
        init(_ context: RequestContext, defaultID: String) throws {
            let json = try context.bodyJSON()
            let fields = try JSONFields(json["id"] == nil ? json + ["id": defaultID] : json)
            try fields.allowOnly(Story.jsonKeys + ["status", "confirm_sensitive"] + Self.readOnlyMembers)
            // This only checks that no place has an unknown member. `Story(fields)` reads the places.
            _ = try fields.each("places") { _, place throws(FieldError) in try place.allowOnly(Place.jsonKeys) }
            // A deal's `route` is the way in which it reaches phones. `Story(fields)` tolerates an unknown one, since
            // phones use the same parser and must accept what a newer server sends. In a request an unknown route is a
            // mistake, so this line reads it only in order to throw.
            _ = try fields.optional("route", .choice) as DealRoute?

            confirmsSensitiveCategories = try fields.optional("confirm_sensitive", .bool) ?? false
            story = try Story(fields)
            status = try fields.optional("status", .choice)
            try context.signedInCaller().requireRight(toSet: status)
        }
    }

    private static let pageSizes = 1...200
    private static let defaultPageSize = 50

    let site: Site

    /// In each route, `access` gives the scope that the caller's API key or role must have: to read stories, to write
    /// drafts too, or also to change what is public. `work` names the queue of threads that runs the handler.
    var routes: [Route] {
        [
            Route("GET", "/v1/stories", access: .keyOrPerson(.read), work: .reads, list),
            Route("POST", "/v1/stories", access: .keyOrPerson(.draft), work: .edits, create),
            Route("GET", "/v1/stories/{id}", access: .keyOrPerson(.read), work: .reads, show),
            Route("PUT", "/v1/stories/{id}", access: .keyOrPerson(.draft), work: .edits, replace),
            Route("DELETE", "/v1/stories/{id}", access: .keyOrPerson(.draft), work: .edits, delete),
            Route("POST", "/v1/stories/{id}/publish", access: .keyOrPerson(.publish), work: .edits) { context in
                try changeStatus(context, priority: .ordinary) { edit, record in try edit.publish(record) }
            },
            Route("POST", "/v1/stories/{id}/withdraw", access: .keyOrPerson(.publish), work: .edits) { context in
                try changeStatus(context, priority: .urgent) { edit, record in try edit.withdraw(record) }
            },
        ]
    }

    private func list(_ context: RequestContext) throws -> Response {
        let limit = try context.queryInteger("limit", in: Self.pageSizes) ?? Self.defaultPageSize
        var filter = StoryFilter()
        filter.search = try context.querySearch()
        let cursor = try context.queryText("after") ?? ""
        let status = try context.queryValue(
            "status", expected: "draft, published or withdrawn", parse: StoryRecord.Status.init)
        filter.statuses = status.map { [$0] }

        // Asking for one story more than a page holds shows whether there is another page.
        let found = try site.database.read {
            try $0.stories(matching: filter).records(afterID: cursor, limit: limit + 1)
        }
        let nextCursor = found.count > limit ? found[limit - 1].id.json : .null
        return Response(json: ["stories": Array(found.prefix(limit)), "next": nextCursor])
    }

    private func show(_ context: RequestContext) throws -> Response {
        try site.database.read { try response(withStory: context.pathParameter("id"), $0) }
    }

    private func create(_ context: RequestContext) throws -> Response {
        let body = try StoryBody(context, defaultID: UUID().uuidString.lowercased())
        let story = body.story
        var response = try site.edit(as: context.label(.edit, "Made \(story.title.quoted)")) { edit in
            try edit.create(story, as: body.status ?? .draft, owner: context.accountID)
            return try self.response(withStory: story.id, edit.connection)
        }
        response.status = 201
        return response.with("Location", "/v1/stories/" + story.id.percentEncoded)
    }

    private func replace(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let body = try StoryBody(context, defaultID: id)
        // The bytes are compared, since Swift's `==` takes "é" and "e" with a combining accent to be equal, and the
        // database does not.
        guard body.story.id.utf8.elementsEqual(id.utf8) else {
            throw FieldError("a story's id cannot be changed", field: "id")
        }

        // An edit to a published story may withdraw it, or remove a person's name from it, so it is urgent.
        let isPublished = try site.database.read { try $0.stories.record(id: id)?.status == .published }
        let label = context.label(.edit, "Edited \(body.story.title.quoted)")
        return try site.edit(as: label, priority: isPublished ? .urgent : .ordinary) { edit in
            // With `If-Match: *` the caller overwrites the stored story without having read it, so `hasReadStored` is
            // false. `edit.replace` then refuses to undo a protective edit by somebody else, such as the removal of a
            // place.
            try edit.replace(
                recordToChange(context, edit.connection), with: body.story, as: body.status,
                hasReadStored: !context.overwritesAnyVersion, approvesCategories: body.confirmsSensitiveCategories)
            return try response(withStory: id, edit.connection)
        }
    }

    private func delete(_ context: RequestContext) throws -> Response {
        try site.edit(as: context.label(.edit), priority: .urgent) { edit in
            let record = try recordToChange(context, edit.connection)
            // The label began with no summary, since the title is not known until the story has been read.
            edit.label.summary = "Deleted \(try record.story.title.quoted)"
            try edit.delete(record)
        }
        return .empty
    }

    /// The version is optional here, since changing only the status can lose nobody's words.
    private func changeStatus(
        _ context: RequestContext, priority: Database.Priority, _ change: (EditTransaction, StoryRecord) throws -> Void
    ) throws -> Response {
        try site.edit(as: context.label(.edit), priority: priority) { edit in
            let record = try edit.connection.stories.existingRecord(id: context.pathParameter("id"))
            try context.checkVersionIfGiven(record.version)
            try change(edit, record)
            return try response(withStory: record.id, edit.connection)
        }
    }

    /// The story that the path names. Throws unless the caller may change it, and has given its present version.
    private func recordToChange(_ context: RequestContext, _ connection: Connection) throws -> StoryRecord {
        let record = try connection.stories.existingRecord(id: context.pathParameter("id"))
        try context.signedInCaller().requireRight(toChange: record)
        try context.requireVersion(record.version)
        return record
    }

    /// The story's JSON, with a list of any places that are silenced. A place is *silenced* if it reaches into a
    /// no-alert area, such as one round a school, and so never alerts.
    private func response(withStory id: String, _ connection: Connection) throws -> Response {
        let record = try connection.stories.existingRecord(id: id)
        let silenced = try connection.noAlertAreas.all().silencedPlaces(of: record.story)
        let json = record.json + ["silenced": silenced.isEmpty ? nil : silenced]
        // The version is sent as the ETag, which a later write gives back in If-Match.
        return Response(json: json).tagged(version: record.version)
    }
}
