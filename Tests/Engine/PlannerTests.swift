import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import Testing

@Suite struct PlannerTests {
    @Test("R8: a relaunch with a cached fix from home keeps the current regions")
    func r8() {
        var script = Script(Story.scattered(300, within: 25_000))
        script.wake(at: .home)
        let cached = Fix(time: script.now, coordinate: .home, accuracyMeters: 10)
        script.wake(at: .at(20_000), speed: 0, .automotive, after: 1800)
        let regions = script.regions
        script.send(.launched(regions: regions.map(\.id)), after: 600)
        for event in [
            .movedSignificantly(cached), .activitiesRecalled([]), .located(cached), Event.backgroundTimeExpired,
        ] { script.send(event) }
        #expect(script.regions == regions && regions.count > 10)
    }

    @Test("R9: forty places along a street are all told", arguments: [20, 5, 2])
    func r9(budget: Int) {
        let rig = Rig((0..<40).map { .at(200 + 100 * Double($0), id: "\($0)") }, .fromHome.go(.walk, east: 4300))
        rig.settings.regionBudget = budget
        #expect(rig.run().alerts == (0..<40).map(String.init))
        #expect(rig.phone.usage.mostRegions <= budget)
    }

    @Test("R9: in a crowd, each place crossed is told, even a wide one with a far centre")
    func r9Crowd() {
        let stories = Story.scattered(60, within: 210) + [.at(2500, id: "wide", radius: 2000)]
        let rig = Rig(stories, Outing(from: .at(-600), at: .noon).go(.walk, east: 1200)).run()
        let crossed = stories.filter { story in
            stride(from: -600.0, to: 600, by: 5).contains { story.places[0].area.contains(.at($0)) }
        }
        #expect(crossed.count > 20 && Set(rig.alerts).isSuperset(of: crossed.map(\.id)))
    }

    @Test func aCrowdThatDefeatsTheRegionsIsReported() {
        var script = Script(Story.scattered(400, within: 500)) { $0.regionBudget = 4 }
        script.wake(at: .home)
        #expect(script.engine.state.status.isCrowded)
        script.walk(from: 0, to: 5000)
        #expect(
            script.effects.compactMap { if case .report(let status) = $0 { status.isCrowded } else { nil } } == [
                true, false,
            ])
    }

    @Test(arguments: 1...25 as ClosedRange<UInt64>) func everyPlaceHasARegionOrLiesBeyondTheHorizon(seed: UInt64) throws
    {
        var dice = Dice(seed: seed)
        let (here, budget, spread) = (dice.anywhere(), dice.pick(1...20), dice.uniform(1500...15_000))
        let circles = (0..<dice.pick(1...300)).map { _ in
            GeoCircle(center: dice.near(here, within: spread), radiusMeters: dice.uniform(20...400))
        }
        .filter { $0.edgeDistance(from: here) > 300 }
        var script = Script(
            circles.enumerated().map { Story(id: "\($0)", title: "", places: [Place(id: "", area: Area($1))]) }
        ) { $0.regionBudget = budget }
        script.wake(at: here)
        let horizon = try #require(script.horizon).circle
        #expect(script.regions.count <= budget && horizon.edgeDistance(from: here) < 0)
        for circle in circles {
            let isBeyond = circle.edgeDistance(from: horizon.center) >= horizon.radiusMeters + 100
            let isCovered = script.regions.contains {
                $0.role == .place && $0.circle.edgeDistance(from: circle.center) + circle.radiusMeters <= 36
            }
            #expect(isBeyond || isCovered)
        }
    }

    @Test func theHorizonShrinksWithDensity() throws {
        let radii = try [100, 1000, 20_000].map { count in
            var script = Script(Story.scattered(count, within: 10_000))
            script.wake(at: .home)
            return try #require(script.horizon).circle.radiusMeters
        }
        #expect(radii[0] > 2 * radii[1] && radii[1] > radii[2] && radii[2] < 500)
    }

    @Test func onlyWhatDiffersIsChanged() {
        let stories = (1...5).map { Story.at(1000 * Double($0), id: "\($0)") }
        var script = Script(stories)
        script.wake(at: .home)
        let removed = script.region(over: .at(1000))?.id
        script.publish(stories.dropFirst() + [.at(-1500, id: "new")])
        let effects = script.wake(by: .placesChanged, at: .at(10), after: 20)
        #expect(effects.unwatched == [removed] && effects.watched == [script.region(over: .at(-1500))])
    }

    @Test func noRegionIsSpentOnAStoryThatCannotAlert() {
        let stories = [
            Story.at(0, id: "told"), .at(1000, id: "old") { $0.schedule.end = .noon },
            .at(2000, id: "muted") { $0.categories = ["x"] },
        ]
        var script = Script(stories) { $0.preferences.mutedCategories = ["x"] }
        script.wake(at: .home)
        script.walk(from: 0, to: -500)
        #expect(script.regions.map(\.role) == [.horizon])
    }

    @Test func aStoryThatGoesLiveInDaysIsWatchedNow() {
        var script = Script([.at(600) { $0.schedule.start = .noon + 6 * 86_400 }])
        script.wake(at: .home)
        #expect(script.region(over: .at(600)) != nil)
    }

    @Test(arguments: ["not live", "outranked", "driving"]) func aDistrictThatMustWaitKeepsAWideHorizon(cause: String)
        throws
    {
        let district = Story.at(0, radius: 8000) { $0.schedule.start = cause == "not live" ? .noon + 36_000 : nil }
        var script = Script([district] + (cause == "outranked" ? [.at(0, id: "shop")] : [])) {
            $0.policy.tellsOneStoryPerSpot = true
        }
        script.wake(at: .home, cause == "driving" ? .automotive : .walking)
        #expect(try #require(script.horizon).circle.radiusMeters > 1000 && script.regions.count == 1)
        script.walk(from: 0, to: 900)
        #expect(script.alerts.contains("a") == (cause != "not live"))
    }

    @Test func aRefusedRegionLowersTheBudget() throws {
        var script = Script(Story.scattered(200, within: 5000))
        script.wake(at: .home)
        script.send(.regionFailed(try #require(script.regions.last).id))
        #expect(script.regions.count == 19 && script.horizon != nil)
    }

    @Test("R11: approximate location stops alerts and says so, until it is precise again")
    func r11() {
        var script = Script([.at(0), .at(900, id: "b")])
        script.wake(at: .at(-500))
        script.change { $0.isLocationPrecise = false }
        script.wake(at: .home, accuracy: 3000, after: 400)
        #expect(script.alerts.isEmpty && script.regions.isEmpty)
        #expect(script.engine.state.status.obstacles == [.approximateLocation])
        script.change { $0.isLocationPrecise = true }
        script.wake(at: .home, after: 5)
        #expect(
            script.alerts == ["a"] && script.region(over: .at(900)) != nil
                && script.engine.state.status.obstacles.isEmpty)
    }
}
