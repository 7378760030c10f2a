import Foundation
import HereaboutsText
import HereaboutsWire

/// Runs GDAL's programs on files in a private folder, with only the drivers needed, no network, and limits on time and size.
///
/// They are separate processes so that no file can crash the server, and so that the server runs without them.
final class GDAL {
    private static let longestSeconds = 120.0
    private static let mostMemoryKilobytes = 4 << 20
    /// `ulimit` counts a file's size in these.
    private static let blockBytes = 512
    private static let outputDriver = "GeoJSONSeq"

    private let file: String
    private let folder = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-gdal-\(UUID())")
    private let programs: URL
    private let deadline = DispatchTime.now() + longestSeconds
    private var environment = ["PROJ_NETWORK": "OFF", "GDAL_DRIVER_PATH": "disable", "GDAL_PAM_ENABLED": "NO"]

    /// - Parameters:
    ///   - file: The user's file, for messages.
    ///   - driver: The only one that may read.
    init(reading file: String, with driver: String) throws(InputError) {
        self.file = file
        let inherited = ProcessInfo.processInfo.environment
        let folders = (inherited["PATH"] ?? "/usr/bin").split(separator: ":").map { URL(fileURLWithPath: String($0)) }
        guard
            let programs = folders.first(where: { FileManager.default.isExecutableFile(atPath: $0.path + "/ogr2ogr") })
        else {
            throw InputError(
                file: file, "reading it needs GDAL, which is not installed. On Debian: apt install gdal-bin")
        }
        self.programs = programs
        for name in ["PROJ_DATA", "PROJ_LIB", "GDAL_DATA"] { environment[name] = inherited[name] }
        try attempt {
            try FileManager.default.createDirectory(
                at: folder, withIntermediateDirectories: false, attributes: [.posixPermissions: 0o700])
        }
        // Each line is like "  ESRI Shapefile -vector- (rw+v): ESRI Shapefile".
        let drivers = try run("ogr2ogr", ["--formats"]).split(separator: "\n").compactMap {
            $0.firstMatch(of: /^ +(.+?) -/)?.1
        }
        environment["GDAL_SKIP"] = drivers.filter { $0 != driver && $0 != Self.outputDriver }.joined(separator: ",")
    }

    deinit { try? FileManager.default.removeItem(at: folder) }

    /// Whether a coordinate system's definition names a grid file or other part that PROJ would go and open.
    static func namesOtherFiles(_ definition: String) -> Bool {
        ["extension", "parameterfile", "nadgrids", "+init", "+proj", "proj4"].contains(
            where: definition.lowercased().contains)
    }

    func write(_ data: Data, as name: String) throws(InputError) {
        try attempt { try data.write(to: folder.appendingPathComponent(name)) }
    }

    /// - Parameter code: Such as "EPSG:2272".
    func coordinateSystem(_ code: String) throws(InputError) -> CoordinateSystem {
        guard let definition = try? run("gdalsrsinfo", ["-o", "wkt2", "--single-line", code]) else {
            throw InputError(file: file, "there is no coordinate system \(code). Check the code (--crs)")
        }
        return CoordinateSystem(definition: definition)
    }

    /// The layers of a file that have geometry.
    func layers(in name: String) throws(InputError) -> [String] {
        // Each line is like "1: places (Point)".
        try run("ogrinfo", ["-ro", "-q", name]).split(separator: "\n").compactMap { line in
            let match = line.wholeMatch(of: /[0-9]+: (.+?)(?: \(([^()]*)\))?/)
            return match?.2 == "None" ? nil : match.map { String($0.1) }
        }
    }

    /// The features of a file as GeoJSON in degrees, one to a line.
    ///
    /// - Parameter system: In place of the one that the file states.
    func features(in name: String, from system: String?, _ arguments: [String] = []) throws(InputError) -> [Substring] {
        let transformation = system.map { ["-s_srs", $0, "-t_srs", "EPSG:4326"] } ?? []
        let output = ["-f", Self.outputDriver, "-nlt", "CONVERT_TO_LINEAR", "/vsistdout/"]
        return try run("ogr2ogr", transformation + output + [name] + arguments).utf8.split(
            separator: UInt8(ascii: "\n")
        ).map(Substring.init)
    }

    /// Returns what the program printed.
    private func run(_ program: String, _ arguments: [String]) throws(InputError) -> String {
        let limits =
            "ulimit -v \(Self.mostMemoryKilobytes); ulimit -f \(Records.largestBytes / Self.blockBytes); ulimit -c 0"
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        // The arguments are passed on as they are, and never read by the shell.
        let script = #"cd "$1" && shift && \#(limits); exec "$@" >output 2>errors </dev/null"#
        process.arguments =
            ["-c", script, "sh", folder.path, programs.appendingPathComponent(program).path] + arguments
        process.environment = environment
        let ended = DispatchSemaphore(value: 0)
        process.terminationHandler = { _ in ended.signal() }
        try attempt(process.run)
        guard ended.wait(timeout: deadline) == .success else {
            kill(process.processIdentifier, SIGKILL)
            throw InputError(file: file, "GDAL took more than \(Int(Self.longestSeconds)) s to read it")
        }
        guard process.terminationStatus == 0 else { throw try failure() }
        return try text(of: "output")
    }

    private func failure() throws(InputError) -> InputError {
        if try text(of: "output").utf8.count >= Records.largestBytes {
            return InputError(file: file, "as GeoJSON it is larger than the limit of \(Records.largestBytes >> 20) MB")
        }
        let lines = try text(of: "errors").split(separator: "\n")
        let cause =
            lines.first { $0.hasPrefix("ERROR") }?.drop { $0 != ":" }.dropFirst().trimmed
            ?? "it is damaged, or of another kind"
        return InputError(file: file, "GDAL could not read it: \(cause.prefix(300).printable)")
    }

    private func text(of name: String) throws(InputError) -> String {
        String(decoding: try attempt { try Data(contentsOf: folder.appendingPathComponent(name)) }, as: UTF8.self)
    }

    private func attempt<Value>(_ work: () throws -> Value) throws(InputError) -> Value {
        do {
            return try work()
        } catch {
            throw InputError(file: file, "GDAL could not be run on it: \(error.localizedDescription)")
        }
    }
}
