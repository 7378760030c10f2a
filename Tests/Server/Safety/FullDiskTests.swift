import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

/// Whether this machine lets an ordinary user make a mount namespace, in which a test can mount a disk of its own.
private let canMount = (try? Scratch().run(URL(fileURLWithPath: "/usr/bin/unshare"), ["-rm", "true"]).status) == 0

/// The real `hereabouts serve` on a real disk of 16 MB, which is mounted at `disk` in a namespace of the server's own.
@Suite(.enabled(if: canMount, "needs unshare"))
struct FullDiskTests {
    private let credentials: JSONValue = ["email": "desk@example.org", "password": TestServer.password]
    private let scratch: Scratch
    private let server: ServerProcess
    private let admin: Client

    /// The admin is signed in, and has published story "a".
    init() throws {
        scratch = try Scratch()
        server = try ServerProcess(in: scratch, flags: "--data disk/data") { serveCommand in
            "mkdir disk; exec unshare -rm sh -c 'mount -t tmpfs -o size=16m disk disk && \(serveCommand)'"
        }

        let setUpForm = credentials + ["token": try server.setUpToken]
        admin = try Client(signedInBy: server.stranger.editor("POST /welcome", setUpForm), port: server.port)
        try admin("POST /v1/stories", Story.at(0).json + ["status": "published"])
    }

    private func health() throws -> String {
        try admin("GET /healthz").json.read("status")
    }

    /// Writes a file that takes all of the disk's free space, and returns its path.
    private func fillTheDisk() throws -> String {
        // From outside the namespace, the disk can be reached only through the server's working directory in /proc.
        let filler = "/proc/\(server.process.processIdentifier)/cwd/disk/filler"

        // The disk holds 16 MB, so dd runs out of room. The count stops it should the path ever lead to a larger disk.
        let arguments = ["if=/dev/zero", "of=\(filler)", "bs=4K", "count=4096"]
        let outcome = try scratch.run(URL(fileURLWithPath: "/bin/dd"), arguments)
        try #require(outcome.status != 0)
        return filler
    }

    /// Runs `hereabouts` in the server's namespace, where it sees the small disk.
    private func runBesideTheServer(_ arguments: [String]) throws -> Outcome {
        let namespaceFlags = [
            "--target", "\(server.process.processIdentifier)", "--user", "--mount", "--wd", "--preserve-credentials",
        ]
        let command = [Scratch.binary.path] + arguments
        return try scratch.run(URL(fileURLWithPath: "/usr/bin/nsenter"), namespaceFlags + command)
    }

    @Test func onAFullDiskAnEditorCanSignInWithdrawAndStopAlerts() throws {
        let filler = try fillTheDisk()
        #expect(try admin("POST /v1/stories", Story.at(0, id: "b")).fault == "507 storage_full")
        #expect(try health() == "degraded")

        #expect(try server.stranger.editor("POST /session", credentials).status == 200)
        #expect(try admin("POST /v1/stories/a/withdraw").status == 200)
        #expect(try admin("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#).status == 200)

        try FileManager.default.removeItem(atPath: filler)
        #expect(try admin("POST /v1/stories", Story.at(0, id: "b")).status == 201)
        #expect(try health() == "ok")
    }

    @Test func theSpaceOfAnImportThatDidNotFitComesBack() throws {
        let blurb = String(repeating: "x", count: 3900)
        let rows = (0..<2000).map { number in
            let latitude = Double(number) / 100
            return "\(number),\(latitude),0,\(blurb)\n"
        }
        try scratch.write("large.csv", "id,lat,lon,blurb\n" + rows.joined())

        let outcome = try runBesideTheServer(["import", "large.csv", "--publish", "--data", "disk/data"])

        #expect(outcome.errors.contains("the disk is full"))
        #expect(try admin("POST /v1/stories", Story.at(0, id: "b")).status == 201)
        #expect(try health() == "ok")
    }
}
