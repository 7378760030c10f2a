import Foundation
import Testing

/// The web pages, scripts and styles that are built into the program.
@Suite struct EditorAssetTests {
    private let server: TestServer

    init() throws {
        server = try TestServer()
    }

    @Test func everyFileOfTheEditorIsInTheBinaryAsItIsOnDisk() throws {
        let folder = Checkout.path("Sources/Tools/HereaboutsAssets/editor")
        let names = try FileManager.default.contentsOfDirectory(atPath: folder)
        let assetNames = names.filter { name in [".js", ".css", ".svg"].contains { name.hasSuffix($0) } }

        for name in assetNames {
            let onDisk = FileManager.default.contents(atPath: "\(folder)/\(name)")
            #expect(try server.get("/assets/\(name)").body == onDisk, "\(name)")
        }
    }

    @Test func everyFileOfThePublicSiteIsInTheBinaryAsItIsOnDisk() throws {
        let folder = Checkout.path("Sources/Tools/HereaboutsAssets/site")
        let names = try FileManager.default.contentsOfDirectory(atPath: folder)

        for name in names where !name.hasSuffix(".d.ts") && name != "jsconfig.json" {
            let onDisk = FileManager.default.contents(atPath: "\(folder)/\(name)")
            #expect(try server.get("/assets/site/\(name)").body == onDisk, "\(name)")
        }
    }

    /// A proxy may serve the editor under a path.
    @Test func noAddressInTheEditorStartsWithASlash() throws {
        let folder = Checkout.path("Sources/Tools/HereaboutsAssets/editor")
        let rootedAddress = #"(["'`(]/(assets|editor|reader|v1)\b|location\.origin)"#

        let found = try server.scratch.run(
            URL(fileURLWithPath: "/usr/bin/env"), ["grep", "-rE", rootedAddress, folder])

        // This is grep's status for finding nothing.
        #expect(found.status == 1, "\(found.output)")
    }

    @Test func theEditorRunsOnlyItsOwnScriptsAndCannotBeFramed() throws {
        let policy = try #require(server.get("/editor").headers["content-security-policy"])

        #expect(policy.contains("script-src 'self';"))
        #expect(policy.contains("frame-ancestors 'none'"))
        #expect(!policy.contains("unsafe"))
    }

    @Test func theReadersPageCanBeFramedByAnySite() throws {
        let policy = try #require(server.get("/reader").headers["content-security-policy"])
        #expect(!policy.contains("frame-ancestors"))
    }
}
