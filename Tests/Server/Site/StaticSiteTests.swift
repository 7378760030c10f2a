import Foundation
import Testing

/// The public site as `hereabouts tiles` writes it for a plain file host.
@Suite struct StaticSiteTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.write(
            "a.csv",
            """
            id,title,lat,lon,image,status
            pier,The pier,39.95,-75.16,https://images.example.org/pier.jpg,
            a/b,The fair,39.951,-75.16,,
            """)
        try #require(scratch.hereabouts("import a.csv --publish").status == 0)
    }

    private func exists(_ path: String) -> Bool { FileManager.default.fileExists(atPath: scratch[path].path) }

    @Test func everyLinkOfEveryPageLeadsToAFile() throws {
        let output = try scratch.hereabouts("tiles site").output

        #expect(output.contains("Left out: 1 photo on other hosts"))
        for folder in ["site", "site/reader", "site/walk", "site/stories/pier", "site/stories/a~2Fb"] {
            let links = try scratch.read("\(folder)/index.html").matches(of: /(?:href|src)="([^"#]+)"/).map(\.1)
            #expect(links.count > 5)
            #expect(links.filter { !exists("\(folder)/\($0)") } == [], "\(folder)")
        }
    }

    @Test func aWithdrawnStoryLeavesNoTraceAndOtherFilesStay() throws {
        _ = try scratch.hereabouts("tiles site")
        try scratch.write("site/robots-of-our-own.txt", "ours")
        try scratch.write("a.csv", "id,title,lat,lon,status\npier,The pier,39.95,-75.16,withdrawn\n")
        _ = try scratch.hereabouts("import a.csv")

        _ = try scratch.hereabouts("tiles site")

        #expect(!exists("site/stories/pier"))
        for path in ["index.html", "site/index.json", "stories/a~2Fb/index.html", ".hereabouts-files"] {
            #expect(try !scratch.read("site/\(path)").contains("pier"), "\(path)")
        }
        #expect(exists("site/robots-of-our-own.txt"))
    }

    @Test func thePapersOwnWebRootGetsOnlyThePhonesFiles() throws {
        try FileManager.default.createDirectory(at: scratch["www"], withIntermediateDirectories: true)
        try scratch.write("www/index.php", "The paper")

        let outcome = try scratch.hereabouts("tiles www")

        #expect(outcome.status == 0)
        #expect(
            try FileManager.default.contentsOfDirectory(atPath: scratch["www"].path).sorted() == ["index.php", "v1"])
    }

    @Test func aFileThatIsNotOursIsNamedAndLeftAlone() throws {
        try FileManager.default.createDirectory(at: scratch["www"], withIntermediateDirectories: true)
        try scratch.write("www/robots.txt", "Ours")

        let output = try scratch.hereabouts("tiles www --site").output

        #expect(output.contains("robots.txt was not written"))
        #expect(try scratch.read("www/robots.txt") == "Ours")
        #expect(exists("www/index.html"))
    }
}
