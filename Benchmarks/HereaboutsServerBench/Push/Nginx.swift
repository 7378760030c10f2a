import Foundation
import HereaboutsHTTP
import HereaboutsPush

/// An nginx on this machine that answers 200 to everything, over TLS and HTTP/2. In ``PushTrial`` it takes the place of
/// Apple's push service, and is fast enough that the sender is what is measured.
struct Nginx {
    private static let startupSeconds = 1.0

    let port: Int
    /// The certificate that a client must trust, in PEM.
    let certificate: String
    private let process: Process

    init(in workspace: Workspace) throws {
        let key = SigningKey()
        certificate = key.loopbackCertificate
        port = try Self.findFreePort()
        try workspace.write("tls.pem", lines: [key.pem, certificate])
        try workspace.write("nginx.conf", text: Self.configuration(port: port))

        let command = ["/usr/sbin/nginx", "-p", workspace.path, "-c", "nginx.conf", "-e", "stderr"]
        process = try workspace.start(command).process
        Thread.sleep(forTimeInterval: Self.startupSeconds)
    }

    func stop() {
        kill(process.processIdentifier, SIGKILL)
    }

    /// nginx cannot choose a port itself, so another server is given one by the system and then gives it up.
    private static func findFreePort() throws -> Int {
        let server = try HTTPServer(host: "127.0.0.1", port: 0, responder: FixedBodyResponder(bodyBytes: 0))
        server.stop()
        return server.port
    }

    /// nginx runs as one process in the foreground, and keeps all of its files in the workspace.
    private static func configuration(port: Int) -> String {
        """
        daemon off;
        master_process off;
        pid nginx.pid;
        events {}
        http {
          access_log off;
          keepalive_requests 100000000;
          http2_max_concurrent_streams 1000;
          client_body_temp_path temporary;
          proxy_temp_path temporary;
          fastcgi_temp_path temporary;
          uwsgi_temp_path temporary;
          scgi_temp_path temporary;
          server {
            listen 127.0.0.1:\(port) ssl http2;
            ssl_certificate tls.pem;
            ssl_certificate_key tls.pem;
            return 200;
          }
        }
        """
    }
}
