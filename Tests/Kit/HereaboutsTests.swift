import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

/// The public API, on the phone that an app's own tests use.
@MainActor @Suite(.timeLimit(.minutes(5))) struct HereaboutsTests {
    private let phone = TestPhone(
        on: Outing(from: .home).walk(to: .at(600)).drive(to: .at(3000)).wait(for: .seconds(60)))

    private func start(_ places: PlaceSource, policy: Policy = .unlimited) -> Hereabouts {
        var configuration = Hereabouts.Configuration(places: places)
        configuration.policy = policy
        let hereabouts = phone.install(configuration)
        hereabouts.onOpen = { _ in }
        hereabouts.start()
        return hereabouts
    }

    private func geoJSON(_ stories: [Story], and extra: [JSONValue] = []) -> String {
        (["features": stories.map { GeoJSON.feature($0.places[0], of: $0) } + extra] as JSONValue).line
    }

    @Test func everySequenceGetsEveryDecision() async {
        let hereabouts = start(.stories([.at(400), .at(2000, id: "b")]))
        let streams = [hereabouts.decisions, hereabouts.decisions]
        phone.run()
        for stream in streams {
            var decisions = stream.makeAsyncIterator()
            var reasons: [Decision.Reason] = []
            while !reasons.contains(.inVehicle), let decision = await decisions.next() {
                reasons.append(decision.reason)
            }
            #expect(reasons.contains(.arrived))
        }
        #expect(phone.notifications.map(\.id) == ["a"] && hereabouts.history.map(\.story.id) == ["a"])
    }

    @Test func theReadersQuietHoursReplaceTheApps() async {
        let hereabouts = start(.stories([.at(400)]), policy: Policy())
        hereabouts.preferences.quietHours = Hours(from: (11, 0), to: (13, 0))
        phone.run(for: .seconds(300))
        #expect(await hereabouts.checkStatus().map(\.code) == ["quiet_hours"] && phone.notifications.isEmpty)
        phone.openApp()
        hereabouts.preferences.quietHours = Hours(from: (0, 0), to: (0, 0), on: [])
        phone.run()
        #expect(phone.notifications.count == 1)
    }

    @Test func aStoryMarkedAsToldIsSkippedAndStartsNoGap() {
        start(.stories([.at(200), .at(500, id: "b")]), policy: Policy()).markTold(["a"])
        phone.run()
        #expect(phone.notifications.map(\.id) == ["b"])
    }

    @Test func resettingHistoryTellsAStoryAgainOnTheSpot() {
        let hereabouts = start(.stories([.at(400)]), policy: Policy())
        phone.run(for: .seconds(280))
        phone.openApp()
        hereabouts.resetHistory()
        phone.run()
        #expect(phone.notifications.map(\.id) == ["a", "a"] && hereabouts.history.count == 1)
    }

    @Test func nearbyStoriesAreLiveDistinctAndInOrder() async throws {
        let chain = Story.at(900, id: "chain") {
            $0.places += [Place(id: "near", area: Story.at(200).places[0].area, title: "Near")]
        }
        let over = Story.at(10, id: "over") { $0.schedule.end = .noon }
        let hereabouts = start(.stories([.at(700, id: "wide", radius: 800), chain, over, .at(300)]))
        let found = try await hereabouts.nearbyStories()
        #expect(
            found.map(\.story.title) == ["Near", "Story a", "Story wide"]
                && found.map { $0.distanceMeters.rounded() } == [200, 300, 700])
        hereabouts.stop()
        #expect(try await hereabouts.nearbyStories(to: .at(5000), limit: 1).map(\.id) == ["wide"])
        #expect(try await hereabouts.nearbyStories(limit: -1).isEmpty)
        await #expect(throws: Problem.self) {
            try await hereabouts.nearbyStories(to: Coordinate(latitude: .nan, longitude: 0))
        }
    }

    @Test(arguments: [String.Encoding.utf8, .utf16, .windowsCP1252])
    func aBundledFileAlertsAndItsBadFeaturesAreNamed(encoding: String.Encoding) async throws {
        let scratch = try Scratch()
        let bad: JSONValue = ["geometry": ["type": "Point", "coordinates": [39.9, -175.0]] as JSONValue]
        try geoJSON([.at(400) { $0.title = "Café" }], and: [bad]).data(using: encoding)?.write(
            to: scratch["places.geojson"])
        let hereabouts = start(.bundled("places.geojson", in: try #require(Bundle(url: scratch.url))))
        phone.run()
        let problems = await hereabouts.checkStatus()
        #expect(phone.notifications.map(\.title) == ["Café"] && problems.map(\.code) == ["place_left_out"])
        #expect(problems.first?.cause.contains("places.geojson, row 1: feature 2: latitude -175") == true)
    }

    @Test(arguments: [
        (nil, "missing_file"), ("{", "unreadable_file"), ("lat,lon", "unreadable_file"),
        (#"{"features":[]}"#, "no_places"),
    ])
    func aBadFileIsAProblemAndNoCrash(text: String?, code: String) async throws {
        let scratch = try Scratch()
        if let text { try scratch.write("places.geojson", text) }
        let hereabouts = start(.geoJSON(scratch["places.geojson"]))
        phone.run(for: .seconds(60))
        #expect(await hereabouts.checkStatus().map(\.code) == [code])
    }

    @Test func storiesInCodeAreCheckedToo() async {
        let broken = Story(id: "b", title: "t", places: [Place(id: "p", latitude: .nan, longitude: 0)])
        let hereabouts = start(.stories([.at(400), .at(500), broken]))
        hereabouts.save(broken)
        #expect(await hereabouts.checkStatus().map(\.code) == ["place_left_out", "place_left_out"])
        hereabouts.unsave(broken)
        #expect(hereabouts.savedStories.isEmpty)
    }
}
