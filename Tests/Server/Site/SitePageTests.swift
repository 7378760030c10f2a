import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@testable import HereaboutsPages

#if canImport(FoundationXML)
    import FoundationXML
#endif

/// The public site's pages and feeds, as a crawler or a feed reader gets them.
@Suite struct SitePageTests {
    private static let markup = #"</script><img src=x onerror="alert(1)"> & ]]> '"#
    private static let day: TimeInterval = 86_400

    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer([
            .at(0, id: "pier") {
                $0.title = "The pier reopens"
                $0.blurb = "After two years."
                $0.categories = ["Café"]
                $0.published = .noon - 30 * Self.day
                $0.link = URL(string: "https://paper.example.org/pier")
            },
            .at(300, id: "fair") { $0.published = .noon - Self.day },
            .at(20_000, id: "far") { $0.published = .noon - 2 * Self.day },
        ])
        admin = try server.person(.admin)
    }

    private func publish(_ story: Story) throws {
        try #require(admin("POST /v1/stories", story.json + ["status": "published"]).status == 201)
    }

    private func texts(_ xpath: String, in path: String) throws -> [String] {
        try XMLDocument(data: server.get(path).body).nodes(forXPath: xpath).compactMap(\.stringValue)
    }

    // MARK: A story's page

    @Test func aStorysPageHasItsWordsItsTagsAndTheStoriesNearIt() throws {
        try admin.configure(["address": "https://news.example.org/places", "time_zone": "Pacific/Auckland"])

        let page = try server.get("/stories/pier").text

        #expect(page.contains("<h1>The pier reopens</h1>"))
        #expect(page.contains(#"<meta property="og:description" content="After two years.">"#))
        #expect(page.contains(#"<meta property="og:url" content="https://news.example.org/places/stories/pier">"#))
        #expect(page.contains(">Apr 17, 2026</time>"), "it is the 16th in UTC")
        #expect(page.contains(#"href="../stories/fair""#))
        #expect(!page.contains("stories/far"))
    }

    @Test func aStoryThatIsNotPublicHasNoPageAndIsInNoList() throws {
        try publish(.at(10, id: "embargoed") { $0.schedule.start = .noon + 100 })
        try publish(.at(20, id: "ending") { $0.schedule.end = .noon + 50 })
        try admin("POST /v1/stories", Story.at(30, id: "draft").json)
        for path in ["/stories/ending", "/stories/fair", "/stories/pier", "/site/index.json"] { try server.get(path) }

        try admin("POST /v1/stories/fair/withdraw")
        #expect(try server.get("/stories/ending").status == 200)
        server.pass(seconds: 60)

        for (id, status) in ["embargoed": 404, "ending": 404, "draft": 404, "never": 404, "fair": 410] {
            #expect(try server.get("/stories/\(id)").status == status, "\(id)")
            #expect(try server.get("/stories/\(id)/story.json").status == status, "\(id)")
            #expect(try server.get("/oembed?url=http://test/stories/\(id)").status == 404, "\(id)")
            for path in ["/", "/site/index.json", "/feed.xml", "/sitemap.xml", "/stories/pier"] {
                #expect(try !server.get(path).text.contains(Regex("[/\"]\(id)[<\"]")), "\(id) in \(path)")
            }
        }
        #expect(try server.get("/stories/draft").body == server.get("/stories/never").body)
    }

    @Test func aPlaceThatANoAlertAreaHidesIsNotOnThePage() throws {
        try publish(.at(0, 3000, id: "two") { $0.places += Story.at(0, 6000, id: "home").places })
        let home = Coordinate.at(0, 6000)
        let area: JSONValue = ["title": "Shelter", "lat": home.latitude, "lon": home.longitude, "radius": 200]

        try #require(admin.editor("PUT /areas/shelter", area).status < 300)

        #expect(try server.get("/stories/two").pageData.all("story.places.id") == ["two"])
    }

    @Test(arguments: ["https://paper.example.org/?p=12", "..a", "a~2Fb", "Café 1", "100%"])
    func anyIDHasAPageAtItsOwnAddressAndAtTheUsualEscapingOfIt(id: String) throws {
        try publish(.at(50, id: id))
        let segment = StoryPath.segment(of: id)
        let escaped = id.utf8.map { String(format: "%%%02X", $0) }.joined()

        #expect(segment.wholeMatch(of: /[A-Za-z0-9_~-][A-Za-z0-9_~.-]*/) != nil)
        #expect(try server.get("/stories/\(segment)").pageData.read("story.id") == id)
        #expect(try server.get("/stories/\(escaped)").pageData.read("story.id") == id)
    }

    @Test func everyIDComesBackFromItsSegment() {
        let pieces = ["a", "~", "%", "2F", ".", "/", "é", "🙂", " ", "+", "\u{1}"]
        var dice = Dice(seed: 1)

        for _ in 0..<500 {
            let id = (0..<dice.pick(1...6)).map { _ in pieces[dice.pick(0...pieces.count - 1)] }.joined()
            #expect(StoryPath.ids(in: StoryPath.segment(of: id)).first == id)
        }
    }

    // MARK: Lists

    @Test func aRecentStoryWithAPriorityLeadsAndThenTheNewest() throws {
        for (id, daysOld) in [("leak", 3.0), ("old-lead", 20)] {
            try publish(
                .at(90, id: id) {
                    $0.priority = 100
                    $0.published = .noon - daysOld * Self.day
                })
        }

        #expect(
            try server.get("/site/index.json").json.all("stories.id") == ["leak", "fair", "far", "old-lead", "pier"])
    }

    @Test func theFeedIsByTopicOrBoxAndHasEachStorysPoint() throws {
        #expect(try texts("//item/title", in: "/feed.xml") == ["Story fair", "Story far", "The pier reopens"])
        #expect(try texts("//item/link", in: "/feed.xml?topic=cafe") == ["http://test/stories/pier"])
        #expect(try texts("//item/title", in: "/feed.xml?bbox=-75,39,-74,41") == ["Story far"])
        #expect(try texts("//*[local-name()='point']", in: "/feed.xml?topic=cafe") == ["39.950000 -75.160000"])
        #expect(try texts("//item/pubDate", in: "/feed.xml?topic=cafe") == ["Thu, 16 Apr 2026 12:00:00 GMT"])
        #expect(try server.get("/feed.xml?bbox=1,2,3").status == 400)
    }

    @Test func theSitemapListsTheFrontPageAndEachStory() throws {
        let paths = ["", "stories/fair", "stories/far", "stories/pier"]

        #expect(try texts("//*[local-name()='loc']", in: "/sitemap.xml") == paths.map { "http://test/" + $0 })
    }

    // MARK: Markup

    @Test func markupInAnyFieldStaysText() throws {
        let markup = Self.markup
        try admin.configure(["name": markup, "tagline": markup])
        try publish(
            .at(5, id: markup) {
                ($0.title, $0.blurb, $0.publisher, $0.categories) = (markup, markup, markup, [markup])
                ($0.places[0].title, $0.places[0].blurb) = (markup, markup)
                $0.published = .noon
            })
        let storyPath = "/stories/" + StoryPath.segment(of: markup)

        for path in ["/", "/?topic=\(markup.percentEncoded)", "/walk", storyPath, "/stories/pier", "/stories/none"] {
            let page = try server.get(path).text
            #expect(!page.contains("<img src=x"), "\(path)")
            #expect(!page.contains("onerror=\""), "\(path)")
        }
        #expect(try server.get(storyPath).pageData.read("story.title") == markup)
        #expect(try texts("//item/title", in: "/feed.xml").first == markup)
        #expect(try texts("//item/description", in: "/feed.xml").first?.hasPrefix("&lt;/script&gt;") == true)
        let embed = try server.get("/oembed?url=http://test\(storyPath)").json.read("html")
        #expect(embed.count { $0 == "<" } == 2, "the frame's two tags")
    }

    // MARK: Embeds

    @Test(arguments: [
        ("stories/pier", "reader?story=pier"), ("?topic=Night+life", "reader?topic=Night%20life"), ("", "reader"),
    ])
    func aPagesLinkIsEnoughToEmbedIt(path: String, framePath: String) throws {
        let home = "https://news.example.org/places/"
        try admin.configure(["address": home])

        let embed = try server.get("/oembed?maxwidth=300&url=\((home + path).percentEncoded)").json

        #expect(embed.read("version type width") == "1.0 rich 300")
        #expect(embed.read("html").hasPrefix(#"<iframe src="\#(home)\#(framePath)""#))
    }

    @Test func oEmbedIsFoundFromThePageAndAnswersOnlyForThisSite() throws {
        let link = try #require(
            server.get("/stories/pier").text.firstMatch(of: /json\+oembed" href="http:..test(.*?)"/))

        #expect(
            try server.get(link.1.replacing("&amp;", with: "&").description).json.read("title") == "The pier reopens")
        #expect(try server.get("/oembed?url=http://other.example.org/stories/pier").status == 404)
        #expect(try server.get("/oembed?format=xml&url=http://test/").status == 501)
    }

    // MARK: Addresses, languages and colours

    @Test func theRootIsTheFrontPageUnlessAProgramAsksForJSON() throws {
        #expect(try server.get("/", "Accept: */*").text.contains("The pier reopens"))
        #expect(try server.get("/", "Accept: application/json").json.read("openapi") == "/openapi.json")
    }

    @Test func theSiteAnswersUnderThePathOfItsAddressToo() throws {
        try admin.configure(["address": "https://news.example.org/places"])

        #expect(try server.get("/places/stories/pier").status == 200)
        #expect(try server.get("/stories/pier").status == 200)
        #expect(try server.get("/places?topic=a%26b").headers["location"] == "./places/?topic=a%26b")
        #expect(try server.get("/reader/?zoom=9").headers["location"] == "../reader?zoom=9")
    }

    @Test func theSiteSpeaksTheBrowsersLanguageUnlessThePaperHasChosenOne() throws {
        let spanishBrowser = "Accept-Language: fr-CA,es-MX;q=0.9,en;q=0.8"
        #expect(try server.get("/stories/pier").text.contains("Read the full story"))
        #expect(try server.get("/stories/pier", spanishBrowser).text.contains(">16 abr 2026</time>"))

        try admin.configure(["language": "en"])

        #expect(try server.get("/stories/pier", spanishBrowser).text.contains(#"<html lang="en">"#))
    }

    @Test func eachLanguageHasEveryWordWithTheSameBlanks() throws {
        func blanksByKey(_ code: String) throws -> [String: [String]] {
            let words = try JSONDecoder().decode(
                [String: String].self, from: server.get("/assets/site/words-\(code).json").body)
            return words.mapValues { $0.matches(of: /\{\w+\}/).map { String($0.0) }.sorted() }
        }

        #expect(try blanksByKey("es") == blanksByKey("en"))
    }

    @Test func aPaleColourIsDarkenedForLinksAndGetsBlackText() {
        #expect(Theme(color: "#ffee00").css.contains("--brand: #ffee00; --on-brand: #000000; --link: #706900;"))
    }
}
