import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

private let canMount = (try? Scratch().run(URL(fileURLWithPath: "/usr/bin/unshare"), ["-rm", "true"]).status) == 0

/// The real command on a real, small disk, which is mounted in a namespace of its own.
@Suite(.enabled(if: canMount, "needs unshare")) struct FullDiskTests {
    private let scratch: Scratch
    private let server: ServerProcess
    private let desk: Client

    init() throws {
        scratch = try Scratch()
        server = try ServerProcess(in: scratch, flags: "--data disk/data") { command in
            "mkdir disk; exec unshare -rm sh -c 'mount -t tmpfs -o size=16m disk disk && \(command)'"
        }
        let form: JSONValue = [
            "token": try server.setUpToken, "email": "desk@example.org", "password": TestServer.password,
        ]
        desk = try Client(signedInBy: server.stranger.editor("POST /welcome", form), port: server.port)
        try desk("POST /v1/stories", Story.at(0).json + ["status": "published"])
    }

    @Test func onAFullDiskAnEditorCanSignInWithdrawAndStopAlerts() throws {
        let filler = "/proc/\(server.process.processIdentifier)/cwd/disk/filler"
        // The disk holds 16 MB, so dd runs out of room. The count stops it should the path ever lead to a larger disk.
        let filling = try scratch.run(
            URL(fileURLWithPath: "/bin/dd"), ["if=/dev/zero", "of=\(filler)", "bs=4K", "count=4096"])
        try #require(filling.status != 0)

        #expect(try desk("POST /v1/stories", Story.at(0, id: "b")).fault == "507 storage_full")
        #expect(try desk("GET /healthz").json.read("status") == "degraded")
        let form: JSONValue = ["email": "desk@example.org", "password": TestServer.password]
        #expect(try server.stranger.editor("POST /session", form).status == 200)
        #expect(try desk("POST /v1/stories/a/withdraw").status == 200)
        #expect(try desk("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#).status == 200)

        try FileManager.default.removeItem(atPath: filler)
        #expect(try desk("POST /v1/stories", Story.at(0, id: "b")).status == 201)
        #expect(try desk("GET /healthz").json.read("status") == "ok")
    }

    @Test func theSpaceOfAnImportThatDidNotFitComesBack() throws {
        let blurb = String(repeating: "x", count: 3900)
        let rows = (0..<2000).map { "\($0),\(Double($0) / 100),0,\(blurb)\n" }
        try scratch.write("large.csv", "id,lat,lon,blurb\n" + rows.joined())
        let inNamespace = [
            "--target", "\(server.process.processIdentifier)", "--user", "--mount", "--wd", "--preserve-credentials",
        ]
        let command = [Scratch.binary.path, "import", "large.csv", "--publish", "--data", "disk/data"]

        let outcome = try scratch.run(URL(fileURLWithPath: "/usr/bin/nsenter"), inNamespace + command)

        #expect(outcome.errors.contains("the disk is full"))
        #expect(try desk("POST /v1/stories", Story.at(0, id: "b")).status == 201)
        #expect(try desk("GET /healthz").json.read("status") == "ok")
    }
}
