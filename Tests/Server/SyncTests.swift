import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Synchronization
import Testing

/// The runtime on a simulated phone, fetching from the real server over HTTP.
@Suite struct SyncTests {
    /// Notes each request as the server receives it.
    private final class Tap: Responder {
        let inner: any Responder
        let requests = Mutex<[Request]>([])

        init(_ inner: any Responder) {
            self.inner = inner
        }

        func reply(to request: Request) -> Reply {
            requests.withLock { $0.append(request) }
            return inner.reply(to: request)
        }

        func noteRefusal(_ error: HTTPError) {}
    }

    /// A walk, a rest long enough for every tile to fall due, and another walk.
    private let twoWalks = Outing.fromHome.go(.walk, east: 600).wait(5 * 3600).go(.walk, east: 2400)
    private let stories = [Story.at(400), .at(2000, id: "b")]

    private func rig(_ outing: Outing, port: Int, profile: PhoneProfile = .ideal) throws -> Rig {
        let rig = Rig([], outing, profile: profile)
        rig.source = .tiles(try #require(URL(string: "http://127.0.0.1:\(port)")))
        rig.phone.network = { Downloader.shared.reply(to: $0) }
        return rig
    }

    @Test func aDaysRequestsHoldNoPositionAndNoID() throws {
        let server = try TestServer([.at(400, radius: 250), .at(40_500, id: "far", radius: 250)] + Story.ballast)
        let tap = Tap(server.service)
        let http = try HTTPServer(host: "127.0.0.1", port: 0, responder: tap)
        defer { http.stop() }
        let day = Outing.fromHome.go(.walk, east: 700).go(.car, east: 40_000).go(.walk, east: 41_000).wait(8 * 3600).go(
            .car
        ).wait(12 * 3600)
        let rig = try rig(day, port: http.port, profile: .typical).run()
        #expect(rig.alerts == ["a", "far"])
        #expect((3...15).contains(rig.phone.usage.requests))
        let requests = tap.requests.withLock { $0 }
        #expect(requests.count == rig.phone.downloads.count && requests.contains { $0.header("if-none-match") != nil })
        for request in requests {
            #expect(request.method == "GET" && request.query.isEmpty && request.body.isEmpty)
            #expect(
                request.path.joined(separator: "/").wholeMatch(of: /v1\/(config|tiles\/\d{1,4}\/\d{1,4})\.json/) != nil)
        }
        let headers = Set(
            requests.flatMap(\.headers).filter { $0.name != "if-none-match" }.map { "\($0.name): \($0.value)" })
        #expect(headers.count == Set(headers.map { $0.prefix { $0 != ":" } }).count, "a header varies")
        #expect(
            Set(headers.map { String($0.prefix { $0 != ":" }) }).isSubset(of: [
                "host", "accept", "accept-encoding", "accept-language", "connection", "user-agent",
            ]))
    }

    @Test func aFirstRoundIsTheSameFromAnywhereInATile() throws {
        let server = try TestServer(Story.scattered(200, within: 20_000) + Story.ballast)
        let tile = try #require(Tile(containing: .home))
        let rounds = try [(-3400.0, -3400.0), (0, 0), (3400, -3400), (3400, 3400)].map { north, east in
            try rig(
                Outing(from: tile.middle.moved(north: north, east: east), at: .noon).wait(60), port: server.http.port
            ).run().phone.downloads.map(\.download)
        }
        #expect(rounds[0].count >= 10 && rounds.allSatisfy { $0 == rounds[0] })
    }

    @Test func editsArriveWhenTilesFallDueAndNotBefore() throws {
        let server = try TestServer(stories)
        let (rig, editor) = (try rig(twoWalks, port: server.http.port).run(to: 4 * 3600), try server.client(.publish))
        #expect(rig.phone.usage.requests == 1)
        try editor("POST /v1/stories/b/withdraw")
        try editor("POST /v1/stories", Story.at(1700, id: "new").json + ["status": "published"])
        #expect(rig.run().alerts == ["a", "new"] && rig.phone.usage.requests == 2)
    }

    @Test(arguments: ["offline", "500", "404", "portal", "cut short", "newer", "bad story", "full disk"])
    func aBadReplyReplacesNothingAndStopsNoAlert(fault: String) throws {
        let server = try TestServer(stories)
        let rig = try rig(twoWalks, port: server.http.port).run(to: 3600)
        rig.phone.cache.isFull = fault == "full disk"
        rig.phone.network = { download in
            let text = String(
                decoding: Downloader.shared.reply(to: Download(url: download.url))?.body ?? Data(), as: UTF8.self)
            guard fault != "offline" else { return nil }
            guard fault == "404" || !download.url.path.contains("config") else {
                return Download.Reply(status: 200, body: Data(text.utf8))
            }
            let spoilt = [
                "portal": "<html>Sign in", "cut short": String(text.dropLast(9)),
                "newer": #"{"version":2,"stories":[],"page":1,"pages":1,"edition":"x"}"#,
                "bad story": text.replacingOccurrences(of: "\"lat\":", with: "\"lat\":9"),
            ]
            return Download.Reply(status: Int(fault) ?? 200, body: Data((spoilt[fault] ?? text).utf8))
        }
        rig.phone.kill()
        #expect(rig.run().alerts == ["a", "b"] && rig.runtime?.syncFailure != nil)
    }

    @Test func oneBadTileHoldsUpNoOther() throws {
        let server = try TestServer([.at(0, id: "unreachable"), .at(30_300)] + Story.ballast)
        let rig = try rig(
            .fromHome.wait(3 * 3600).go(.train, east: 30_000, speed: 50).go(.walk, east: 30_600), port: server.http.port
        )
        rig.phone.network = {
            $0.url.path == Coordinate.home.tilePath ? Download.Reply(status: 500) : Downloader.shared.reply(to: $0)
        }
        for minute in 1...180 { rig.run(to: 60 * Double(minute)).phone.wake(with: .woken) }
        #expect(rig.phone.usage.requests < 14)
        #expect(rig.run().alerts == ["a"])
    }

    @Test func failuresAreTriedAgainLessAndLessOften() throws {
        let rig = try rig(.fromHome.wait(4 * 3600), port: 1)
        rig.phone.network = { _ in nil }
        for minute in 1..<240 { rig.run(to: 60 * Double(minute)).phone.wake(with: .woken) }
        let times = rig.phone.downloads.map(\.time)
        let gaps = zip(times, times.dropFirst()).map { $1.since($0) }
        #expect(
            (6...11).contains(times.count) && gaps[0] <= 120 && gaps[gaps.count - 1] > 1400
                && Set(gaps).count == gaps.count)
    }

    @Test(arguments: [true, false]) func aCrowdedTileIsKeptOnlyIfItsPagesAgree(agree: Bool) throws {
        let crowd = (0..<150).map { number in
            Story.at(0, 300, id: "a\(number)") { $0.blurb = String(repeating: "x", count: 3900) }
        }
        let server = try TestServer(crowd + [.at(400, id: "last")] + Story.ballast)
        let rig = try rig(.fromHome.go(.walk, east: 600), port: server.http.port)
        rig.phone.network = { download in
            var reply = Downloader.shared.reply(to: download)
            let text = String(decoding: reply?.body ?? Data(), as: UTF8.self)
            if !agree, download.url.path.hasSuffix("-2.json") {
                reply?.body = Data(text.replacingOccurrences(of: "edition\":\"", with: "edition\":\"x").utf8)
            }
            return reply
        }
        #expect(rig.run(to: 10).phone.downloads.contains { $0.download.url.path.hasSuffix("-3.json") })
        #expect(rig.run(to: agree ? nil : 20).alerts == (agree ? ["last"] : []))
        #expect(rig.runtime?.syncFailure == (agree ? nil : "a tile changed between two of its pages"))
    }

    @Test func theCacheStaysUnderItsLimitAndHealsItself() throws {
        let road = (1...16).map { number in
            Story.at(5000 * Double(number), id: "\(number)") { $0.blurb = String(repeating: "x", count: 3000) }
        }
        let server = try TestServer(road + Story.ballast)
        let rig = try rig(.fromHome.go(.train, east: 79_000, speed: 40).go(.walk, east: 80_200), port: server.http.port)
        rig.cacheBytes = 16_000
        for second in stride(from: 100.0, to: 2000, by: 100) {
            #expect(
                rig.run(to: second).phone.cache.files.filter { $0.key != "index" }.values.reduce(0) { $0 + $1.count }
                    <= 16_000)
        }
        for name in rig.phone.cache.names where name != "index" { rig.phone.cache.files[name] = Data("[{".utf8) }
        rig.phone.kill()
        #expect(rig.run().alerts == ["16"])
    }

    @Test(arguments: [(#"{"alerts_enabled":false}"#, 0), (#"{"policy":{"daily_cap":1}}"#, 1)])
    func thePublisherSetsThePolicyAndCanUndoIt(config: String, count: Int) throws {
        let server = try TestServer(stories + [.at(200, id: "first")])
        let (admin, rig) = (try server.client(.admin), try rig(twoWalks, port: server.http.port))
        let version = try admin("PUT /v1/config?version=0", raw: config).json["version"]
        #expect(rig.run(to: 3600).alerts.count == count)
        try admin(
            "PUT /v1/config",
            ["version": version, "alerts_enabled": true, "policy": ["daily_cap": "default"] as JSONValue] as JSONValue)
        #expect(rig.run().alerts.last == "b")
    }

    @Test func aServerAFolderAndAFileGiveTheSameAlerts() throws {
        let (server, example) = (try TestServer(), Checkout.path("Examples/philadelphia"))
        let scratch = server.scratch
        _ = try scratch.hereabouts("import \(example)/places.csv --publish")
        _ = try scratch.hereabouts("tiles site")
        try #require(try eventually { try server.get("/healthz").json["places"] == .number(42) })
        try scratch.write("all.geojson", server.get("/v1/places?bbox=-180,-90,180,90").text)
        let runs = try [
            "--places all.geojson", "--server http://127.0.0.1:\(server.http.port)", "--server site",
            "--server all.geojson",
        ].map {
            try scratch.hereabouts("simulate \(example)/trip.csv --policy none --phone ideal --json \($0)").json[
                "runs"]?.elements?.first
        }
        let alerts = runs.map { Set($0?["alerts"]?.elements?.compactMap { $0["place"]?.text } ?? []) }
        #expect(alerts[0].count > 10 && alerts.allSatisfy { $0 == alerts[0] })
        #expect(runs.map { $0?["requests"]?.text } == ["0", "1", "0", "0"])
        #expect(
            try scratch.hereabouts("simulate \(example)/trip.csv --server http://127.0.0.1:\(server.http.port)/wrong")
                .errors.contains("status 404"))
    }

    @Test func aFileCacheKeepsWhatItIsGiven() throws {
        let scratch = try Scratch()
        let cache = FileCache(folder: scratch["new/tiles"])
        #expect(cache.write(Data([1]), to: "a") && cache.write(Data([2]), to: "b"))
        cache.remove("a")
        #expect(cache.names == ["b"] && cache.read("b") == Data([2]) && cache.read("a") == nil)
    }
}
