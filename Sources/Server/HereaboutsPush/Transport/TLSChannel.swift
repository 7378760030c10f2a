import COpenSSL
import Foundation

/// Why a connection could not be made or kept. It holds no token.
package struct TransportError: Error, CustomStringConvertible {
    package let description: String

    init(_ description: String) {
        self.description = description
    }
}

/// A socket under TLS that has agreed on HTTP/2. Once it is made, nothing but ``wait(forWriting:seconds:)`` blocks.
final class TLSChannel {
    private static let handshakeSeconds = 10.0

    private let socket: Int32
    private let ssl: OpaquePointer?
    private var inbox = [UInt8](repeating: 0, count: 1 << 15)

    /// The name is resolved afresh, and the certificate is always verified.
    ///
    /// - Parameter authority: Certificates to trust in place of the system's, in PEM.
    convenience init(host: String, port: Int, authority: String?) throws(TransportError) {
        let context = SSL_CTX_new(TLS_client_method())
        defer { SSL_CTX_free(context) }
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nil)
        SSL_CTX_set_alpn_protos(context, [2] + Array("h2".utf8), 3)
        if let authority {
            Self.forEachCertificate(in: authority) { X509_STORE_add_cert(SSL_CTX_get_cert_store(context), $0) }
        } else {
            SSL_CTX_set_default_verify_paths(context)
        }
        self.init(socket: try Self.dial(host, port), context: context)
        if !host.allSatisfy({ $0.isNumber || $0 == "." }) { hereabouts_name_server(ssl, host) }
        guard SSL_set1_host(ssl, host) == 1 else { throw TransportError("the host's name is not valid") }
        SSL_set_connect_state(ssl)
        try shakeHands()
    }

    convenience init(accepted socket: Int32, key: SigningKey, certificate: String) throws(TransportError) {
        let context = SSL_CTX_new(TLS_server_method())
        defer { SSL_CTX_free(context) }
        Self.forEachCertificate(in: certificate) { SSL_CTX_use_certificate(context, $0) }
        SSL_CTX_use_PrivateKey(context, key.handle)
        SSL_CTX_set_alpn_select_cb(
            context,
            { _, chosen, length, offered, count, _ in
                guard let offered,
                    let match = UnsafeBufferPointer(start: offered, count: Int(count)).firstRange(of: "\u{2}h2".utf8)
                else { return SSL_TLSEXT_ERR_ALERT_FATAL }
                chosen?.pointee = offered + match.lowerBound + 1
                length?.pointee = 2
                return SSL_TLSEXT_ERR_OK
            }, nil)
        self.init(socket: socket, context: context)
        SSL_set_accept_state(ssl)
        try shakeHands()
    }

    private init(socket: Int32, context: OpaquePointer?) {
        // OpenSSL writes with no way to ask for an error in place of the signal.
        signal(SIGPIPE, SIG_IGN)
        hereabouts_configure(context)
        (self.socket, ssl) = (socket, SSL_new(context))
        var isOn: Int32 = 1
        setsockopt(socket, Int32(IPPROTO_TCP), TCP_NODELAY, &isOn, 4)
        _ = fcntl(socket, F_SETFL, O_NONBLOCK)
        SSL_set_fd(ssl, socket)
        SSL_set_read_ahead(ssl, 1)
    }

    deinit {
        SSL_free(ssl)
        close(socket)
    }

    /// Returns how many bytes were taken, which may be none.
    func write(_ bytes: ArraySlice<UInt8>) throws(TransportError) -> Int {
        ERR_clear_error()
        return try count(bytes.withUnsafeBytes { SSL_write(ssl, $0.baseAddress, Int32($0.count)) })
    }

    /// Empty if nothing has come.
    func read() throws(TransportError) -> ArraySlice<UInt8> {
        ERR_clear_error()
        let result = SSL_read(ssl, &inbox, 1 << 15)
        return inbox.prefix(try count(result))
    }

    func wait(forWriting: Bool, seconds: TimeInterval) {
        var watched = pollfd(fd: socket, events: Int16(POLLIN | (forWriting ? POLLOUT : 0)), revents: 0)
        poll(&watched, 1, Int32(seconds * 1000))
    }

    private func count(_ result: Int32) throws(TransportError) -> Int {
        guard result > 0 || [SSL_ERROR_WANT_READ, SSL_ERROR_WANT_WRITE].contains(SSL_get_error(ssl, result)) else {
            throw TransportError("the connection was closed")
        }
        return max(Int(result), 0)
    }

    private func shakeHands() throws(TransportError) {
        let deadline = ContinuousClock.now + .seconds(Self.handshakeSeconds)
        ERR_clear_error()
        while case let result = SSL_do_handshake(ssl), result != 1 {
            let (need, verdict) = (SSL_get_error(ssl, result), SSL_get_verify_result(ssl))
            guard verdict == X509_V_OK else {
                throw TransportError(
                    "its certificate is not trusted: \(String(cString: X509_verify_cert_error_string(verdict)))")
            }
            guard need == SSL_ERROR_WANT_READ || need == SSL_ERROR_WANT_WRITE, .now < deadline else {
                throw TransportError("the TLS handshake failed")
            }
            wait(forWriting: need == SSL_ERROR_WANT_WRITE, seconds: 0.2)
        }
        var (name, length) = (UnsafePointer<UInt8>?.none, UInt32(0))
        SSL_get0_alpn_selected(ssl, &name, &length)
        guard length == 2 else { throw TransportError("it does not speak HTTP/2") }
    }

    private static func dial(_ host: String, _ port: Int) throws(TransportError) -> Int32 {
        var (hints, found) = (addrinfo(), UnsafeMutablePointer<addrinfo>?.none)
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        guard getaddrinfo(host, "\(port)", &hints, &found) == 0, let first = found else {
            throw TransportError("its name could not be resolved")
        }
        defer { freeaddrinfo(first) }
        var failure: Int32 = 0
        for address in sequence(first: first, next: { $0.pointee.ai_next }).prefix(3).map(\.pointee) {
            let socket = Foundation.socket(address.ai_family, address.ai_socktype | Int32(SOCK_CLOEXEC.rawValue), 0)
            var patience = timeval(tv_sec: 5, tv_usec: 0)
            setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, socklen_t(MemoryLayout<timeval>.size))
            if connect(socket, address.ai_addr, address.ai_addrlen) == 0 { return socket }
            failure = errno == EINPROGRESS ? ETIMEDOUT : errno
            close(socket)
        }
        throw TransportError(String(cString: strerror(failure)).lowercased())
    }

    private static func forEachCertificate(in pem: String, _ use: (OpaquePointer) -> Int32) {
        pem.withCString { text in
            let source = BIO_new_mem_buf(text, -1)
            while let certificate = PEM_read_bio_X509(source, nil, nil, nil) {
                _ = use(certificate)
                X509_free(certificate)
            }
            BIO_free(source)
        }
    }
}
