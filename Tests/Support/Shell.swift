import Foundation
import HereaboutsText

/// The result of running a program to its end.
struct Outcome {
    /// The exit status.
    var status: Int32
    /// What the program wrote to standard output.
    var output: String
    /// What the program wrote to standard error.
    var errors: String

    /// The standard output, parsed as JSON.
    var json: JSONValue {
        get throws { try JSONValue(parsing: output, file: "output") }
    }
}

// Runs programs as a user would from a shell, with a test's temporary folder as the working directory.
extension Scratch {
    /// The `hereabouts` command that was built beside these tests.
    static var binary: URL {
        // On a Mac the tests are a bundle inside the build folder. On Linux their "bundle" is that folder itself.
        let bundle = Bundle(for: Scratch.self).bundleURL
        let buildFolder = bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
        return buildFolder.appendingPathComponent("hereabouts")
    }

    /// A temporary folder that holds `places.csv` and `trip.csv` from the Philadelphia example.
    static func withExample() throws -> Scratch {
        let scratch = try Scratch()
        for name in ["places.csv", "trip.csv"] {
            try FileManager.default.copyItem(
                atPath: Checkout.path("Examples/philadelphia/\(name)"), toPath: scratch[name].path)
        }
        return scratch
    }

    /// Runs the `hereabouts` command.
    ///
    /// - Parameters:
    ///   - words: The arguments, which are split at spaces. Quotes mean nothing.
    ///   - input: The standard input.
    ///   - environment: Variables to add to those of the test process.
    func hereabouts(_ words: String, input: String = "", environment: [String: String] = [:]) throws -> Outcome {
        var environment = environment
        #if SERVER
            // When the suite is run on PostgreSQL, so is the command, unless the test names a data folder.
            if Postgres.isDefault, !words.contains("--data") {
                environment["HEREABOUTS_DATABASE_URL"] = try postgresURL
            }
        #endif
        let arguments = words.split(separator: " ").map(String.init)
        return try run(Self.binary, arguments, input: input, environment: environment)
    }

    /// Runs any program, and waits for it to end.
    func run(_ program: URL, _ arguments: [String], input: String = "", environment: [String: String] = [:]) throws
        -> Outcome
    {
        // The three standard streams are files, because a pipe would stall the program once it was full.
        try write(".in", input)
        try write(".out", "")
        try write(".err", "")

        let process = Process()
        process.executableURL = program
        process.arguments = arguments
        process.currentDirectoryURL = url
        process.environment = ProcessInfo.processInfo.environment.merging(environment) { _, added in added }
        process.standardInput = try FileHandle(forReadingFrom: self[".in"])
        process.standardOutput = try FileHandle(forWritingTo: self[".out"])
        process.standardError = try FileHandle(forWritingTo: self[".err"])
        try process.run()
        process.waitUntilExit()
        return Outcome(status: process.terminationStatus, output: try read(".out"), errors: try read(".err"))
    }
}
