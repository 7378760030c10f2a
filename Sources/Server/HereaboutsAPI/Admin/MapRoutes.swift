import HereaboutsHTTP
import HereaboutsMaps
import HereaboutsOSM
import HereaboutsSite
import HereaboutsText

/// The routes by which an admin uploads, watches and removes the local map.
///
/// The page calls `beginUpload`, then `addPart` for each part of the extract, and then `build`. It calls `show` to
/// follow the progress.
struct MapRoutes: RouteGroup {
    let site: Site

    private var uploader: MapUploader { MapUploader(database: site.database) }

    var routes: [Route] {
        [
            Route("GET", "/editor/api/local-map", access: .person(.admin), work: .reads, show),
            Route("DELETE", "/editor/api/local-map", access: .person(.admin), work: .edits, remove),
            Route("POST", "/editor/api/local-map/uploads", access: .person(.admin), work: .edits, beginUpload),
            // An extract may have thousands of parts, which would flood the log.
            Route(
                "PUT", "/editor/api/local-map/uploads/{id}", access: .person(.admin), work: .edits, isPolled: true,
                addPart),
            Route("POST", "/editor/api/local-map/uploads/{id}/build", access: .person(.admin), work: .edits, build),
            Route("DELETE", "/editor/api/local-map/uploads/{id}", access: .person(.admin), work: .edits, cancel),
        ]
    }

    private func show(_ context: RequestContext) throws -> Response {
        // The upload is read first. If its build ends in between, the answer then has both, and never neither.
        let status: JSONValue = ["upload": try uploader.current(), "largest_size": MapBuilder.largestExtractBytes]
        do {
            return Response(json: status + ["map": try site.maps.current()?.map.summary.json])
        } catch {
            // The page must still open, since a new upload is the cure for a damaged map.
            return Response(json: status + ["fault": "\(error)"])
        }
    }

    private func remove(_ context: RequestContext) throws -> Response {
        try site.maps.remove(by: context.author)
        return .empty
    }

    private func beginUpload(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let name = try fields.required("name", .string)
        let byteCount = try fields.required("size", .integer(in: 0...Int.largestInJSON))
        return Response(json: try uploader.begin(name: name, byteCount: byteCount, by: context.author).json)
    }

    /// The query's `start` is the offset in bytes of the part within the extract.
    private func addPart(_ context: RequestContext) throws -> Response {
        let start = try context.queryInteger("start", in: 0...MapBuilder.largestExtractBytes) ?? 0
        try uploader.addPart(context.request.body, at: start, toUpload: context.pathParameter("id"))
        return .empty
    }

    private func build(_ context: RequestContext) throws -> Response {
        let allowsSmaller = try context.bodyFields().optional("allow_smaller", .bool) ?? false
        try uploader.queueBuild(ofUpload: context.pathParameter("id"), allowsSmaller: allowsSmaller)
        return .empty
    }

    private func cancel(_ context: RequestContext) throws -> Response {
        try uploader.cancel(id: context.pathParameter("id"))
        return .empty
    }
}
