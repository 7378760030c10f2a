import HereaboutsHTTP
import HereaboutsStore
import HereaboutsStories

extension Response {
    /// Serves an uploaded image or recording, with no body if the client has it already. The caller must have checked
    /// that the client may have it.
    init(upload kind: UploadKind, named name: String, in connection: Connection, for request: Request) throws {
        // The name is made from a hash of the bytes, so it can serve as the ETag.
        let tag = "\"\(name)\""
        if request.header("if-none-match")?.contains(tag) == true {
            self = .notModified
        } else if kind == .image {
            let image = try connection.images.image(named: name)
            self = Response(type: image.mediaType, body: image.bytes).sandboxed()
        } else {
            self = try Self.audio(named: name, tag: tag, in: connection.audio, for: request).sandboxed()
        }
        headers.append(("ETag", tag))
    }

    /// The response, marked so that a browser never runs it as a page or a script.
    consuming func sandboxed() -> Response {
        with("X-Content-Type-Options", "nosniff").with("Content-Security-Policy", "default-src 'none'; sandbox")
    }

    private static func audio(named name: String, tag: String, in store: AudioStore, for request: Request) throws
        -> Response
    {
        let audio = try store.description(ofAudio: name)
        var response = Response(type: audio.mediaType).with("Accept-Ranges", "bytes")
        if request.method == "HEAD" {
            // The server sends only the length of this body.
            response.body = [UInt8](repeating: 0, count: audio.byteCount)
        } else if let range = try request.byteRange(ofFileWithBytes: audio.byteCount, tag: tag) {
            response.status = 206
            response.body = try store.bytes(range, ofAudio: name)
            let lastByte = range.upperBound - 1
            response.headers.append(("Content-Range", "bytes \(range.lowerBound)-\(lastByte)/\(audio.byteCount)"))
        } else {
            response.body = try store.bytes(0..<audio.byteCount, ofAudio: name)
        }
        return response
    }
}
