import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import Testing

// The tour player, and the service worker that lets it work with no signal. Stop N is 125 N metres east of home.
extension BrowserTests {
    private static let stopTitles = [
        "The old exchange", "Jewellers’ corner", "The first print shop", "A hidden garden", "The theatre that burned",
        "Carters’ alley", "The meeting house", "The last ferry",
    ]
    private static let everyArrival = zip(1..., stopTitles).map { "You have reached stop \($0): \($1)" }
    /// Half a second of silence, as 20 frames of MP3 at 128 kbit/s.
    private static let silence = [[UInt8]](
        repeating: [0xFF, 0xFB, 0x90, 0] + [UInt8](repeating: 0, count: 413), count: 20
    )
    .flatMap(\.self)
    private static let hasHeardRecording = "document.querySelector('.tour-card audio:not([hidden])').ended"

    @Test func aTourTellsEightStopsInOrderAcrossAReloadAndMakesNoRequestOnTheWay() throws {
        try addStreets(to: server)
        try startTour()
        let requestsAtStart = networkRequests
        #expect(requestsAtStart.contains { $0.contains("/v1/base-map/") })

        try browser.travel(from: 0, to: 125)
        try browser.wait(until: Self.hasHeardRecording)
        try browser.travel(from: 125, to: 250)
        try browser.wait(until: "document.querySelector('.tour-photo img').naturalWidth > 0")
        try browser.travel(from: 250, to: 400)
        try browser.see("NEXT · STOP 4 OF 8")
        try browser.retakeScreenshot("tour")
        #expect(networkRequests == requestsAtStart)

        try browser.reload()
        try browser.see("The tour works with no signal")
        let requestsAfterReload = networkRequests
        try browser.travel(from: 400, to: 950)
        #expect(networkRequests == requestsAfterReload)
        try browser.travel(from: 950, to: 1000)

        try browser.see("You have finished the tour")
        #expect(try browser.announcements() == Self.everyArrival)
        #expect(try browser.sentBodies() == [#"{"views":["tour"]}"#], "a report now would show the last stop")
        try browser.makeArrivalsDueAndReload()
        #expect(try browser.sentBodies().contains(#"{"arrivals":["tour"]}"#))
        #expect(networkRequests.filter(holdsPosition) == [])
        #expect(browser.pageErrors == [])
    }

    @Test func aStartedTourWorksWithNoSignal() throws {
        try server.importTestTown()
        try startTour()
        let recording = try #require(networkRequests.first { $0.contains("/v1/audio/") })
        server.http.stop()
        try browser.send("Network.clearBrowserCache")

        try browser.travel(from: 0, to: 400)
        try browser.reload()
        try browser.see("The tour works with no signal")
        try browser.travel(from: 400, to: 1000)

        #expect(try browser.announcements() == Self.everyArrival)
        try browser.wait(until: "document.querySelector('.streets img:not([hidden])').naturalWidth > 0")
        let part = try browser.evaluate(
            """
            fetch("\(recording)", { headers: { Range: "bytes=0-1" } }).then(async (part) =>
              [part.status, part.headers.get("Content-Range"), ...new Uint8Array(await part.arrayBuffer())].join())
            """)
        #expect(part.text == "206,bytes 0-1/\(Self.silence.count),255,251")

        try browser.open(server.address + "/walk")
        try browser.see("You are offline")
        try browser.click("Old City on foot")
        try browser.see("You have finished the tour")
    }

    @Test func aDriveTellsNoStopAndStopsCanBePlayedSkippedAndChosenByHand() throws {
        try startTour()

        try browser.travel(from: 0, to: 1050, speed: 11)
        try browser.see("You seem to be in a vehicle")
        #expect(try browser.announcements() == [])

        try browser.click("Play now")
        try browser.wait(until: Self.hasHeardRecording)
        try browser.click("Skip")
        try browser.see("NEXT · STOP 3 OF 8")
        try browser.click("[id=stop-7] button:last-child")
        try browser.see("NEXT · STOP 7 OF 8")
        try browser.click("Pause")
        try browser.see("1 OF 8 PLAYED")
        try browser.click("Start again")
        try browser.see("NEXT · STOP 1 OF 8")

        // The page asks after the tour whenever it is started, and then every two minutes.
        try server.client(.publish).change("tour") { $0.places[0].title = "Corrected stop" }
        try browser.click("Pause")
        try browser.click(".tour-panel .primary")
        try browser.see("Corrected stop")

        try server.client(.publish)("POST /v1/stories/tour/withdraw")
        try browser.open(server.address + "/")
        try browser.wait(until: "caches.keys().then((names) => !names.some((name) => name.includes('stories/tour')))")
    }

    /// Publishes a tour whose first stop has a recording and whose second has a photo, and starts it at home.
    private func startTour() throws {
        let admin = try server.person(.admin)
        let uploadID = String(repeating: "a", count: 32)
        let recording = try admin.editor("PUT /audio-uploads/\(uploadID)", bytes: Self.silence).json.read("path")
        try #require(recording.hasPrefix("/v1/audio/"))
        let picture = try server.get("/site/icon-192.png").body
        let photo = try admin.editor("POST /images", bytes: Array(picture)).json.read("path")
        let stops = zip(1..., Self.stopTitles).map { number, title -> JSONValue in
            let center = Coordinate.at(Double(number) * 125)
            return [
                "lat": center.latitude, "lon": center.longitude, "radius": 30, "title": title,
                "blurb": "Look up at the second floor, where the painted sign still shows through.",
                "audio": number == 1 ? server.address + recording : nil,
                "image": number == 2 ? server.address + photo : nil,
            ]
        }
        let tour: JSONValue = ["id": "tour", "title": "Old City on foot", "tour": true, "places": stops]
        let answer = try server.client(.publish)("POST /v1/stories", tour + ["status": "published"])
        try #require(answer.status == 201, "\(answer.text)")

        try browser.becomePhone(at: 0)
        try browser.open(server.address + "/stories/tour")
        try browser.click("Start the tour")
        try browser.see("The tour works with no signal")
    }
}
