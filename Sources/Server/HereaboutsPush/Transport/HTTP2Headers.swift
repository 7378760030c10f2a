import CNghttp2

/// The headers of an HTTP/2 request or response, laid out in one buffer for libnghttp2.
///
/// Many requests can share one `HTTP2Headers`, so that their headers are turned into bytes only once.
struct HTTP2Headers {
    /// Every name and value, one after the other with nothing between them.
    private let bytes: [UInt8]
    /// How many of the bytes each name and value takes.
    private let lengths: [(name: Int, value: Int)]

    init(_ headers: [(name: String, value: String)] = []) {
        var bytes: [UInt8] = []
        for header in headers {
            bytes += header.name.utf8
            bytes += header.value.utf8
        }
        self.bytes = bytes
        lengths = headers.map { (name: $0.name.utf8.count, value: $0.value.utf8.count) }
    }

    /// Lends the headers as the library's name-value pairs, which point into `bytes` and must not outlive `body`.
    /// Returns what `body` returns, which is the result of the library's call, such as a new stream's id.
    func withNameValuePairs(_ body: ([nghttp2_nv]) -> Int32) -> Int32 {
        bytes.withUnsafeBufferPointer { buffer in
            // The library's type wants mutable pointers, but with no flags set on a pair it only copies from them.
            var cursor = UnsafeMutablePointer(mutating: buffer.baseAddress)
            var pairs: [nghttp2_nv] = []
            pairs.reserveCapacity(lengths.count)
            for length in lengths {
                let name = cursor
                let value = name?.advanced(by: length.name)
                pairs.append(
                    nghttp2_nv(name: name, value: value, namelen: length.name, valuelen: length.value, flags: 0))
                cursor = value?.advanced(by: length.value)
            }
            return body(pairs)
        }
    }
}
