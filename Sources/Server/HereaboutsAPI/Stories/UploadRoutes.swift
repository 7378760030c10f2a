import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// The routes for the images and recordings that editors upload.
///
/// The newsroom can fetch any upload at any time. The public can fetch one only while a story that uses it is
/// published, and has started and not ended, or while it is the site's logo.
struct UploadRoutes: RouteGroup {
    private static let pageSize = 60

    let site: Site
    /// How long a cache may answer without asking again.
    let cacheSeconds: Int

    private var library: UploadLibrary { UploadLibrary(site: site) }

    /// `work` names the queue of threads that runs each handler.
    var routes: [Route] {
        routes(for: .image, named: "images") + routes(for: .audio, named: "audio") + [
            Route("POST", "/editor/api/images", access: .person(.draft), work: .edits, uploadImage),
            Route("PUT", "/editor/api/audio-uploads/{id}", access: .person(.draft), work: .edits, uploadAudioPart),
        ]
    }

    /// The routes that both kinds have.
    private func routes(for kind: UploadKind, named plural: String) -> [Route] {
        let path = "/editor/api/\(plural)"
        return [
            Route("GET", kind.pathPrefix + "{name}", access: .anyone, work: .publicReads) {
                try showToPublic(kind, $0)
            },
            Route("GET", path, access: .person(.read), work: .reads) { try list(kind, named: plural, $0) },
            Route("GET", path + "/{name}", access: .person(.read), work: .reads) { try showToNewsroom(kind, $0) },
            Route("DELETE", path + "/{name}", access: .person(.publish), work: .edits) { try delete(kind, $0) },
        ]
    }

    // MARK: Serving

    /// Caches may keep an upload for only `cacheSeconds`, so that it stops being served soon after its story is
    /// withdrawn.
    private func showToPublic(_ kind: UploadKind, _ context: RequestContext) throws -> Response {
        let name = context.pathParameter("name")
        let response = try library.readPublic(kind, named: name) { connection in
            try Response(upload: kind, named: name, in: connection, for: context.request)
        }
        return response.with("Cache-Control", Response.publicCacheControl(seconds: cacheSeconds))
    }

    private func showToNewsroom(_ kind: UploadKind, _ context: RequestContext) throws -> Response {
        try site.database.read { connection in
            try Response(upload: kind, named: context.pathParameter("name"), in: connection, for: context.request)
        }
    }

    // MARK: Listing

    /// One page of uploads. The answer's `next` is what to give as `after` for the following page, and is left out on
    /// the last.
    private func list(_ kind: UploadKind, named plural: String, _ context: RequestContext) throws -> Response {
        let cursor = try context.queryText("after") ?? ""
        return try site.database.read { connection in
            // Asking for one name more than a page holds shows whether there is another page.
            let names = try connection.uploads(kind).names(after: cursor, limit: Self.pageSize + 1)
            let entries = try names.prefix(Self.pageSize).map { try listEntry(forUpload: $0, connection) }
            let nextCursor = names.count > Self.pageSize ? names[Self.pageSize - 1] : nil
            return Response(json: [plural: entries, "next": nextCursor])
        }
    }

    private func listEntry(forUpload name: String, _ connection: Connection) throws -> JSONValue {
        let upload = try UploadSummary(ofUpload: name, in: connection, at: site.now())
        // `namedStories` has only the first few of the `storyCount` stories that use the upload.
        let stories = upload.namedStories.map(\.jsonWithoutPlaces)
        return [
            "name": upload.name, "is_public": upload.isPublic, "is_logo": upload.isLogo, "stories": stories,
            "story_count": upload.storyCount,
        ]
    }

    // MARK: Changing

    private func uploadImage(_ context: RequestContext) throws -> Response {
        let name = try library.add(UploadedImage(bytes: context.request.body))
        return Response(status: 201, json: ["path": UploadedImage.pathPrefix + name])
    }

    /// The query's `size` is that of the whole file, and `start` is the part's offset in it. A file that fits in one
    /// request needs neither. The answer to the last part has the recording's path.
    private func uploadAudioPart(_ context: RequestContext) throws -> Response {
        let bytes = context.request.body
        let start = try context.queryInteger("start", in: 0...UploadedAudio.largestBytes) ?? 0
        let size = try context.queryInteger("size", in: 0...Int.largestInJSON) ?? bytes.count
        let part = try AudioPart(bytes, at: start, ofUpload: context.pathParameter("id"), fileByteCount: size)
        guard let name = try library.add(part) else { return .empty }
        return Response(status: 201, json: ["path": UploadedAudio.pathPrefix + name])
    }

    private func delete(_ kind: UploadKind, _ context: RequestContext) throws -> Response {
        try library.delete(kind, named: context.pathParameter("name"), by: context.author)
        return .empty
    }
}
