import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// Encodings and markup in imported files.
@Suite struct TextTests {
    private static let point = "<georss:point>39.95 -75.16</georss:point>"

    private func sheet(_ title: String) -> String { "title,lat,lon\n\(title),39.95,-75.16\n" }

    @Test(arguments: [String.Encoding.utf8, .utf16, .utf16LittleEndian, .utf16BigEndian, .windowsCP1252])
    func aShortSheetIsReadInEachUsualEncoding(encoding: String.Encoding) throws {
        let data = try #require(sheet("The señor’s café").data(using: encoding))
        #expect(try Reading(data).stories.map(\.title) == ["The señor’s café"])
    }

    @Test func anEncodingCanBeChosenAndIsNamed() throws {
        // "Łódź" in ISO 8859-2.
        let data = Data("title,lat,lon\n".utf8) + [0xA3, 0xF3, 0x64, 0xBC] + Data(",39.95,-75.16".utf8)
        #expect(try Reading(data) { $0.encoding = "ISO-8859-2" }.stories.map(\.title) == ["Łódź"])
        #expect(try Records(name: "a", data: data).encoding == "windows-1252")
        expectError("../x") { try Reading(data) { $0.encoding = "../x" } }
    }

    @Test(
        arguments: [
            ("ISO-8859-2", [0xA3, 0xF3, 0x64, 0xBC], "Łódź"), ("Shift_JIS", [0x89, 0x77], "駅"),
            ("ISO-8859-1", [0x92], "’"),
        ] as [(String, [UInt8], String)])
    func aDeclaredEncodingIsObeyed(name: String, bytes: [UInt8], title: String) throws {
        let head = "\n<?xml version=\"1.0\" encoding=\"\(name)\"?><rss><channel><item><guid>a</guid><title>"
        let data = Data(head.utf8) + bytes + Data("</title>\(Self.point)</item></channel></rss>".utf8)
        #expect(try Reading(data).stories.map(\.title) == [title])
    }

    @Test func anUnknownDeclaredEncodingIsRefusedByName() {
        expectError("Klingon-7") { try Reading(#"<?xml version="1.0" encoding="Klingon-7"?><kml/>"#) }
    }

    @Test func oneBadByteIsNamedAndGarblesNothing() {
        let table = Data(sheet("Café").utf8) + [0x41, 0xEA] + Data(",39.95,-75.16".utf8)
        expectError("row 3", "--encoding") { try Reading(table) }
        let feed = Data("<rss>\n<title>Caf".utf8) + [0xC3] + Data("</title></rss>".utf8)
        expectError("row 2", "--encoding") { try Reading(feed) }
    }

    @Test(arguments: [
        "[row width=\"\(String(repeating: "x", count: 900))\"][text]Pier [sic] opens.[/text]",
        "[leaflet-map] [dropcap]P[/dropcap]ier [sic] opens.",
        "https://example.org/watch?v=1\n\nPier [sic] opens.",
        "[caption id=\"1\"]A gull[/caption]Pier [sic] opens.",
        "<!-- 2 > 1: do not name her --><p>Pier [sic] <b>opens</b>.</p><script>x()</script>",
    ])
    func aPostsBlurbIsItsSentenceAlone(body: String) throws {
        let item =
            "<item><guid>a</guid><title><![CDATA[A <em>pier</em>]]></title><description><![CDATA[\(body)]]></description>\(Self.point)</item>"
        let story = try #require(Reading(Sample.feed(item)).stories.first)
        #expect(story.blurb == "Pier [sic] opens.")
        #expect(story.title == "A pier")
    }

    @Test(arguments: [("<p>Open<br>daily &amp; late</p>", "Open daily & late"), ("Under <5 and >2", "Under <5 and >2")])
    func aCellOfHTMLBecomesTextAndAnyOtherStays(cell: String, blurb: String) throws {
        #expect(try Reading("title,blurb,lat,lon\nA,\(cell),39.95,-75.16").stories.map(\.blurb) == [blurb])
    }

    @Test func accentsThatLookWrongAreNamed() throws {
        let data = try #require(sheet("Nowy żłobek na Śródmieściu").data(using: .windowsCP1250))
        #expect(try Reading(data).problems.joined().contains("--encoding"))
    }
}
