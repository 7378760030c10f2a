import Foundation
import Testing

/// The real `hereabouts serve` as a child process, for tests of its flags, signals and output.
///
/// The process is killed when the last reference to this object goes. ``TestServer`` is the quicker choice elsewhere.
final class ServerProcess {
    let process = Process()
    /// The loopback port that the system chose.
    private(set) var port = 0
    private let scratch: Scratch
    private let logName = "log-\(UUID())"

    /// Starts the server, and waits until it listens.
    ///
    /// - Parameters:
    ///   - scratch: The working directory.
    ///   - flags: More flags for `serve`, as they would be typed in a shell.
    ///   - wrapper: Turns the shell command that starts the server into another, such as one that sets a limit first.
    init(in scratch: Scratch, flags: String = "", wrapper: (String) -> String = { $0 }) throws {
        self.scratch = scratch
        try scratch.write(logName, "")

        let command = wrapper("exec \(Scratch.binary.path) serve --port 0 \(flags)")
        process.executableURL = URL(fileURLWithPath: "/bin/bash")
        process.arguments = ["-c", "exec >\(logName) 2>&1; \(command)"]
        process.currentDirectoryURL = scratch.url
        try process.run()
        port = try waitForPort()
    }

    deinit {
        if process.isRunning { kill(process.processIdentifier, SIGKILL) }
        process.waitUntilExit()
    }

    /// All that the server has written to standard output and standard error.
    var log: String { get throws { try scratch.read(logName) } }

    /// A browser on the sign-in page, which has no session yet.
    var stranger: Client { Client(port: port, session: ["X-CSRF-Token: none"]) }

    /// Waits for the server to print the link that makes the first admin, and returns that link's token.
    var setUpToken: String {
        get throws {
            try #require(try eventually { try log.contains("#/welcome/") })
            let link = try #require(try log.firstMatch(of: /#\/welcome\/(?<token>[\w-]+)/))
            return String(link.token)
        }
    }

    /// Asks the server to stop, with SIGTERM, and waits until it has.
    func stop() {
        process.terminate()
        process.waitUntilExit()
    }

    /// Once the server listens, it prints the address of its OpenAPI document, which shows the port.
    private func waitForPort() throws -> Int {
        let hasStartedOrFailed = try eventually { try log.contains("openapi.json") || !process.isRunning }
        try #require(hasStartedOrFailed)

        let output = try log
        let address = try #require(output.firstMatch(of: /127.0.0.1:(?<port>\d+)/), "\(output)")
        return try #require(Int(address.port))
    }
}
