import Foundation
import HereaboutsAssets
import HereaboutsHTTP
import HereaboutsModel

/// The editor's and the reader's pages, with their scripts and styles. They hold no story: a script fetches those.
struct Pages {
    private static let types = [
        "js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8", "svg": "image/svg+xml",
    ]
    private static let cdn = "https://unpkg.com/leaflet@1.9.4/dist/"

    private let site: Site
    private let assets: [String: Document]
    private let hasLeaflet: Bool

    init(site: Site, leafletFolder: String) {
        var files: [String: [UInt8]] = [:]
        for index in 0... {
            guard case let file = hereabouts_editor_file(Int32(index)), let name = file.name, let text = file.text
            else { break }
            files[String(cString: name)] = Array(String(cString: text).utf8)
        }
        for (name, file) in [("leaflet.js", "leaflet.min.js"), ("leaflet.css", "leaflet.css")] {
            files[name] = FileManager.default.contents(atPath: "\(leafletFolder)/\(file)").map(Array.init)
        }
        (self.site, hasLeaflet, assets) = (
            site, files["leaflet.js"] != nil && files["leaflet.css"] != nil, files.mapValues { Document($0) }
        )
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

    private func page(_ name: String, framedBy ancestors: String) throws -> Response {
        let leaflet =
            hasLeaflet
            ? #"<link rel="stylesheet" href="/assets/leaflet.css"><script defer src="/assets/leaflet.js"></script>"#
            : """
            <link rel="stylesheet" href="\(Self.cdn)leaflet.css" integrity="sha256-p4NxAoJBhIIN+hmNHrzRCf9tD/miZyoHS5obTRR9BMY=" crossorigin>
            <script defer src="\(Self.cdn)leaflet.js" integrity="sha256-20nQCchB9co0qIjJZRGuk2/Z9VM+kNiyxNV1lvTlZBo=" crossorigin></script>
            """
        let html = String(decoding: assets[name]?.bytes ?? [], as: UTF8.self).replacing(
            "<!-- Leaflet -->", with: leaflet)
        // A story's picture may be on any site. Over plain http, only the base map may be.
        let tiles = try SiteSettings.url(site.database.read { try $0.settings().mapTiles })
        let plain = tiles.flatMap {
            $0.scheme == "http" && $0.host?.wholeMatch(of: /[A-Za-z0-9.-]+/) != nil
                ? " http://\($0.host ?? ""):\($0.port ?? 80)" : nil
        }
        let code = hasLeaflet ? "'self'" : "'self' \(Self.cdn)"
        let policy = """
            default-src 'none'; script-src \(code); style-src \(code); img-src 'self' data: https:\(plain ?? ""); connect-src 'self'; \
            base-uri 'none'; form-action 'none'; frame-ancestors \(ancestors)
            """
        // OpenStreetMap's tiles need a referrer, and the origin is enough.
        return Response(type: "text/html; charset=utf-8", body: Array(html.utf8)).with(
            "Content-Security-Policy", policy
        )
        .with("Referrer-Policy", "strict-origin").with("Cache-Control", "no-cache")
    }
}
