import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsIngest
import HereaboutsText
import Testing

/// The whole text of an imported post, in which places are looked for.
@Suite struct FullTextTests {
    private static let html = "<p>A fire on\\n<b>Oak</b> Street.</p><p>Nobody was hurt.</p>"

    private func firstStory(in text: String) throws -> ImportedStory {
        let records = try Records(name: "file", data: Data(text.utf8))
        return try firstStory(in: records)
    }

    private func firstStory(in records: Records) throws -> ImportedStory {
        let plan = try ImportPlan([records], options: ImportOptions())
        return try #require(plan.story(at: 0) { _ in }.story)
    }

    private static func export(_ content: String, extra: String = "") -> String {
        """
        <rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/">
        <channel><item><title>Fire</title><wp:post_id>1</wp:post_id><wp:post_type>post</wp:post_type>
        <content:encoded><![CDATA[\(content)]]></content:encoded>\(extra)</item></channel></rss>
        """
    }

    private static func customField(_ name: String, _ value: String) -> String {
        "<wp:postmeta><wp:meta_key>\(name)</wp:meta_key><wp:meta_value>\(value)</wp:meta_value></wp:postmeta>"
    }

    @Test(arguments: [
        export("A fire on <b>Oak</b> Street.\n\nNobody was hurt."),
        """
        <feed><entry><id>1</id><title>Fire</title><summary>Short.</summary><content type="xhtml">
        <div><p>A fire on <b>Oak</b> Street.</p><p>Nobody was hurt.</p></div></content></entry></feed>
        """,
        #"[{"id": 1, "title": {"rendered": "Fire"}, "content": {"rendered": "\#(html)"}}]"#,
        #"[{"id": "1", "title": "Fire", "content": "\#(html)"}]"#,
        #"[{"id": "1", "title": "Fire", "content_html": "\#(html)"}]"#,
        #"{"posts": [{"id": "1", "slug": "fire", "title": "Fire", "html": "\#(html)"}]}"#,
        #"[{"o:id": 1, "o:title": "Fire", "dcterms:description": [{"@value": "\#(html)"}]}]"#,
        #"[{"id": 1, "element_texts": [{"element": {"name": "Story"}, "text": "\#(html)"}]}]"#,
        #"{"id": 1, "title": "Fire", "featured": 0, "description": "\#(html)"}"#,
        #"""
        {"_id": "1", "headlines": {"basic": "Fire"}, "content_elements": [
          {"type": "text", "content": "A fire on <b>Oak</b> Street."}, {"type": "text", "content": "Nobody was hurt."}]}
        """#,
        "id,title,body\n1,Fire,\"A fire on  Oak Street.\n\nNobody was hurt.\"\n",
        "id,title,description\n1,Fire,<p>A fire on Oak Street.</p><p>Nobody was hurt.</p>\n",
    ])
    func everyReaderGivesOneParagraphALine(file: String) throws {
        #expect(try firstStory(in: file).fullText == "A fire on Oak Street.\nNobody was hurt.")
    }

    @Test func captionsHaveLinesOfTheirOwnAndStayOutOfTheBlurb() throws {
        let content = """
            [caption id="1"]<img src="a.jpg"> Photo: A. Lee[/caption]It opened <time>today</time>.
            https://example.org/video
            <figure><figcaption>The door</figcaption></figure>[gallery]<script>track()</script>
            """

        let imported = try firstStory(in: Self.export(content))

        #expect(imported.fullText == "Photo: A. Lee\nIt opened today.\nThe door")
        #expect(!imported.story.blurb.contains("Lee"))
    }

    @Test func aVeryLongPostIsCutBetweenCharacters() throws {
        let text = try firstStory(in: Self.export("a" + String(repeating: "é", count: 30_000))).fullText

        #expect(text.utf8.count == 49_999)
        #expect(text.last == "é")
    }

    @Test func aPostWithAPositionKeepsOnlyItsBlurb() throws {
        let position = Self.customField("geo_latitude", "39.95") + Self.customField("geo_longitude", "-75.16")

        let imported = try firstStory(in: Self.export(String(repeating: "word ", count: 1000), extra: position))

        #expect(imported.fullText == imported.story.blurb)
    }

    @Test func aPostWhoseLocationIsPrivateHasNoText() throws {
        let location = Self.customField("geo_address", "1 Oak St") + Self.customField("geo_public", "0")

        #expect(try firstStory(in: Self.export("It was at 1 Oak St.", extra: location)).fullText == "")
    }

    @Test func aSiteIsAskedForItsArticlesAndTheyDoNotBecomeBlurbs() throws {
        let site = try StandIn { request in
            let isAsked = request["_fields"]?.split(separator: ",").contains("content") == true
            let title: JSONValue = ["rendered": "Fire"]
            let content: JSONValue = ["rendered": "<p>On Oak Street.</p>"]
            let post: JSONValue = ["id": 1, "title": title, "content": isAsked ? content : nil]
            return Response(json: [post].json).with("X-WP-TotalPages", "1")
        }
        let input = ImportInput.wordPress(try #require(URL(string: site.address)))

        let records = try input.fetch(with: SourceFetcher(allowsPrivateAddresses: true), ImportOptions())

        let imported = try firstStory(in: #require(records))
        #expect(imported.fullText == "On Oak Street.")
        #expect(imported.story.blurb == "")
    }
}
