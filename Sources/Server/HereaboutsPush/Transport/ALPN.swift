import COpenSSL

/// Application-Layer Protocol Negotiation: the part of a ``TLSChannel``'s handshake that agrees on HTTP/2.
///
/// The client offers a list of protocols, and the server picks one.
enum ALPN {
    private static let http2Name = Array("h2".utf8)
    /// HTTP/2 as an entry in the client's list: one byte of length, and then the name.
    static let http2Entry = [UInt8(http2Name.count)] + http2Name

    /// Makes a server pick HTTP/2, and end the handshake of any client that does not offer it.
    ///
    /// - Parameter context: OpenSSL's `SSL_CTX`, which holds the settings for all of the server's connections.
    static func requireHTTP2(ofClientsIn context: OpaquePointer?) {
        SSL_CTX_set_alpn_select_cb(
            context,
            { _, chosenName, chosenLength, offered, offeredLength, _ in
                // OpenSSL calls this during each handshake, with the client's entries one after another. The list is
                // searched as plain bytes, and is not split into entries.
                let offeredList = UnsafeBufferPointer(start: offered, count: Int(offeredLength))
                guard let offered, let entry = offeredList.firstRange(of: ALPN.http2Entry) else {
                    return SSL_TLSEXT_ERR_ALERT_FATAL
                }
                // The choice is a pointer into the client's list, past the byte of length.
                chosenName?.pointee = offered + entry.lowerBound + 1
                chosenLength?.pointee = UInt8(ALPN.http2Name.count)
                return SSL_TLSEXT_ERR_OK
            },
            // OpenSSL would pass this pointer on to the closure, which needs none.
            nil)
    }

    /// Whether a finished handshake has picked HTTP/2.
    static func hasAgreedOnHTTP2(_ ssl: OpaquePointer?) -> Bool {
        var name: UnsafePointer<UInt8>?
        var length: UInt32 = 0
        SSL_get0_alpn_selected(ssl, &name, &length)
        return UnsafeBufferPointer(start: name, count: Int(length)).elementsEqual(http2Name)
    }
}
