import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

/// Pictures for stories. The public gets one only while a live story uses it, and the newsroom at any time.
struct ImageRoutes {
    /// The kinds that a notification can show. SVG is not among them, and could hold a script.
    private static let kinds: [(start: [UInt8], suffix: String, type: String)] = [
        ([0xFF, 0xD8, 0xFF], "jpg", "image/jpeg"), ([0x89, 0x50, 0x4E, 0x47], "png", "image/png"),
        (Array("GIF8".utf8), "gif", "image/gif"),
    ]

    private static let pageSize = 60
    /// How many of the stories that use an image its entry in the list names.
    private static let mostStoriesNamed = 3
    private static let missing = HTTPError(404, "not_found", "there is no such image")

    let site: Site
    /// How long a cache may answer without asking again.
    let cacheSeconds: Int

    var routes: [Route] {
        [
            Route(public: "/v1/images/{name}", work: .publicReads, showToPublic),
            Route(editor: "GET", "/images", needing: .read, list),
            Route(editor: "POST", "/images", needing: .draft, upload),
            Route(editor: "GET", "/images/{name}", needing: .read) { call in
                try site.database.read { try response(withImage: call.values[0], $0) }
            },
            Route(editor: "DELETE", "/images/{name}", needing: .publish, delete),
        ]
    }

    private func upload(_ call: Call) throws -> Response {
        let bytes = call.request.body
        guard let kind = Self.kinds.first(where: { bytes.starts(with: $0.start) }) else {
            throw FieldError("the image must be a JPEG, PNG or GIF", field: "image")
        }
        let name = "\(Sodium.hash(bytes)).\(kind.suffix)"
        try site.database.write { try $0.addImage(bytes, named: name) }
        return Response(status: 201, json: ["path": UploadedImage.pathPrefix + name])
    }

    /// A cache must ask again, as it does for a tile, so that a withdrawal reaches it.
    private func showToPublic(_ call: Call) throws -> Response {
        let name = call.values[0]
        return try site.database.read { connection in
            guard try connection.isImagePublic(name, at: site.now()) else { throw Self.missing }
            let tag = "\"\(name)\""
            let isHeld = call.request.header("if-none-match")?.contains(tag) == true
            let response = isHeld ? Response(status: 304, type: nil) : try response(withImage: name, connection)
            return response.with("ETag", tag).with("Cache-Control", "public, max-age=\(cacheSeconds), must-revalidate")
        }
    }

    private func response(withImage name: String, _ connection: Connection) throws -> Response {
        guard let bytes = try connection.image(named: name),
            let kind = Self.kinds.first(where: { bytes.starts(with: $0.start) })
        else { throw Self.missing }
        return Response(type: kind.type, body: bytes).with("X-Content-Type-Options", "nosniff")
            .with("Content-Security-Policy", "default-src 'none'; sandbox")
    }

    private func list(_ call: Call) throws -> Response {
        let cursor = try call.text("after") ?? ""
        return try site.database.read { connection in
            let names = try connection.imageNames(after: cursor, limit: Self.pageSize + 1)
            let images = try names.prefix(Self.pageSize).map { name -> JSONValue in
                let ids = try connection.storyIDs(usingImage: name)
                let stories = try ids.prefix(Self.mostStoriesNamed).compactMap { try connection.story($0)?.story.head }
                return [
                    "name": name, "is_public": try connection.isImagePublic(name, at: site.now()), "stories": stories,
                    "story_count": ids.count,
                ]
            }
            return Response(json: [
                "images": images, "next": names.count > Self.pageSize ? names[Self.pageSize - 1] : nil,
            ])
        }
    }

    private func delete(_ call: Call) throws -> Response {
        try site.edit(as: call.label(.settings, "Deleted an uploaded image"), priority: .urgent) { edit in
            guard try edit.deleteImage(named: call.values[0]) else { throw Self.missing }
            return .empty
        }
    }
}
