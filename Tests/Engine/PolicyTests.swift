import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import Testing

@Suite struct PolicyTests {
    private func reasons(_ story: Story = .at(0), at time: String, in zone: TimeZone = .newYork, quiet: Hours? = nil)
        -> [Decision.Reason]
    {
        var script = Script([story], at: Date(time)) { $0.policy.quietHours = quiet }
        script.change { $0.timeZone = zone }
        script.wake(at: .home)
        return script.reasons
    }

    @Test(
        "R17: quiet hours follow daylight saving",
        arguments: [
            ("2026-07-01T02:30:00Z", true), ("2026-01-15T02:30:00Z", false), ("2026-03-08T11:00:00Z", false),
            ("2026-11-01T11:30:00Z", true),
        ])
    func r17(time: String, isQuiet: Bool) {
        #expect(reasons(at: time, quiet: Policy().quietHours) == [isQuiet ? .quietHours : .arrived])
    }

    @Test("R17: quiet hours follow the phone's zone after a flight")
    func r17Flight() throws {
        var script = Script([.at(0)], at: Date("2026-07-01T02:30:00Z"), policy: Policy())
        script.change { $0.timeZone = .newYork }
        script.wake(at: .home)
        let tokyo = try #require(TimeZone(identifier: "Asia/Tokyo"))
        script.change { $0.timeZone = tokyo }
        script.walk(from: 0, to: 20)
        #expect(script.reasons == [.quietHours, .arrived])
    }

    @Test("R18: hours may wrap past midnight")
    func r18() throws {
        let quiet = Hours(from: (2, 0), to: (0, 0))
        #expect(reasons(at: "2026-05-16T23:59:00Z", in: .gmt, quiet: quiet) == [.quietHours])
        #expect(reasons(at: "2026-05-16T01:00:00Z", in: .gmt, quiet: quiet) == [.arrived])
        let friday = try #require(Hours("Fri 22:00-02:00"))
        let deal = Story.at(0) { $0.schedule.hours = [friday] }
        #expect(reasons(deal, at: "2026-05-16T01:00:00Z", in: .gmt) == [.arrived])
        #expect(reasons(deal, at: "2026-05-15T01:00:00Z", in: .gmt) == [.notLive])
    }

    @Test func aScheduleHasAStartAndAnEnd() {
        let story = Story.at(0) { $0.schedule = Schedule(start: .noon, end: .noon + 3600) }
        #expect(
            ["11:59", "12:00", "13:00"].flatMap { reasons(story, at: "2026-05-16T\($0):00Z") } == [
                .notLive, .arrived, .expired,
            ])
    }

    @Test(arguments: [nil, Duration.seconds(3000)]) func aStoryIsToldOnceOrAfterItsInterval(interval: Duration?) {
        let story = Story.at(0) { $0.places.append(Place(id: "second", area: Area(GeoCircle(center: .at(1400))))) }
        var script = Script([story]) { $0.policy.repeatInterval = interval }
        script.wake(at: .home)
        for leg in 0..<3 { script.walk(from: leg % 2 == 0 ? 0 : 1400, to: leg % 2 == 0 ? 1400 : 0) }
        #expect(script.reasons == [.arrived, .alreadyTold, .alreadyTold, interval == nil ? .alreadyTold : .arrived])
    }

    @Test func theBestStoryAtASpotWins() {
        var stories = [
            Story.at(0, id: "favourite") { ($0.categories, $0.priority) = (["Food"], -5) },
            .at(0, id: "urgent", radius: 300) { $0.priority = 2 },
            .at(0, id: "new", radius: 300) { $0.published = .noon },
            .at(0, id: "small", radius: 50),
            .at(0, id: "plain"),
        ]
        while let best = stories.first {
            let muted = Story.at(0, id: "muted") { ($0.categories, $0.priority) = (["food", "CRIME"], 9) }
            var script = Script(stories.reversed() + [muted], policy: Policy()) {
                $0.preferences = Preferences(mutedCategories: ["Crime"], favorites: ["food"])
            }
            script.wake(at: .home)
            #expect(script.alerts == [best.id] && script.reasons.contains(.muted))
            stories.removeFirst()
        }
    }

    @Test(arguments: 1...5 as ClosedRange<UInt64>) func limitsAgreeWithAPlainReference(seed: UInt64) {
        var dice = Dice(seed: seed)
        let (cap, gap) = (dice.pick(1...5), dice.uniform(0...5000).rounded())
        var script = Script((0..<120).map { .at(600 * Double($0), id: "\($0)") }, policy: Policy()) {
            ($0.policy.dailyCap, $0.policy.leastGap) = (cap, .seconds(gap))
        }
        var (told, expected) = ([Int](), [String]())
        for number in 0..<120 {
            script.wake(at: .at(600 * Double(number)), after: dice.uniform(430...5000).rounded())
            let now = Int(script.now.timeIntervalSince1970)
            guard (7..<22).contains(now / 3600 % 24), told.count(where: { $0 / 86_400 == now / 86_400 }) < cap,
                Double(now - (told.last ?? 0)) >= gap
            else { continue }
            (told, expected) = (told + [now], expected + ["\(number)"])
        }
        #expect(script.alerts == expected)
        #expect(Set(script.decisions.map(\.storyID)).count == 120)
    }

    @Test func aClockThatJumpsBackNeitherRepeatsNorSilences() {
        var script = Script([.at(0), .at(3000, id: "b")], policy: Policy())
        script.wake(at: .home)
        script.wake(at: .home, after: -365 * 86_400)
        script.walk(from: 0, to: 3000)
        #expect(script.alerts == ["a", "b"])
    }

    @Test func noMoreThan64AlertsComeAtOnce() {
        var script = Script(Story.scattered(150, within: 40))
        let batches = (0..<3).map { _ in script.wake(at: .home, after: 2).decisions.count { $0.outcome == .alerted } }
        #expect(batches == [64, 64, 22])
    }
}
