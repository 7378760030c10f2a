import Foundation
import HereaboutsFormats
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

extension AppleTests {
    @MainActor @Suite struct Desk {
        @Test func theWalkForXcodeAlertsWithNeitherSpeedNorMotion() async throws {
            let scratch = try Scratch.withExample()
            let gpx = try scratch.hereabouts("walk --places places.csv --place betsy-ross-house").output
            let story = try PlaceList(TextFile(path: scratch["places.csv"].path)).stories[1]
            let trace = try TraceFile(TextFile(name: "walk.gpx", data: Data(gpx.utf8))).trace
            let system = try FakeSystem(.stories([story]), on: trace)
            system.motion.isAvailable = false
            system.distort = { Fix(time: $0.time, coordinate: $0.coordinate, accuracyMeters: 5) }
            await system.run(to: 1)
            await system.drive { $0.open(forSeconds: 1000) }
            await system.run()
            #expect(system.alerts == ["betsy-ross-house"])
            let wrong = try scratch.hereabouts("walk --places places.csv --place betsy-ros-house")
            #expect(wrong.status == 1 && wrong.errors.contains("Did you mean betsy-ross-house?"))
        }

        @Test(arguments: 1...20 as ClosedRange<UInt64>) func aWalkStartsOutsideAndEndsInsideAnyShape(seed: UInt64)
            throws
        {
            var dice = Dice(seed: seed)
            let center = Coordinate(latitude: dice.uniform(-80...80), longitude: dice.uniform(-180...180))
            let ring = { (meters: ClosedRange<Double>) in dice.star(round: center, meters: meters) }
            let area =
                seed % 2 == 0
                ? Area(GeoCircle(center: center, radiusMeters: Double(seed * seed * seed)))
                : Area(try GeoPolygon(outline: ring(900...2000), holes: [ring(100...400)]))
            let gpx = try #require(Place(id: "p", area: area).gpxWalk)
            let trace = try TraceFile(TextFile(name: "walk.gpx", data: Data(gpx.utf8))).trace
            #expect(
                !area.contains(trace.coordinate(at: trace.start)) && area.contains(trace.coordinate(at: trace.end))
                    && trace.seconds < 600)
        }

        @Test func aRecordingBegunPartWayReplaysWithNothingElse() async throws {
            let server = try TestServer(Story.scattered(60, within: 1500) + [.at(12_000)])
            let outing = Outing.fromHome.go(.walk, east: 900).go(.car, east: 11_500).go(.walk, east: 12_300)
            let system = try FakeSystem(
                .server(try #require(URL(string: "http://127.0.0.1:\(server.http.port)"))), on: outing.trace,
                profile: .typical)
            system.network = { Downloader.shared.reply(to: $0) }
            await system.run(to: 300)
            try system.sdk.isRecording = true
            system.phone.killRate = 0.02
            await system.run(to: 500)
            await system.drive { $0.open() }
            try system.sdk.resetHistory()
            await system.run()
            await system.drive { $0.open() }
            let recording = try #require(try system.sdk.recording)
            let effects = { (text: String) in
                try text.split(separator: "\n").map { try JSONValue(parsing: String($0), file: "")["effects"] }
            }
            let text = try String(contentsOf: recording, encoding: .utf8)
            #expect(try effects(system.scratch.hereabouts("replay \(recording.path)").output) == effects(text))
            #expect(system.alerts.last == "a" && text.contains("history_reset") && !text.contains("Story a"))
            try system.sdk.isRecording = false
            #expect(try system.sdk.recording == nil)
        }

        @Test func aRecordingKeepsADealADeal() async throws {
            let system = try FakeSystem([.deal()], Outing.fromHome.go(.walk, east: 100))
            await system.run(to: 1)
            try system.sdk.isRecording = true
            try system.sdk.resetHistory()
            await system.run()
            let replayed = try system.scratch.hereabouts("replay \(#require(try system.sdk.recording).path)").output
            #expect(system.alerts.isEmpty && replayed.contains("effects") && !replayed.contains("alerted"))
        }

        @Test func diagnosticsListenToMotionOnlyWhileTheyAreRead() async throws {
            let system = try FakeSystem([.at(0), .at(900, id: "b")], Outing.fromHome.go(.walk, east: 300))
            await system.run(to: 20)
            let seen = try await system.waiting { await $0.diagnostics.first { @Sendable in $0.activity != nil } }
            #expect(seen?.activity?.name == "walking" && seen?.decisions.first?.outcome == .alerted)
            #expect(seen?.regions.map(\.id).sorted() == system.phone.monitoredRegionIDs.sorted())
            await system.run(to: 100)
            #expect(system.motion.listeners.isEmpty)
        }
    }
}
