import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsTesting
import HereaboutsText
import Testing

/// Posts from feeds and publishing systems.
@Suite struct PostTests {
    private static let point = "<georss:point>39.95 -75.16</georss:point>"
    /// Each system's post, with what it must give, and the ways in which the system wraps a list.
    private static let systems: [(post: String, draft: String?, wrappers: [String])] = [
        (
            #"{"id":"ID","slug":"s","title":"TITLE","html":"<p>Its text.</p>","feature_image":null,"status":"STATUS"}"#,
            "draft",
            [#"{"db":[{"data":{"posts":[LIST]}}]}"#, #"{"data":{"posts":[LIST]}}"#, #"{"posts":[LIST]}"#]
        ),
        (
            #"{"id":"ID","title":"TITLE","content_html":"<p>Its text.</p>","_geo":{"type":"Point","coordinates":[LON,LAT]}}"#,
            nil,
            [#"{"version":"https://jsonfeed.org/version/1.1","items":[LIST]}"#]
        ),
        (
            #"{"_id":"ID","type":"story","headlines":{"basic":"TITLE"},"content_elements":[{"type":"text","content":"Its text."}],"geo":{"latitude":LAT,"longitude":LON},"address":{"country_name":"USA"},"revision":{"published":STATUS}}"#,
            "false", ["[LIST]", #"{"type":"results","content_elements":[LIST]}"#]
        ),
        (
            #"{"id":"ID","public":STATUS,"element_texts":[{"element":{"name":"Title"},"text":"TITLE"},{"element":{"name":"Description"},"text":"Its text."}],"extended_resources":{"geolocations":{"latitude":LAT,"longitude":LON}}}"#,
            "false", ["[LIST]"]
        ),
        (
            #"{"o:id":"ID","o:is_public":STATUS,"o:title":"TITLE","dcterms:description":[{"@value":"A secret.","is_public":false},{"@value":"Its text."}],"o-module-mapping:marker":[{"o-module-mapping:lat":LAT,"o-module-mapping:lng":LON}]}"#,
            "false", ["[LIST]"]
        ),
        (
            #"{"id":"ID","featured":0,"title":"TITLE","subtitle":"Its text.","latitude":LAT,"longitude":LON}"#, nil,
            [#"{"items":[LIST]}"#]
        ),
        (
            #"{"id":"ID","status":"STATUS","title":{"rendered":"TITLE"},"excerpt":{"rendered":"[vc_row]Its text.[/vc_row]"},"meta":{"latitude":"LAT","longitude":"LON"}}"#,
            "draft", ["[LIST]"]
        ),
    ]

    @Test(arguments: systems.indices, 1...5 as ClosedRange<UInt64>) func everyPostIsPlacedInReviewOrNamed(
        system: Int, seed: UInt64
    ) throws {
        let (template, draft, wrappers) = Self.systems[system]
        var dice = Dice(seed: seed)
        let live = draft == "false" ? "true" : template.contains("rendered") ? "publish" : "published"
        let posts = (0..<dice.pick(1...6)).map { number in
            (
                title: "Post \(number)", point: Coordinate.at(Double(dice.pick(0...900))),
                isDraft: draft != nil && dice.chance(0.3)
            )
        }
        let list = posts.map { post in
            template.replacing("STATUS", with: post.isDraft ? draft ?? "" : live).replacing("TITLE", with: post.title)
                .replacing("ID", with: post.title.fieldName).replacing("LAT", with: "\(post.point.latitude)").replacing(
                    "LON", with: "\(post.point.longitude)")
        }
        let wrapper = posts.count == 1 ? "LIST" : wrappers[dice.pick(0...wrappers.count - 1)]

        let reading = try Reading(wrapper.replacing("LIST", with: list.joined(separator: ",")))

        let shown = posts.filter { !$0.isDraft }
        let stories = reading.stories.filter { !$0.blurb.isEmpty }
        #expect(stories.map(\.title) == shown.map(\.title))
        #expect(stories.allSatisfy { $0.blurb == "Its text." })
        #expect(reading.points == (template.contains("LAT") ? shown.map(\.point) : []))
        #expect(reading.points.count + reading.doubts.count + reading.problems.count == posts.count)
    }

    @Test func ghostKeepsItsInternalTagsAndItsMembersTextToItself() throws {
        let post = #"{"id":"1","slug":"a","title":"A","html":"<p>Paid for.</p>","visibility":"paid"}"#
        let tags =
            ##""tags":[{"id":"x","name":"Parks"},{"id":"y","name":"#legal"}],"posts_tags":[{"post_id":"1","tag_id":"x"},{"post_id":"1","tag_id":"y"}]"##
        let story = try #require(Reading(#"{"db":[{"data":{"posts":[\#(post)],\#(tags)}}]}"#).stories.first)
        #expect(story.categories == ["Parks"])
        #expect(story.blurb == "")
    }

    @Test(arguments: [
        #"<feed xml:base="https://example.org/news/"><entry><id>a</id><link href="1"/>POINT</entry></feed>"#,
        "<rss><channel><link>https://example.org/</link><item><guid>a</guid><link>/news/1</link>POINT</item></channel></rss>",
        "<rss><channel><item><guid>https://example.org/news/1</guid>POINT</item></channel></rss>",
    ])
    func aRelativeLinkOrAPermalinkIsTheLink(feed: String) throws {
        #expect(
            try Reading(feed.replacing("POINT", with: Self.point)).stories.map(\.link?.absoluteString) == [
                "https://example.org/news/1"
            ])
    }

    @Test func itemsThatShareALinkAreStoriesOfTheirOwn() throws {
        let server = try TestServer()
        let desk = try server.person(.admin)
        let item = { (title: String) in
            "<item><title>\(title)</title><link>https://example.org/closures</link>\(Self.point)</item>"
        }
        let feed = Sample.feed(item("Bridge"), item("Parade"), item("Water"))
        try desk.bring(["feed.xml": feed], ["publish": true])
        #expect(try desk.bring(["feed.xml": feed], ["publish": true]).read("unchanged") == "3")
        #expect(try server.liveTitles == ["Bridge", "Parade", "Water"])
    }

    @Test(arguments: [#"a:2:{s:3:"lat";d:39.95;s:3:"lng";s:6:"-75.16";}"#, "39.95,-75.16,14"])
    func aPostsOwnFieldIsUsedOnlyIfChosen(value: String) throws {
        let export = Sample.feed(Sample.post(1, "A", meta: ["venue_map": value]))
        #expect(try Reading(export).doubts == [.blank])
        #expect(try Reading(export) { $0.columns = [.position: "venue_map"] }.points == [.home])
    }
}
