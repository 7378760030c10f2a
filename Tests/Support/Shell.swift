import Foundation
import HereaboutsText

/// The result of running a program.
struct Outcome {
    var status: Int32
    var output: String
    var errors: String

    var json: JSONValue { get throws { try JSONValue(parsing: output, file: "output") } }
}

extension Scratch {
    /// The command that was built beside these tests.
    static var binary: URL {
        let bundle = Bundle(for: Scratch.self).bundleURL
        return (bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle).appendingPathComponent(
            "hereabouts")
    }

    func hereabouts(_ words: String, input: String = "", environment: [String: String] = [:]) throws -> Outcome {
        var environment = environment
        #if os(Linux)
            if Postgres.isDefault, !words.contains("--data") {
                environment["HEREABOUTS_DATABASE_URL"] = try postgresURL
            }
        #endif
        return try run(
            Self.binary, words.split(separator: " ").map(String.init), input: input, environment: environment)
    }

    /// Files stand in for pipes, which would stall once full.
    func run(_ program: URL, _ arguments: [String], input: String = "", environment: [String: String] = [:]) throws
        -> Outcome
    {
        for (name, text) in [(".in", input), (".out", ""), (".err", "")] { try write(name, text) }
        let process = Process()
        (process.executableURL, process.arguments, process.currentDirectoryURL) = (program, arguments, url)
        process.environment = ProcessInfo.processInfo.environment.merging(environment) { $1 }
        process.standardInput = try FileHandle(forReadingFrom: self[".in"])
        process.standardOutput = try FileHandle(forWritingTo: self[".out"])
        process.standardError = try FileHandle(forWritingTo: self[".err"])
        try process.run()
        process.waitUntilExit()
        return Outcome(status: process.terminationStatus, output: try read(".out"), errors: try read(".err"))
    }

    /// A scratch folder with the Philadelphia example in it.
    static func withExample() throws -> Scratch {
        let scratch = try Scratch()
        for name in ["places.csv", "trip.csv"] {
            try FileManager.default.copyItem(
                atPath: Checkout.path("Examples/philadelphia/\(name)"), toPath: scratch[name].path)
        }
        return scratch
    }
}
