import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// Encodings and markup in imported files.
@Suite struct TextTests {
    private static let point = "<georss:point>39.95 -75.16</georss:point>"

    /// A CSV file of one place.
    private func sheet(title: String) -> String {
        "title,lat,lon\n\(title),39.95,-75.16\n"
    }

    /// A CSV file of one place, whose title is in some encoding other than UTF-8.
    private func sheet(titleBytes: [UInt8]) -> Data {
        Data("title,lat,lon\n".utf8) + titleBytes + Data(",39.95,-75.16".utf8)
    }

    // MARK: Encodings

    private static let lodzInLatin2: [UInt8] = [0xA3, 0xF3, 0x64, 0xBC]

    @Test(arguments: [String.Encoding.utf8, .utf16, .utf16LittleEndian, .utf16BigEndian, .windowsCP1252])
    func aShortSheetIsReadInEachUsualEncoding(encoding: String.Encoding) throws {
        let data = try #require(sheet(title: "The señor’s café").data(using: encoding))

        #expect(try Reading(data).stories.map(\.title) == ["The señor’s café"])
    }

    @Test func aChosenEncodingIsObeyed() throws {
        let reading = try Reading(sheet(titleBytes: Self.lodzInLatin2)) { $0.encoding = "ISO-8859-2" }

        #expect(reading.stories.map(\.title) == ["Łódź"])
    }

    @Test func aGuessedEncodingIsRecorded() throws {
        let records = try Records(name: "a", data: sheet(titleBytes: Self.lodzInLatin2))

        #expect(records.encoding == "windows-1252")
    }

    @Test func anUnknownChosenEncodingIsRefusedByName() {
        expectError("../x") { try Reading(sheet(titleBytes: Self.lodzInLatin2)) { $0.encoding = "../x" } }
    }

    @Test(
        arguments: [
            ("ISO-8859-2", lodzInLatin2, "Łódź"),
            ("Shift_JIS", [0x89, 0x77], "駅"),
            ("ISO-8859-1", [0x92], "’"),
        ] as [(String, [UInt8], String)])
    func aDeclaredEncodingIsObeyed(name: String, titleBytes: [UInt8], title: String) throws {
        let head = "\n<?xml version=\"1.0\" encoding=\"\(name)\"?><rss><channel><item><guid>a</guid><title>"
        let tail = "</title>\(Self.point)</item></channel></rss>"

        let reading = try Reading(Data(head.utf8) + titleBytes + Data(tail.utf8))

        #expect(reading.stories.map(\.title) == [title])
    }

    @Test func anUnknownDeclaredEncodingIsRefusedByName() {
        expectError("Klingon-7") { try Reading(#"<?xml version="1.0" encoding="Klingon-7"?><kml/>"#) }
    }

    @Test func oneBadByteInATableIsRefusedWithItsRow() {
        let table = Data(sheet(title: "Café").utf8) + [0x41, 0xEA] + Data(",39.95,-75.16".utf8)

        expectError("row 3", "--encoding") { try Reading(table) }
    }

    @Test func oneBadByteInAFeedIsRefusedWithItsRow() {
        let feed = Data("<rss>\n<title>Caf".utf8) + [0xC3] + Data("</title></rss>".utf8)

        expectError("row 2", "--encoding") { try Reading(feed) }
    }

    @Test func accentsThatLookWrongAreReported() throws {
        let data = try #require(sheet(title: "Nowy żłobek na Śródmieściu").data(using: .windowsCP1250))

        #expect(try Reading(data).problemText.contains("--encoding"))
    }

    // MARK: Markup

    @Test(arguments: [
        "[row width=\"\(String(repeating: "x", count: 900))\"][text]Pier [sic] opens.[/text]",
        "[leaflet-map] [dropcap]P[/dropcap]ier [sic] opens.",
        "https://example.org/watch?v=1\n\nPier [sic] opens.",
        "[caption id=\"1\"]A gull[/caption]Pier [sic] opens.",
        "<!-- 2 > 1: do not name her --><p>Pier [sic] <b>opens</b>.</p><script>x()</script>",
    ])
    func aPostsBlurbIsItsSentenceAlone(body: String) throws {
        let item = """
            <item><guid>a</guid><title><![CDATA[A <em>pier</em>]]></title>
            <description><![CDATA[\(body)]]></description>\(Self.point)</item>
            """

        let story = try #require(Reading(Sample.feed(item)).stories.first)

        #expect(story.blurb == "Pier [sic] opens.")
        #expect(story.title == "A pier")
    }

    @Test(arguments: [("<p>Open<br>daily &amp; late</p>", "Open daily & late"), ("Under <5 and >2", "Under <5 and >2")])
    func aCellOfHTMLBecomesTextAndAnyOtherStays(cell: String, blurb: String) throws {
        #expect(try Reading("title,blurb,lat,lon\nA,\(cell),39.95,-75.16").stories.map(\.blurb) == [blurb])
    }

    @Test(arguments: ["<script>x</script>", "The </aside> tag"])
    func anUnknownClosingTagDoesNotMakeACellMarkup(title: String) throws {
        #expect(try Reading(sheet(title: title)).stories.map(\.title) == [title])
    }

    @Test(arguments: ["sub", "sup", "cite", "u", "code", "abbr", "small", "mark"])
    func anInlineTagMakesACellMarkup(tag: String) throws {
        #expect(try Reading(sheet(title: "H<\(tag)>2</\(tag)>O")).stories.map(\.title) == ["H2O"])
    }

    /// libxml2's HTML parser would lose part of each of these, which is why it does not decode a plain cell.
    @Test(arguments: [("Rooms 1&#2 &amp; 3", "Rooms 1&#2 & 3"), ("A&#B caf&eacute;", "A&#B café")])
    func textThatOnlyLooksLikeAnEntityStays(cell: String, title: String) throws {
        #expect(try Reading("title,lat,lon\n\"\(cell)\",39.95,-75.16").stories.map(\.title) == [title])
    }

    /// libxml2's recovery mode would lose part of each of these, which is why a feed is repaired before it is parsed.
    @Test(arguments: [("AT&T opens", "AT&T opens"), ("Caf&eacute; opens", "Café opens")])
    func aFeedsBareAmpersandsAndHTMLEntitiesAreKept(written: String, title: String) throws {
        let item = "<item><guid>a</guid><title>\(written)</title>\(Self.point)</item>"

        #expect(try Reading(Sample.feed(item)).stories.map(\.title) == [title])
    }
}
