import CNghttp2

// The C callbacks through which libnghttp2 calls an `HTTP2Session`. Each only finds the session and forwards to it.
//
// They run inside the session's own calls to the library, on the same thread, so the session is alive and needs no
// lock. The library owns every buffer that it passes in. A callback returns 0 for success.
extension HTTP2Session {
    /// Makes the set of callbacks for incoming headers, bodies and frames, and for the closing of a stream (one request
    /// and its answer). The caller frees the set with `nghttp2_session_callbacks_del`.
    static func makeCallbacks() -> OpaquePointer? {
        var callbacks: OpaquePointer?
        nghttp2_session_callbacks_new(&callbacks)

        nghttp2_session_callbacks_set_on_header_callback(callbacks) {
            _, frame, name, nameCount, value, valueCount, _, context in
            // `hd` is the header that every HTTP/2 frame starts with.
            borrowSession(from: context)?.didReceiveHeader(
                name: UnsafeBufferPointer(start: name, count: nameCount),
                value: UnsafeBufferPointer(start: value, count: valueCount),
                on: frame?.pointee.hd.stream_id ?? 0)
            return 0
        }
        nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks) { _, _, streamID, bytes, count, context in
            let piece = UnsafeBufferPointer(start: bytes, count: count)
            borrowSession(from: context)?.didReceiveBodyPiece(piece, on: streamID)
            return 0
        }
        nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks) { _, frame, context in
            if let frame {
                borrowSession(from: context)?.didReceiveFrame(frame.pointee)
            }
            return 0
        }
        nghttp2_session_callbacks_set_on_stream_close_callback(callbacks) { _, streamID, errorCode, context in
            borrowSession(from: context)?.didCloseStream(streamID, errorCode: errorCode)
            return 0
        }
        return callbacks
    }

    /// The callback through which the library asks for a body to send, a piece at a time. It returns the piece's size.
    static func makeBodyProvider() -> nghttp2_data_provider {
        var provider = nghttp2_data_provider()
        provider.read_callback = { _, streamID, start, capacity, flags, _, context in
            guard let session = borrowSession(from: context) else { return Int(NGHTTP2_ERR_CALLBACK_FAILURE.rawValue) }
            let buffer = UnsafeMutableRawBufferPointer(start: start, count: capacity)
            let piece = session.takeBodyPiece(of: streamID, into: buffer)
            if piece.isLast {
                flags?.pointee = NGHTTP2_DATA_FLAG_EOF.rawValue
            }
            return piece.count
        }
        return provider
    }
}

/// The session behind a callback's context pointer. It is not retained.
private func borrowSession(from context: UnsafeMutableRawPointer?) -> HTTP2Session? {
    guard let context else { return nil }
    return Unmanaged<HTTP2Session>.fromOpaque(context).takeUnretainedValue()
}
