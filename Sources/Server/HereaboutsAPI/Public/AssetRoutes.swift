import HereaboutsAssets
import HereaboutsHTTP
import HereaboutsPages
import HereaboutsSite
import HereaboutsStories
import HereaboutsTiles

/// Serves the files that are compiled into the program: the editor's page, the scripts and styles of the editor and the
/// public site, and the OpenAPI document. None has any story in it.
struct AssetRoutes: RouteGroup {
    private let site: Site
    private let openAPI = PublicFile(Array(String(cString: hereabouts_openapi()).utf8))

    init(site: Site) {
        self.site = site
    }

    /// A page loads many assets, so each counts as a tenth of a request towards the rate limit.
    var routes: [Route] {
        [
            Route("GET", "/openapi.json", access: .anyone, work: .fromMemory) { context in
                Response(openAPI, for: context.request, cacheControl: "no-cache")
            },
            Route("GET", "/editor", access: .editorPage, work: .publicReads, editorPage),
            Route("GET", "/assets/{name}", access: .anyone, work: .fromMemory, rateLimitCost: .oneTenth) { context in
                try Self.serve(WebAsset.editor[context.pathParameter("name")], for: context)
            },
            Route("GET", "/assets/{folder}/{name}", access: .anyone, work: .fromMemory, rateLimitCost: .oneTenth) {
                context in
                let path = "assets/\(context.pathParameter("folder"))/\(context.pathParameter("name"))"
                return try Self.serve(WebAsset.ofPublicSite[path], for: context)
            },
            // A service worker can serve only the pages beside and below it, so it stands at the root.
            Route("GET", "/service-worker.js", access: .anyone, work: .fromMemory) { context in
                try Self.serve(WebAsset.ofPublicSite["service-worker.js"], for: context)
            },
        ]
    }

    private static func serve(_ asset: WebAsset?, for context: RequestContext) throws(HTTPError) -> Response {
        guard let asset else { throw .notFound("there is no such file") }
        return Response(asset.file, type: asset.mediaType, for: context.request, cacheControl: "no-cache")
            .with("X-Content-Type-Options", "nosniff")
    }

    /// Its Content-Security-Policy lets the browser reach only this server, and any provider of the base map.
    private func editorPage(_ context: RequestContext) throws -> Response {
        let provider = try site.database.read { try $0.site.settings().baseMapPolicySource }
        let imageSources = ["'self'", "data:"] + [provider].compactMap(\.self)
        let policy = [
            "default-src 'none'", "script-src 'self'", "style-src 'self'",
            "img-src " + imageSources.joined(separator: " "), "media-src 'self'", "connect-src 'self'",
            "base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'",
        ]
        return Response(type: MediaType.html, body: WebAsset.editorPage)
            .withPageHeaders(policy: policy.joined(separator: "; "))
            .with("Cache-Control", "no-cache")
    }
}

extension Response {
    /// Adds the headers that every HTML page has.
    ///
    /// - Parameter policy: Its Content-Security-Policy.
    consuming func withPageHeaders(policy: String) -> Response {
        with("Content-Security-Policy", policy)
            // OpenStreetMap's tiles need a referrer, and the origin is enough.
            .with("Referrer-Policy", "strict-origin")
            // A browser would otherwise look up the hosts of the links that a page shows.
            .with("X-DNS-Prefetch-Control", "off")
    }
}
