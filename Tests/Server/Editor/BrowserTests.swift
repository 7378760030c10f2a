import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite(.serialized) struct BrowserTests {
    let server: TestServer
    let browser: Browser

    init() throws {
        (server, browser) = (try TestServer(), try Browser())
    }

    func signIn(settings: JSONValue = [:]) throws -> Client {
        let desk = try server.person(.admin)
        try desk.configure(settings + ["home": ["lat": 39.95, "lon": -75.16, "radius": 900] as JSONValue])
        try browser.open(server.address + "/editor")
        try browser.fill("email", with: "admin@example.org")
        try browser.fill("password", with: TestServer.password)
        try browser.press("Enter")
        try browser.see("New story")
        return desk
    }

    @Test func anArchiveBecomesAnAlertOnAPhone() async throws {
        let pier = Coordinate(latitude: 39.9532, longitude: -75.1385)
        let geocoder = try StandIn { request in
            let query = request["q"] ?? ""
            return query.hasPrefix("Race")
                ? Sample.nominatim((.at(-900, 700), 30), (pier, 30))
                : query.hasPrefix("1400")
                    ? Sample.nominatim((.at(-300, 400), 30))
                    : query.hasPrefix("Fishtown") ? Sample.nominatim((.at(2400, 2200), 18)) : Sample.nominatim()
        }
        try browser.open(server.address + server.site.database.write { try $0.makeLink(for: nil, at: .noon) })
        for (name, text) in [("name", "News desk"), ("email", "desk@example.org"), ("password", TestServer.password)] {
            try browser.fill(name, with: text)
        }
        try browser.press("Enter")
        try browser.see("No stories yet")

        try browser.click("Settings")
        try browser.pick("nominatim", in: "geocoder")
        for (name, text) in [
            ("geocoder_url", geocoder.address), ("geocoder_per_second", "50"), ("home_name", "Philadelphia, PA"),
        ] {
            try browser.fill(name, with: text)
        }
        try browser.click("Save the settings")
        try browser.see("Saved.")

        let titles = [
            "The pier reopens", "A new clock face", "The last cooper", "A corner bakery", "Shad season",
            "Plaza fountains",
        ]
        try browser.scratch.write(
            "wordpress.xml", Sample.feed(titles.enumerated().map { Sample.post($0 + 1, $1) }.joined()))
        try browser.scratch.write(
            "addresses.csv",
            """
            Post;Where;Lat;Long
            the-pier-reopens;Race Street Pier
            https://example.org/2020/a-new-clock-face;1400 JFK Blvd
            the-last-cooper;9 Barrel Alley
            a-corner-bakery;9 Barrel Alley
            shad-season;Fishtown
            plaza-fountains;;-75,1650;39,9530
            a-lost-story;1 Main St
            """)
        try browser.click("Import")
        try browser.choose(
            files: ["wordpress.xml", "addresses.csv"].map { browser.scratch[$0].path } + [
                Checkout.path("Examples/philadelphia/places.csv")
            ])
        try browser.click("Check the files")
        try browser.see("No one post has the id, address or slug \"a-lost-story\"")
        try browser.photograph("import")
        try browser.click("Import as drafts")
        try browser.click("Go to the review")

        try browser.wait(
            "document.querySelector('.queue').children.length === 4 && !document.body.innerText.includes('Not looked up') && document.activeElement.matches('.queue')"
        )
        // A row that was in hand while the geocoder worked stays so.
        for _ in 0..<3 { try browser.press("k") }
        try browser.wait("document.querySelector('[aria-selected=true]').innerText.includes('9 Barrel Alley')")
        try browser.press("/")
        try browser.type("39.9440, -75.1500")
        try browser.press("Enter")
        try browser.wait("document.activeElement.matches('.queue')")
        try browser.press("Enter")
        try browser.see("All 3 rows")
        try browser.photograph("review")
        for (keys, outcome) in [
            (["2", "Enter"], "All 2 rows"), (["x"], "All 1 row"), (["Enter"], "Nothing to review"),
        ] {
            for key in keys { try browser.press(key) }
            try browser.see(outcome)
        }
        #expect(server.site.placeCount == 0)

        try browser.click("See the drafts")
        try browser.click("Change all 48")
        try browser.pick("publish", in: "action")
        try browser.click("Apply")
        try browser.see("Published 47 stories, and left some")
        try browser.click("Close")
        try browser.click("Stories")
        try browser.see("48 stories")
        try browser.photograph("stories")
        #expect(browser.complaints == [])

        let address = try #require(URL(string: server.address))
        let told = await MainActor.run {
            let phone = TestPhone(on: Outing(from: pier.moved(north: 0, east: 600)).walk(to: pier), behavior: .typical)
            phone.install(Hereabouts.Configuration(places: .server(address))).start()
            phone.run()
            return phone.notifications.map(\.title)
        }
        #expect(told == ["The pier reopens"])
    }

    @Test func aStoryIsDrawnByHandAndNoRefusalLosesIt() throws {
        let desk = try signIn(settings: ["time_zone": "America/New_York"])
        try browser.click("New story")
        try browser.fill("title", with: "Night market")
        try browser.fill("blurb", with: "Forty stalls, every Saturday until October.")
        try browser.click("Add a circle")
        try browser.press("Enter")
        try browser.drag("[title='Drag to move']", by: [-60, 0])
        try browser.drag("[title='Drag to resize']", by: [-8, 0])
        try browser.see("Under 100 m")
        try browser.click("Draw a polygon")
        for corner in [[950, 250], [1100, 280], [1050, 420]] as [SIMD2<Double>] { try browser.click(at: corner) }
        try browser.click("Finish")
        try browser.choose(files: [Checkout.path("docs/images/report.png")])
        try browser.wait("document.querySelector('.lock img[src*=images]').naturalWidth > 0")
        try browser.click("Schedule and priority")
        try browser.fill("hours", with: "sometimes")
        try browser.click("Publish")
        try browser.wait(
            "document.querySelector('.fault') !== null && document.getElementsByName('title')[0].value === 'Night market'"
        )
        try browser.fill("hours", with: "Sat 09:00-23:00")
        try browser.click("Publish")
        try browser.see("Edit the story")
        let id = try desk("GET /v1/stories").ids("stories")[0]
        let story = try Story(JSONFields(desk.story(id)))
        #expect(
            story.places.map(\.area.polygons.count) == [0, 1] && story.places[0].area.bounds.radiusMeters < 100
                && story.image != nil)
        #expect(story.places[0].area.bounds.center.longitude < -75.161)
        _ = try browser.middle(of: ".lock")
        try browser.photograph("story")

        try desk.change(id) { $0.blurb = "Theirs" }
        try browser.fill("title", with: "Day market")
        try browser.press("Enter")
        try browser.click("Save mine")
        #expect(try eventually { try server.liveTitles == ["Day market", "Day market"] })

        try browser.see("Saved.")
        try browser.click("Walk preview")
        try browser.see("Draw a route")
        let middle = try browser.middle(of: ".map")
        for offset in [[-250, 100], [250, -100]] as [SIMD2<Double>] { try browser.click(at: middle + offset) }
        try browser.see("past 2 places")
        #expect(browser.complaints == [])
    }

    @Test func aRetailerIsGivenAShopAndPostsTriesAndStopsADeal() throws {
        let market = try Market()
        // The page's own clock decides what is live.
        market.server.shared.now.withLock { $0 = Date() }
        let (admin, grocer) = (try market.server.person(.admin), try market.server.person(.retailer))
        try admin.configure(["time_zone": "UTC", "home": ["lat": 39.95, "lon": -75.16, "radius": 900] as JSONValue])
        for number in 1...44 { try market.register(number, at: Double(number) * 15) }
        market.apns.state.withLock { $0.devices[Market.token(44)] = .uninstalled(noticed: market.now) }
        func signIn(_ name: String) throws {
            for (field, text) in [("email", "\(name)@example.org"), ("password", TestServer.password)] {
                try browser.fill(field, with: text)
            }
            try browser.press("Enter")
        }
        try browser.open(market.server.address + "/editor#/deals/shops")
        try signIn("admin")
        try browser.see("No shops yet")
        try browser.click("Add a shop")
        try browser.fill("title", with: "The corner grocer")
        try browser.pick(grocer.editor("GET /session").json.read("account.id"), in: "owner")
        for control in ["Last location", "Presence", "Save the shop"] { try browser.click(control) }
        try browser.see("2 deals a day")
        for control in ["admin", "Sign out"] { try browser.click(control) }
        try signIn("retailer")
        try browser.click("New deal")
        try browser.see("About 40 woken")
        try browser.fill("title", with: "Soup and bread for $5")
        try browser.click("Send a test")
        try browser.fill("install", with: "install-000000010")
        try browser.click("[open] .primary")
        try browser.see("APNs accepted it")
        try browser.click("Close")
        try browser.photograph("deal")
        try browser.click("Post the deal")
        try browser.see("targeted")
        try market.pass()
        try browser.see("40+")
        try browser.photograph("funnel")
        for control in ["Stop", "Stop it"] { try browser.click(control) }
        try browser.wait(
            "document.querySelector('.badge').innerText === 'Stopped' && document.querySelectorAll('nav a').length === 2"
        )
        #expect(market.reached.count == 44 && browser.complaints == [])
    }

    @Test func markupStaysTextOnEveryPageAndEveryPageFitsAPhone() throws {
        let (desk, markup) = (try signIn(), "<img src=x onerror=alert(1)><a href=javascript:alert(1)>x</a>")
        try desk.configure(["name": markup, "map_tiles": server.address + "/{z}/{x}/{y}", "map_credit": markup])
        let report = try desk.bring(
            [
                "\(markup.prefix(28)).csv":
                    "id,title,lat,lon,address,category,\(markup)\na,\(markup),39.95,-75.16,,\(markup)\nb,\(markup),,,\(markup)"
            ], ["publish": true])
        try desk.editor("PUT /areas/x", Story.at(5000).places[0].json + ["title": markup])
        try desk.editor("POST /keys", ["name": markup, "scope": "read"])
        try desk.editor("POST /accounts", ["name": markup, "email": "a@example.org", "role": "editor"])
        try server.client(nil)(
            "POST /v1/counts",
            ["counts": [["story": "a", "day": "2026-05-15", "shown": 1, "opened": 0] as JSONValue]] as JSONValue)
        try desk.editor("PUT /shops/s", ["title": markup, "lat": 39.95, "lon": -75.16])
        try desk.editor("POST /deals", ["shop": "s", "title": markup, "end": Date.noon + 60])
        try browser.resize(390, 780)
        let pages = [
            "deals", "deals/new", "deals/shops", "stories", "stories/a", "imports", "imports/\(report.read("id"))",
            "review", "preview", "areas", "counts",
            "history", "settings/people", "settings/keys",
        ]
        for (number, page) in (pages.map { "/editor?N#/\($0)" } + ["/reader?N"]).enumerated() {
            try browser.open(server.address + page.replacing("?N", with: "?\(number)"))
            try browser.wait(
                "location.search === '?\(number)' && document.querySelector('main, .side').textContent.includes('<img src=x')"
            )
            let faults = try browser.evaluate(
                "[document.querySelectorAll('[onerror], [href^=javascript]').length, document.documentElement.scrollWidth]"
            )
            #expect(faults.line == "[0,390]", "\(page)")
        }

        try browser.send("Browser.grantPermissions", ["permissions": ["geolocation"]])
        try browser.send(
            "Emulation.setGeolocationOverride", ["latitude": 39.9545, "longitude": -75.16, "accuracy": 10])
        try browser.click("Stories near me")
        try browser.see("0.3 mi")
        #expect(browser.complaints == [])
    }
}
