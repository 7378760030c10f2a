import Foundation

/// A scratch folder, and the programs that are run in it.
final class Workshop {
    let path = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-bench-\(UUID())").path
    let hereabouts = Bundle.main.bundleURL.appendingPathComponent("hereabouts").path

    init() throws {
        try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
    }

    deinit { try? FileManager.default.removeItem(atPath: path) }

    func write(_ name: String, _ lines: [String]) throws {
        try Data((lines.joined(separator: "\n") + "\n").utf8).write(to: URL(fileURLWithPath: "\(path)/\(name)"))
    }

    /// Its standard output goes to the pipe, and its standard error to `errors.log`.
    func start(_ words: [String]) throws -> (process: Process, output: FileHandle) {
        let (process, pipe) = (Process(), Pipe())
        (process.executableURL, process.arguments) = (URL(fileURLWithPath: "/usr/bin/env"), words)
        try write("errors.log", [])
        (process.currentDirectoryURL, process.standardOutput) = (URL(fileURLWithPath: path), pipe)
        process.standardError = FileHandle(forWritingAtPath: path + "/errors.log")
        try process.run()
        return (process, pipe.fileHandleForReading)
    }

    /// Returns once the server is ready.
    func serve() throws -> (process: Process, address: String) {
        let (server, output) = try start([hereabouts, "serve", "--port", "0"])
        return (
            server,
            "http://127.0.0.1:\(Int(try String(decoding: output.availableData, as: UTF8.self).number(after: "127.0.0.1:")))"
        )
    }

    @discardableResult
    func run(_ words: [String]) throws -> String {
        let (process, output) = try start(words)
        let text = String(decoding: try output.readToEnd() ?? Data(), as: UTF8.self)
        process.waitUntilExit()
        guard process.terminationStatus == 0 else {
            throw Failure(
                description: "\(words[0]) failed: \(try String(contentsOfFile: path + "/errors.log", encoding: .utf8))")
        }
        return text
    }
}

func peakMegabytes(of process: Int32) throws -> Double {
    try String(contentsOfFile: "/proc/\(process)/status", encoding: .utf8).number(after: "VmHWM:") * 1024 / 1e6
}

extension String {
    /// The number that follows a label in a program's output.
    func number(after label: String) throws -> Double {
        let digits = range(of: label).map {
            self[$0.upperBound...].drop(while: \.isWhitespace).prefix { $0.isNumber || $0 == "." }
        }
        guard let number = digits.flatMap({ Double($0) }) else {
            throw Failure(description: "no \(label) in: \(prefix(2000))")
        }
        return number
    }
}
