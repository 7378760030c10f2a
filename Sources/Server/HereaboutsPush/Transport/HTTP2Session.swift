import CNghttp2
import Foundation

/// One side of an HTTP/2 connection, on libnghttp2. It belongs to one thread, which drives it with ``exchange(waiting:)``.
final class HTTP2Session {
    /// Headers laid out for the library, so that those which many requests share are encoded once.
    struct Headers {
        private let bytes: [UInt8]
        private let lengths: [(name: Int, value: Int)]

        init(_ pairs: [(String, String)] = []) {
            bytes = pairs.reduce(into: []) { bytes, pair in
                bytes += pair.0.utf8
                bytes += pair.1.utf8
            }
            lengths = pairs.map { ($0.utf8.count, $1.utf8.count) }
        }

        /// The library copies them, and writes to none.
        fileprivate func withPairs(_ use: ([nghttp2_nv]) -> Int32) -> Int32 {
            bytes.withUnsafeBufferPointer { bytes in
                var next = UnsafeMutablePointer(mutating: bytes.baseAddress)
                return use(
                    lengths.map { name, value in
                        defer { next = next?.advanced(by: name + value) }
                        return nghttp2_nv(
                            name: next, value: next?.advanced(by: name), namelen: name, valuelen: value, flags: 0)
                    })
            }
        }
    }

    /// What the other side has sent on a stream.
    struct Message {
        var status = 0
        /// Kept only by a server.
        var headers: [(name: String, value: String)] = []
        var body: [UInt8] = []
    }

    enum Event {
        /// For a server: a request is whole.
        case request(stream: Int32, Message)
        /// For a client. Refused means that it was certainly not processed.
        case closed(stream: Int32, Message, isRefused: Bool)
    }

    private static let largestBodyBytes = 16 << 10

    private(set) var hasSettings = false
    private(set) var pongs = 0
    /// The text that came with a GOAWAY, once there has been one.
    private(set) var farewell: [UInt8]?
    private let channel: TLSChannel
    private let isServer: Bool
    private var session: OpaquePointer?
    private var incoming: [Int32: Message] = [:]
    private var bodies: [Int32: ArraySlice<UInt8>] = [:]
    private var events: [Event] = []
    private var unwritten: ArraySlice<UInt8> = []

    init(_ channel: TLSChannel, isServer: Bool) {
        (self.channel, self.isServer) = (channel, isServer)
        var callbacks: OpaquePointer?
        nghttp2_session_callbacks_new(&callbacks)
        defer { nghttp2_session_callbacks_del(callbacks) }
        Self.register(callbacks)
        let owner = Unmanaged.passUnretained(self).toOpaque()
        _ =
            isServer
            ? nghttp2_session_server_new(&session, callbacks, owner)
            : nghttp2_session_client_new(&session, callbacks, owner)
        if isServer { limitStreams(to: 1) } else { nghttp2_submit_settings(session, 0, nil, 0) }
    }

    deinit { nghttp2_session_del(session) }

    var streamLimit: Int { Int(nghttp2_session_get_remote_settings(session, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS)) }
    var takesRequests: Bool { farewell == nil && nghttp2_session_get_next_stream_id(session) < 1 << 30 }

    /// Nil if the session can take no more.
    func request(path: String, _ headers: Headers, body: [UInt8]) -> Int32? {
        let stream = Headers([(":path", path)]).withPairs { first in
            headers.withPairs { submit(first + $0) { nghttp2_submit_request(session, nil, $0, $1, $2, nil) } }
        }
        guard stream > 0 else { return nil }
        bodies[stream] = body[...]
        return stream
    }

    func respond(on stream: Int32, _ headers: Headers, body: [UInt8]) {
        bodies[stream] = body[...]
        _ = headers.withPairs {
            submit($0) { nghttp2_submit_response(session, stream, $0, $1, body.isEmpty ? nil : $2) }
        }
    }

    func refuse(_ stream: Int32) { nghttp2_submit_rst_stream(session, 0, stream, NGHTTP2_REFUSED_STREAM.rawValue) }
    func ping() { nghttp2_submit_ping(session, 0, nil) }
    func goAway(after stream: Int32, saying text: [UInt8]) {
        nghttp2_submit_goaway(session, 0, stream, 0, text, text.count)
    }

    func limitStreams(to count: Int) {
        var entry = nghttp2_settings_entry(
            settings_id: Int32(NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS.rawValue), value: UInt32(count))
        nghttp2_submit_settings(session, 0, &entry, 1)
    }

    /// Writes what it can, and reads what has come or comes in time. What came before a failure is returned, and the next call throws.
    func exchange(waiting seconds: TimeInterval) throws(TransportError) -> [Event] {
        do {
            let failure = Result { () throws(TransportError) in try flush() }
            if try !receive() {
                try failure.get()
                channel.wait(forWriting: !unwritten.isEmpty, seconds: seconds)
                try receive()
            }
        } catch {
            if events.isEmpty { throw error }
        }
        defer { events = [] }
        return events
    }

    private func flush() throws(TransportError) {
        while true {
            if unwritten.isEmpty {
                // Frames are gathered, since each write is a TLS record and a system call.
                var (bytes, frame) = ([UInt8](), UnsafePointer<UInt8>?.none)
                while bytes.count < 1 << 15, case let count = nghttp2_session_mem_send(session, &frame), count > 0 {
                    bytes += UnsafeBufferPointer(start: frame, count: count)
                }
                unwritten = bytes[...]
            }
            guard !unwritten.isEmpty, case let count = try channel.write(unwritten), count > 0 else { return }
            unwritten = unwritten.dropFirst(count)
        }
    }

    @discardableResult
    private func receive() throws(TransportError) -> Bool {
        var reads = 0
        while reads < 64, case let bytes = try channel.read(), !bytes.isEmpty {
            guard bytes.withUnsafeBufferPointer({ nghttp2_session_mem_recv(session, $0.baseAddress, $0.count) }) >= 0
            else {
                throw TransportError("it broke the rules of HTTP/2")
            }
            reads += 1
        }
        return reads > 0
    }

    private func submit(
        _ pairs: [nghttp2_nv], _ send: (UnsafePointer<nghttp2_nv>?, Int, UnsafePointer<nghttp2_data_provider>) -> Int32
    ) -> Int32 {
        var provider = nghttp2_data_provider()
        provider.read_callback = { _, stream, buffer, room, flags, _, owner in
            let session = HTTP2Session.of(owner)
            let body = session.bodies.removeValue(forKey: stream) ?? []
            body.prefix(room).withUnsafeBytes {
                UnsafeMutableRawBufferPointer(start: buffer, count: room).copyMemory(from: $0)
            }
            if body.count > room {
                session.bodies[stream] = body.dropFirst(room)
            } else {
                flags?.pointee = NGHTTP2_DATA_FLAG_EOF.rawValue
            }
            return min(body.count, room)
        }
        return send(pairs, pairs.count, &provider)
    }

    private static func of(_ owner: UnsafeMutableRawPointer?) -> HTTP2Session {
        unsafeBitCast(owner, to: Unmanaged<HTTP2Session>.self).takeUnretainedValue()
    }

    private static func register(_ callbacks: OpaquePointer?) {
        nghttp2_session_callbacks_set_on_header_callback(callbacks) {
            _, frame, name, nameCount, value, valueCount, _, owner in
            let (session, stream) = (HTTP2Session.of(owner), frame?.pointee.hd.stream_id ?? 0)
            let (name, value) = (
                UnsafeBufferPointer(start: name, count: nameCount), UnsafeBufferPointer(start: value, count: valueCount)
            )
            if session.isServer {
                session.incoming[stream, default: Message()].headers.append(
                    (String(decoding: name, as: UTF8.self), String(decoding: value, as: UTF8.self)))
            } else if name.first == UInt8(ascii: ":") {
                session.incoming[stream, default: Message()].status = Int(String(decoding: value, as: UTF8.self)) ?? 0
            }
            return 0
        }
        nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks) { _, _, stream, bytes, count, owner in
            let session = HTTP2Session.of(owner)
            if session.incoming[stream]?.body.count ?? .max < HTTP2Session.largestBodyBytes {
                session.incoming[stream]?.body += UnsafeBufferPointer(start: bytes, count: count)
            }
            return 0
        }
        nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks) { _, frame, owner in
            if let frame { HTTP2Session.of(owner).note(frame.pointee) }
            return 0
        }
        nghttp2_session_callbacks_set_on_stream_close_callback(callbacks) { _, stream, code, owner in
            let session = HTTP2Session.of(owner)
            let message = session.incoming.removeValue(forKey: stream) ?? Message()
            session.bodies[stream] = nil
            if !session.isServer {
                session.events.append(
                    .closed(stream: stream, message, isRefused: code == NGHTTP2_REFUSED_STREAM.rawValue))
            }
            return 0
        }
    }

    private func note(_ frame: nghttp2_frame) {
        // The flag that ends a stream is the one that acknowledges a ping.
        let isFlagged = frame.hd.flags & 1 != 0
        switch nghttp2_frame_type(UInt32(frame.hd.type)) {
        case NGHTTP2_SETTINGS: hasSettings = true
        case NGHTTP2_PING: pongs += isFlagged ? 1 : 0
        case NGHTTP2_GOAWAY:
            farewell = Array(UnsafeBufferPointer(start: frame.goaway.opaque_data, count: frame.goaway.opaque_data_len))
        case NGHTTP2_HEADERS, NGHTTP2_DATA:
            if isServer, isFlagged, let message = incoming.removeValue(forKey: frame.hd.stream_id) {
                events.append(.request(stream: frame.hd.stream_id, message))
            }
        default: break
        }
    }
}
