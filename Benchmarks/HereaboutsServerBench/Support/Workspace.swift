import Foundation

/// A temporary folder in which a benchmark writes its files and runs other programs. The folder is deleted with it.
final class Workspace {
    /// A program that has been started, and may still be running.
    struct Program {
        let process: Process
        let standardOutput: FileHandle

        /// Waits until the program has printed something, and returns that.
        func readFirstOutput() -> String {
            String(decoding: standardOutput.availableData, as: UTF8.self)
        }

        /// Waits until the program has closed its output, and returns all of it.
        func readAllOutput() throws -> String {
            String(decoding: try standardOutput.readToEnd() ?? Data(), as: UTF8.self)
        }
    }

    /// A running `hereabouts serve`.
    struct Server {
        let process: Process
        /// Such as `http://127.0.0.1:8080`.
        let baseURL: String
    }

    /// The path of the `hereabouts` program, which is built into the same folder as this one.
    static let hereabouts = Bundle.main.bundleURL.appendingPathComponent("hereabouts").path
    /// The file that takes the standard error of the program that was started last.
    private static let errorsFileName = "errors.log"

    let path = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-bench-\(UUID())").path

    init() throws {
        try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
    }

    deinit { try? FileManager.default.removeItem(atPath: path) }

    /// The path of a file or a folder in the workspace.
    func path(of name: String) -> String { "\(path)/\(name)" }

    func write(_ name: String, lines: [String]) throws {
        try write(name, text: lines.joined(separator: "\n"))
    }

    /// Writes a text file, with a newline at its end.
    func write(_ name: String, text: String) throws {
        try Data((text + "\n").utf8).write(to: URL(fileURLWithPath: path(of: name)))
    }

    /// Starts a program in the workspace, and does not wait for it. `command` is its name or path, and its arguments.
    func start(_ command: [String]) throws -> Program {
        try write(Self.errorsFileName, text: "")
        let pipe = Pipe()
        let process = Process()
        // `env` finds the program on the PATH.
        process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
        process.arguments = command
        process.currentDirectoryURL = URL(fileURLWithPath: path)
        process.standardOutput = pipe
        process.standardError = FileHandle(forWritingAtPath: path(of: Self.errorsFileName))
        try process.run()
        return Program(process: process, standardOutput: pipe.fileHandleForReading)
    }

    /// Runs a program to its end, and returns its output. It throws if the program fails.
    @discardableResult
    func run(_ command: [String]) throws -> String {
        let program = try start(command)
        let output = try program.readAllOutput()
        program.process.waitUntilExit()
        guard program.process.terminationStatus == 0 else {
            let errors = try String(contentsOfFile: path(of: Self.errorsFileName), encoding: .utf8)
            throw BenchError("\(command[0]) failed: \(errors)")
        }
        return output
    }

    /// Starts a server on the workspace's data folder and a free port, and returns once it is ready.
    func startServer() throws -> Server {
        let program = try start([Self.hereabouts, "serve", "--port", "0"])
        let port = Int(try program.readFirstOutput().number(after: "127.0.0.1:"))
        return Server(process: program.process, baseURL: "http://127.0.0.1:\(port)")
    }
}
