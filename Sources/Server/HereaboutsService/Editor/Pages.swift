import Foundation
import HereaboutsAssets
import HereaboutsHTTP
import HereaboutsText

/// The editor's and the reader's pages, with their scripts and styles. They hold no story: a script fetches those.
struct Pages {
    private static let types = [
        "js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8", "svg": "image/svg+xml",
    ]

    private let site: Site
    private let assets: [String: Document]

    init(site: Site) {
        var files: [String: [UInt8]] = [:]
        for index in 0... {
            guard case let file = hereabouts_editor_file(Int32(index)), let name = file.name, let text = file.text
            else { break }
            files[String(cString: name)] = Array(String(cString: text).utf8)
        }
        files["leaflet.js"] = Array(String(cString: hereabouts_leaflet_js()).utf8)
        files["leaflet.css"] = Array(String(cString: hereabouts_leaflet_css()).utf8)
        self.site = site
        assets = files.mapValues { Document($0) }
    }

    var routes: [Route] {
        [
            Route("GET", "/editor", needing: nil) { _ in try page("editor.html", framedBy: "'none'") },
            Route("GET", "/reader", needing: nil) { _ in try page("reader.html", framedBy: "*") },
            Route("GET", "/reader/site.json", needing: nil) { _ in
                let json = try site.database.read { try $0.settings().publicJSON }
                // Some live place, for a map to open on if there is no home area.
                let sheets = site.atlas.index.centers
                let points = sheets.max { $0.tree.points.count < $1.tree.points.count }?.tree.points ?? []
                let middle = points.dropFirst(points.count / 2).first?.position.coordinate
                return Response(
                    json: json + ["start": middle.map { ["lat": $0.latitude, "lon": $0.longitude] as JSONValue }]
                ).with("Cache-Control", "no-cache")
            },
            Route(public: "/assets/{name}") { call in
                guard let type = Self.types[String(call.values[0].split(separator: ".").last ?? "")],
                    let asset = assets[call.values[0]]
                else {
                    throw HTTPError(404, "not_found", "there is no such file")
                }
                return asset.response(to: call.request, cacheControl: "no-cache", type: type).with(
                    "X-Content-Type-Options", "nosniff")
            },
        ]
    }

    /// Its policy lets the browser reach this server, and the base map if an admin has chosen one. It can reach nothing else.
    private func page(_ name: String, framedBy ancestors: String) throws -> Response {
        let mapTiles = try site.database.read { try $0.settings().mapTiles }
        let imageSources = ["'self'", "data:", Self.policySource(of: mapTiles)].compactMap { $0 }.joined(separator: " ")
        let policy = """
            default-src 'none'; script-src 'self'; style-src 'self'; img-src \(imageSources); connect-src 'self'; \
            base-uri 'none'; form-action 'none'; frame-ancestors \(ancestors)
            """
        return Response(type: "text/html; charset=utf-8", body: assets[name]?.bytes ?? [])
            .with("Content-Security-Policy", policy)
            // OpenStreetMap's tiles need a referrer, and the origin is enough.
            .with("Referrer-Policy", "strict-origin")
            // A browser would otherwise look up the hosts of the links that a page shows.
            .with("X-DNS-Prefetch-Control", "off")
            .with("Cache-Control", "no-cache")
    }

    /// The origin of a base map's address. A first label with Leaflet's `{s}` in it stands for any.
    private static func policySource(of mapTiles: String) -> String? {
        let origin = /(https?:\/\/)([a-z0-9-]*\{s\}[a-z0-9-]*\.)?([a-z0-9.-]+(?::\d+)?)(?:[\/?]|$)/
        guard let (_, scheme, variableLabel, host) = mapTiles.lowercased().prefixMatch(of: origin)?.output else {
            return nil
        }
        return scheme + (variableLabel == nil ? "" : "*.") + host
    }
}
