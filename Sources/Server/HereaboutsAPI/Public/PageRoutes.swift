import Foundation
import HereaboutsAssets
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText
import HereaboutsTiles

/// Serves the two web apps, with their scripts and styles, and the OpenAPI document that describes the API.
///
/// The *editor* is the newsroom's app, and the *reader* is the public map of stories. The files are compiled into the
/// program, and the `hereabouts_…` C functions return their text. No file has any story in it, since the pages' scripts
/// fetch those.
struct PageRoutes: RouteGroup {
    private static let mediaTypesByExtension = [
        "js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8", "svg": "image/svg+xml",
    ]

    private let site: Site
    private let assetsByName = Self.builtInAssets()
    private let openAPI = Self.file(hereabouts_openapi())

    init(site: Site) {
        self.site = site
    }

    /// `work` names the queue of threads that runs each handler.
    ///
    /// - `.fromMemory` means no queue: the handler answers at once. A handler that reads the settings from the database
    ///   needs a queue.
    /// - `.editorPage` needs no sign-in.
    /// - A page loads many assets, so each counts as a tenth of a request towards the rate limit.
    var routes: [Route] {
        [
            Route("GET", "/", access: .anyone, work: .fromMemory, home),
            Route("GET", "/openapi.json", access: .anyone, work: .fromMemory) { context in
                Response(openAPI, for: context.request, cacheControl: "no-cache")
            },
            Route("GET", "/editor", access: .editorPage, work: .publicReads) { context in
                // The page's addresses are relative, and would lead astray from "/editor/".
                if context.request.endsWithSlash {
                    return Response(status: 302, type: nil).with("Location", "../editor")
                }
                return try page("editor.html", framedBy: "'none'")
            },
            Route("GET", "/reader", access: .anyone, work: .publicReads) { _ in
                try page("reader.html", framedBy: "*")
            },
            Route("GET", "/reader/site.json", access: .anyone, work: .publicReads, readerSettings),
            Route("GET", "/assets/{name}", access: .anyone, work: .fromMemory, rateLimitCost: .oneTenth, asset),
        ]
    }

    /// Sends a browser to the editor, by an address relative to this one, and tells a program where the API is
    /// described.
    private func home(_ context: RequestContext) -> Response {
        if context.request.header("accept")?.contains("text/html") == true {
            return Response(status: 302, type: nil).with("Location", "editor")
        }
        return Response(json: ["name": "Hereabouts", "openapi": "/openapi.json"]).with("Vary", "Accept")
    }

    private func readerSettings(_ context: RequestContext) throws -> Response {
        let settings = try site.database.read { try $0.site.settings() }
        // A point among the site's stories. The map opens there unless an admin has set the area that it opens on.
        let start = site.tiles.snapshot.typicalPlaceCenter.map {
            ["lat": $0.latitude, "lon": $0.longitude] as JSONValue
        }
        let baseMap = BaseMapRoutes.json(for: site, settings: settings)
        return Response(json: settings.publicJSON + ["start": start, "own_base_map": baseMap]).with(
            "Cache-Control", "no-cache")
    }

    private func asset(_ context: RequestContext) throws -> Response {
        let name = context.pathParameter("name")
        let fileExtension = String(name.split(separator: ".").last ?? "")
        guard let type = Self.mediaTypesByExtension[fileExtension], let asset = assetsByName[name] else {
            throw HTTPError.notFound("there is no such file")
        }
        return Response(asset, type: type, for: context.request, cacheControl: "no-cache")
            .with("X-Content-Type-Options", "nosniff")
    }

    /// Serves an HTML page. Its Content-Security-Policy lets the browser reach only this server, and the server of the
    /// background map's images if an admin has chosen one.
    ///
    /// - Parameter ancestors: The sites that may show the page in a frame, as a Content-Security-Policy names them.
    private func page(_ name: String, framedBy ancestors: String) throws -> Response {
        let mapTiles = try site.database.read { try $0.site.settings().baseMapURLTemplate }
        var imageSources = ["'self'", "data:"]
        if let mapOrigin = Self.policySource(ofMapTiles: mapTiles) { imageSources.append(mapOrigin) }
        let policy = [
            "default-src 'none'", "script-src 'self'", "style-src 'self'",
            "img-src " + imageSources.joined(separator: " "), "connect-src 'self'", "base-uri 'none'",
            "media-src 'self'", "form-action 'none'", "frame-ancestors \(ancestors)",
        ]
        return Response(type: "text/html; charset=utf-8", body: assetsByName[name]?.bytes ?? [])
            .with("Content-Security-Policy", policy.joined(separator: "; "))
            // OpenStreetMap's tiles need a referrer, and the origin is enough.
            .with("Referrer-Policy", "strict-origin")
            // A browser would otherwise look up the hosts of the links that a page shows.
            .with("X-DNS-Prefetch-Control", "off")
            .with("Cache-Control", "no-cache")
    }

    /// The origin of the background map's images, as a Content-Security-Policy names it. Nil if the address is empty or
    /// has no such origin.
    ///
    /// In the address, `{s}` is the Leaflet map library's placeholder for a subdomain. So
    /// `https://{s}.tile.example.org/{z}/{x}/{y}.png` gives `https://*.tile.example.org`.
    private static func policySource(ofMapTiles address: String) -> String? {
        let origin =
            /(?<scheme>https?:\/\/)(?<wildcard>[a-z0-9-]*\{s\}[a-z0-9-]*\.)?(?<host>[a-z0-9.-]+(?::\d+)?)(?:[\/?]|$)/
        guard let match = address.lowercased().prefixMatch(of: origin) else { return nil }
        return "\(match.scheme)\(match.wildcard == nil ? "" : "*.")\(match.host)"
    }

    private static func builtInAssets() -> [String: PublicFile] {
        var assets = ["leaflet.js": file(hereabouts_leaflet_js()), "leaflet.css": file(hereabouts_leaflet_css())]
        // `hereabouts_editor_file` lists the files of both web apps. The list ends with an entry that has no name.
        for index in Int32(0)... {
            let entry = hereabouts_editor_file(index)
            guard let name = entry.name, let text = entry.text else { break }
            assets[String(cString: name)] = file(text)
        }
        return assets
    }

    private static func file(_ text: UnsafePointer<CChar>) -> PublicFile {
        PublicFile(Array(String(cString: text).utf8))
    }
}
