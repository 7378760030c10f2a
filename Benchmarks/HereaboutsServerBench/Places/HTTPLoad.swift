import Foundation

/// One run of wrk, a load generator, for ``ServingTrial``. It asks a server for some paths in turn, over 64
/// connections, as fast as the server answers.
struct HTTPLoad {
    struct Result {
        let requestsPerSecond: Double
        /// The mean size of a response, with its headers.
        let meanResponseBytes: Int
        let slowestMilliseconds: Double
    }

    /// The Lua program that gives wrk its requests, and prints the figures that its own report lacks.
    private static let script = """
        local requests, at = {}, 0
        init = function()
          for path in io.lines("paths.txt") do requests[#requests + 1] = wrk.format(nil, path) end
        end
        request = function()
          at = at % #requests + 1
          return requests[at]
        end
        done = function(summary, latency)
          local errors = summary.errors.status + summary.errors.read + summary.errors.connect
          local each = summary.bytes / summary.requests
          print(string.format("each: %f slowest: %f failed: %d", each, latency.max / 1000, errors))
        end
        """

    private let wrk: Workspace.Program

    /// Starts the load, which stops by itself after `seconds`. A header is written as "Name: value".
    init(paths: [String], baseURL: String, headers: [String] = [], seconds: Int, in workspace: Workspace) throws {
        try workspace.write("paths.txt", lines: paths)
        try workspace.write("load.lua", text: Self.script)

        var command = ["wrk", "-t1", "-c64", "-d\(seconds)s", "--timeout", "30s", "-s", "load.lua"]
        command += headers.flatMap { ["-H", $0] }
        command.append(baseURL)
        wrk = try workspace.start(command)
    }

    /// Waits for the load to end. It throws if any request failed.
    func result() throws -> Result {
        let report = try wrk.readAllOutput()
        guard try report.number(after: "failed:") == 0 else { throw BenchError("requests failed: \(report)") }
        return Result(
            requestsPerSecond: try report.number(after: "Requests/sec:"),
            meanResponseBytes: Int(try report.number(after: "each:")),
            slowestMilliseconds: try report.number(after: "slowest:"))
    }
}
