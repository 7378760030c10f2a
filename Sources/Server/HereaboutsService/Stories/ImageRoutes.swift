import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

/// Pictures for stories. One is named by a hash of its content, which nobody can guess and any cache may keep.
struct ImageRoutes {
    /// The kinds that a notification can show. SVG is not among them, and could hold a script.
    private static let kinds: [(start: [UInt8], suffix: String, type: String)] = [
        ([0xFF, 0xD8, 0xFF], "jpg", "image/jpeg"), ([0x89, 0x50, 0x4E, 0x47], "png", "image/png"),
        (Array("GIF8".utf8), "gif", "image/gif"),
    ]

    let site: Site

    var routes: [Route] {
        [
            Route(editor: "POST", "/images", needing: .draft, upload),
            Route(public: "/v1/images/{name}", isSlow: true, show),
        ]
    }

    private func upload(_ call: Call) throws -> Response {
        let bytes = call.request.body
        guard let kind = Self.kinds.first(where: { bytes.starts(with: $0.start) }) else {
            throw FieldError("the image must be a JPEG, PNG or GIF", field: "image")
        }
        let name = "\(Sodium.hash(bytes)).\(kind.suffix)"
        _ = try site.database.write {
            try $0.execute("INSERT INTO images VALUES (?, ?) ON CONFLICT DO NOTHING", name, bytes)
        }
        return Response(status: 201, json: ["path": "/v1/images/" + name])
    }

    private func show(_ call: Call) throws -> Response {
        let bytes = try site.database.read {
            try $0.rows("SELECT bytes FROM images WHERE name = ?", [call.values[0]]) { $0.bytes(0) }.first
        }
        guard let bytes, let kind = Self.kinds.first(where: { bytes.starts(with: $0.start) }) else {
            throw HTTPError(404, "not_found", "there is no such image")
        }
        return Response(type: kind.type, body: bytes).with("Cache-Control", "public, max-age=31536000, immutable")
            .with("X-Content-Type-Options", "nosniff").with("Content-Security-Policy", "default-src 'none'; sandbox")
    }
}
