import CMicrohttpd
import Foundation

extension HTTPServer {
    /// The daemon holds the server until ``stop()``.
    func start(on socket: Int32) -> OpaquePointer? {
        let threads = max(ProcessInfo.processInfo.activeProcessorCount, 2)
        return hereabouts_start_daemon(
            socket, UInt32(threads), UInt32(limits.connections), limits.connectionBytes,
            Unmanaged.passRetained(self).toOpaque(),
            { server, connection, slot, code in
                guard let server: HTTPServer = borrow(server), let slot else { return }
                if hereabouts_is_start(code) {
                    slot.pointee = server.admit(connection)
                } else if let peer: Peer = borrow(slot.pointee) {
                    server.peers.withLock { $0[ObjectIdentifier(peer)] = nil }
                }
            },
            { _, target, connection in
                guard let peer: Peer = borrow(hereabouts_context(connection)), let target else { return nil }
                let bytes = Array(UnsafeRawBufferPointer(start: target, count: strlen(target)))
                return Unmanaged.passRetained(Exchange(peer: peer, target: bytes)).toOpaque()
            },
            { server, connection, _, method, version, data, size, slot in
                guard let server: HTTPServer = borrow(server), let exchange: Exchange = borrow(slot?.pointee),
                    let connection,
                    let method, let version, let size
                else { return .NO }
                guard exchange.hasBegun else {
                    return exchange.begin(
                        String(cString: method), isHTTP11: strcmp(version, "HTTP/1.0") != 0, on: connection, server)
                }
                guard size.pointee > 0 else { return exchange.answer(on: connection, server) }
                defer { size.pointee = 0 }
                return exchange.add(UnsafeRawBufferPointer(start: data, count: size.pointee), server)
            },
            { server, _, slot, _ in
                guard let server: HTTPServer = borrow(server), let pointer = slot?.pointee else { return }
                Unmanaged<Exchange>.fromOpaque(pointer).takeRetainedValue().end(on: server)
                slot?.pointee = nil
            })
    }

    private func admit(_ connection: OpaquePointer?) -> UnsafeMutableRawPointer? {
        let peer = Peer(
            socket: hereabouts_socket(connection), address: Listener.name(of: hereabouts_address(connection)).host)
        peers.withLock { $0[ObjectIdentifier(peer)] = peer }
        return Unmanaged.passUnretained(peer).toOpaque()
    }
}

/// The object behind a C callback's context.
func borrow<Object: AnyObject>(_ pointer: UnsafeMutableRawPointer?) -> Object? {
    pointer.map { Unmanaged<Object>.fromOpaque($0).takeUnretainedValue() }
}
