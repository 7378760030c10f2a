import CZlib

/// The settings with which responses are compressed. They are zlib's defaults, but for the header.
private enum GzipSettings {
    /// From 1, the fastest, to 9, the smallest.
    static let compressionLevel: Int32 = 6
    /// A window of 32 KB, the largest that the format allows.
    static let windowBits: Int32 = 15
    /// Adding this to the window's bits asks zlib for gzip's header in place of its own.
    static let gzipHeaderFlag: Int32 = 16
    /// From 1, the least memory, to 9, the most speed.
    static let memoryLevel: Int32 = 8
}

extension [UInt8] {
    /// These bytes compressed, for a response with `Content-Encoding: gzip`. Nil if zlib has no memory.
    package var gzipped: [UInt8]? {
        var stream = z_stream()
        // This is what the macro `deflateInit2` expands to. Swift does not import macros.
        let startStatus = deflateInit2_(
            &stream, GzipSettings.compressionLevel, Z_DEFLATED, GzipSettings.windowBits + GzipSettings.gzipHeaderFlag,
            GzipSettings.memoryLevel, Z_DEFAULT_STRATEGY, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
        guard startStatus == Z_OK else { return nil }
        defer { deflateEnd(&stream) }

        // With room for the worst case, one call compresses everything, so zlib borrows both buffers only for that
        // call.
        let worstCaseBytes = Int(deflateBound(&stream, uLong(count)))
        var compressed = [UInt8](repeating: 0, count: worstCaseBytes)
        let status = withUnsafeBufferPointer { input in
            compressed.withUnsafeMutableBufferPointer { output in
                stream.next_in = input.baseAddress
                stream.avail_in = uInt(input.count)
                stream.next_out = output.baseAddress
                stream.avail_out = uInt(output.count)
                return deflate(&stream, Z_FINISH)
            }
        }
        guard status == Z_STREAM_END else { return nil }
        return Array(compressed.prefix(Int(stream.total_out)))
    }
}
