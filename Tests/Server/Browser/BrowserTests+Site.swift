import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Testing

// The public site's front page, a story's page and the embed, at a phone's size.
extension BrowserTests {
    private static let day: TimeInterval = 86_400
    private static let listedTitles = "[...document.querySelectorAll('#stories h3')].map((title) => title.innerText)"

    /// The browser's clock is the real one, so the stories' dates are by that.
    private static func siteStories() -> [Story] {
        let old = (1...30).map { number in
            Story.at(Double(number * 30), 40, id: "old-\(number)") { $0.published = Date() - 900 * day }
        }
        return old + [
            .at(700, 500, id: "today") {
                ($0.title, $0.blurb, $0.categories) = ("Crème brûlée today", "A new bakery opens.", ["Food"])
                $0.published = Date() - 60
            },
            .at(-3000, 0, id: "wide", radius: 4000) { $0.title = "A boil-water notice" },
            .at(9000, 0, id: "twin-1"), .at(9000, 0, id: "twin-2"),
        ]
    }

    private func expectListToBegin(with titles: [String]) throws {
        try browser.wait(
            until:
                "\(Self.listedTitles).slice(0, \(titles.count)).join() === \(titles.joined(separator: ",").json.serialized)"
        )
    }

    @Test func aReaderFindsStoriesByWordsTopicAddressAndPositionAndNoRequestSaysWhere() throws {
        let server = try TestServer(Self.siteStories())
        try server.importTownMap()
        try browser.resize(width: 390, height: 780)
        try browser.open(server.address + "/")
        try browser.see("34 stories")
        try expectListToBegin(with: ["Crème brûlée today"])
        #expect(try browser.seriousAccessibilityFaults() == [])

        try browser.fill("q", with: "creme BAKERY")
        try browser.see("1 story")
        try browser.wait(until: "performance.getEntriesByName(new URL('site/streets.json', location).href).length > 0")
        let requestCount = browser.requestedAddresses.count

        try browser.fill("q", with: "320 main st")
        try browser.click("Stories near 320 Main Street")
        try browser.see("Near 320 Main Street")

        try browser.shareLocation(latitude: Coordinate.home.latitude, longitude: Coordinate.home.longitude)
        try browser.click("Near me")
        try browser.see("Near you")
        try expectListToBegin(with: [
            "Crème brûlée today", "A boil-water notice", "Story old-1", "Story old-2",
        ])

        try browser.click("Food")
        try browser.wait(until: "\(Self.listedTitles).length === 1 && location.search === '?topic=Food'")
        #expect(browser.requestedAddresses.dropFirst(requestCount).filter { !$0.contains("/assets/") } == [])
        #expect(browser.pageErrors == [])
    }

    @Test func twoStoriesAtOnePointAreBothListedByKeyboard() throws {
        let server = try TestServer(Self.siteStories())
        let point = Coordinate.at(9000)
        try browser.open("\(server.address)/reader?lat=\(point.latitude)&lon=\(point.longitude)&zoom=15")

        try browser.wait(until: "(document.querySelector('.cluster').focus(), true)")
        try browser.press("Enter")

        try browser.see("At this place")
        try expectListToBegin(with: ["Story twin-1", "Story twin-2"])
    }

    @Test func axeFindsNothingSeriousOnAnyOtherPublicPageInAPaleColour() throws {
        let tour = Story.at(0, id: "tour") {
            $0.isTour = true
            $0.places += Story.at(400, id: "second").places
        }
        let server = try TestServer(Self.siteStories() + [tour])
        try server.person(.admin).configure(["color": "#ffee00", "name": "The Alderwick Courier"])
        try browser.resize(width: 390, height: 780)
        let lastThingsToShow = [
            "/stories/today": ".pin", "/stories/tour": "#tour button", "/walk": "#walk button", "/stories/none": "h1",
            "/reader?story=today": ".embed .card",
        ]

        for (path, selector) in lastThingsToShow {
            try browser.open(server.address + path)
            try browser.wait(
                until: "location.href.endsWith('\(path)') && document.querySelector('\(selector)') !== null")
            try browser.waitForStyles()
            #expect(try browser.seriousAccessibilityFaults() == [], "\(path)")
            #expect(try browser.evaluate("document.documentElement.scrollWidth") == 390.json, "\(path)")
        }
        #expect(browser.pageErrors == [])
    }

    @Test func anEmbedInWordPressesSandboxLetsTheArticleScrollAndAsksItToFollowLinks() throws {
        let server = try TestServer(Self.siteStories())
        let frame = try server.get("/oembed?url=http://test/stories/today").json.read("html")
            .replacing("http://test", with: server.address)
            .replacing("story=today", with: "story=today#?secret=abc")
            .replacing("<iframe", with: #"<iframe sandbox="allow-scripts""#)
        let article = """
            <body style="margin:0;height:3000px">\(frame)
            <script>addEventListener("message", ({ data }) => document.title = `${data.secret} ${data.value}`)</script>
            """
        let paper = try StandIn { _ in Response(type: "text/html", body: Array(article.utf8)) }
        try browser.open(paper.address)

        // The frame is closed to this page, so its story's title is clicked by where it is, until it has loaded.
        let hasFollowedLink = try eventually {
            try browser.click(at: Browser.Pixels(x: 60, y: 428))
            return try browser.evaluate("document.title").text == "abc \(server.address)/stories/today"
        }
        #expect(hasFollowedLink)

        try browser.send(
            "Input.dispatchMouseEvent", ["type": "mouseWheel", "x": 300, "y": 200, "deltaX": 0, "deltaY": 300])
        try browser.wait(until: "scrollY > 0")
    }
}
