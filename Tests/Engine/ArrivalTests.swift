import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import Testing

@Suite struct ArrivalTests {
    @Test("R1: adding places and syncing again do not repeat an entry")
    func r1() throws {
        var stories = [Story.at(500)]
        var script = Script(stories)
        script.wake(at: .home)
        script.wake(by: .entered(try #require(script.region(over: .at(500))).id), at: .at(500), after: 360)
        var later: [Effect] = []
        for number in 0..<106 {
            if number < 6 { stories.append(.at(1000 + 400 * Double(number), id: "other\(number)")) }
            script.publish(stories)
            later += script.wake(by: .placesChanged, at: .at(500), speed: 0, .stationary, after: 10)
        }
        #expect(script.arrivals == 1 && script.alerts == ["a"])
        #expect(!later.watched.contains { $0.reportsEntry && $0.circle.edgeDistance(from: .at(500)) < 0 })
        #expect(later.watched.count <= 12)
    }

    @Test("R2: a story published round a still reader", arguments: [true, false])
    func r2(alertsWhenAlreadyInside: Bool) {
        var script = Script([]) { $0.policy.alertsWhenAlreadyInside = alertsWhenAlreadyInside }
        script.wake(at: .home, speed: 0, .stationary)
        script.publish([.at(0)])
        script.wake(by: .placesChanged, at: .home, speed: 0, .stationary, after: 600)
        #expect(script.reasons == [alertsWhenAlreadyInside ? .arrived : .alreadyInside])
        script.walk(from: 0, to: 300)
        script.walk(from: 300, to: 350)
        script.walk(from: 350, to: 0)
        #expect(script.alerts == ["a"])
    }

    @Test("R2: installing inside 30 places gives one alert")
    func r2Install() {
        var script = Script(Story.scattered(30, within: 50), policy: Policy())
        script.wake(by: .launched(regions: []), at: .home, speed: 0, .stationary)
        script.wake(at: .home, speed: 0, .stationary, after: 7200)
        #expect(script.alerts.count == 1)
        #expect(script.reasons.count { $0 == .outranked } == 29)
    }

    @Test("R5: a false entry is ignored, and the true one is not taken for a repeat")
    func r5() throws {
        var script = Script([.at(7800)])
        script.wake(at: .home)
        script.wake(by: .entered(try #require(script.region(over: .at(7800))).id), at: .home, after: 1)
        #expect(script.reasons == [.notThere])
        script.wake(by: .entered(try #require(script.region(over: .at(7800))).id), at: .at(7780), after: 5600)
        #expect(script.alerts == ["a"])
    }

    @Test("R6: one exit delivered three times gives one plan")
    func r6() throws {
        var script = Script(Story.scattered(200, within: 8000))
        script.wake(at: .home)
        script.send(.backgroundTimeExpired)
        let exit = Event.exited(try #require(script.horizon).id)
        let effects = script.send(exit, after: 2500) + script.wake(by: exit, at: .at(3000), after: 1)
        #expect(effects.count { $0 == .requestFix } == 1)
        #expect(effects.watched.count { $0.role == .horizon } == 1)
        #expect(script.send(exit, after: 1) == [])
    }

    @Test("R12: jitter and wild fixes make one stay")
    func r12() {
        var script = Script([.at(0)])
        for step in 0..<60 { script.wake(at: .at(step % 2 == 0 ? 95 : 108), after: 10) }
        script.walk(from: 108, to: 0)
        for (east, accuracy) in [(200.0, 2.0), (0, 10), (200, 1400), (0, 10)] {
            script.wake(at: .at(east), speed: nil, accuracy: accuracy, after: 10)
        }
        #expect((script.arrivals, script.departures) == (1, 0))
        script.walk(from: 0, to: 300)
        for _ in 0..<12 { script.wake(at: .at(300), after: 10) }
        #expect((script.arrivals, script.departures) == (1, 1) && script.alerts == ["a"])
    }

    @Test func oneWildFixInsideAPlaceDoesNotAlert() {
        var script = Script([.at(900)])
        script.wake(at: .home)
        #expect(script.wake(at: .at(900), accuracy: 2, after: 5).last == .requestFix)
        script.wake(at: .at(10), after: 3)
        #expect(script.decisions.isEmpty)
    }

    @Test("R13: a stale fix is refused, and one from across the minute is not")
    func r13() {
        var script = Script([.at(0)])
        script.send(.launched(regions: []))
        script.send(.activitiesRecalled([MotionActivity(start: .noon - 60, flags: .walking)]))
        let stale = Fix(time: .noon - 18 * 3600, coordinate: .home, accuracyMeters: 5, speed: 1)
        #expect(script.send(.located(stale)) == [.requestFix])
        script.send(.located(Fix(time: .noon - 2, coordinate: .home, accuracyMeters: 5, speed: 1)), after: 1)
        #expect(script.alerts == ["a"])
    }

    @Test("R14: a small place waits for a fix inside it", arguments: [true, false])
    func r14(walksIn: Bool) throws {
        var script = Script([.at(500, radius: 40)])
        script.wake(at: .home)
        let first = script.wake(by: .entered(try #require(script.region(over: .at(500))).id), at: .at(405), after: 290)
        #expect(script.alerts.isEmpty)
        #expect(first.contains { if case .setTimer(let time) = $0 { time <= script.now + 25 } else { false } })
        for step in 1...5 {
            let point = walksIn ? Coordinate.at(405 + 13 * Double(step)) : .at(405, 13 * Double(step))
            script.send(.timerFired, after: 9)
            script.send(.located(Fix(time: script.now, coordinate: point, accuracyMeters: 10, speed: 1.4)))
        }
        #expect(script.alerts == (walksIn ? ["a"] : []))
        #expect(script.effects.last { [.beginCheck, .requestFix, .endCheck].contains($0) } == .endCheck)
    }

    @Test func aRoughFixMustBeDeepInside() {
        var script = Script([.at(0), .at(0, id: "park", radius: 1000)])
        script.wake(at: .at(40), accuracy: 200)
        #expect(script.alerts == ["park"])
    }

    @Test func aHoleIsNotPartOfAPlace() throws {
        let square = { (half: Double) in
            [Coordinate.at(-half, -half), .at(half, -half), .at(half, half), .at(-half, half)]
        }
        let ring = Area(try GeoPolygon(outline: square(600), holes: [square(300)]))
        var script = Script([.at(0) { $0.places[0].area = ring }])
        script.wake(at: .home)
        #expect(script.alerts.isEmpty)
        script.walk(from: 0, to: 400)
        #expect(script.alerts == ["a"])
    }

    @Test func dwellHoldsAStoryUntilTheReaderHasStayed() {
        var script = Script([.at(0), .at(0, id: "quick") { $0.places[0].dwell = .zero }]) {
            $0.policy.dwell = .seconds(120)
        }
        script.wake(at: .home)
        script.wake(at: .at(20), after: 100)
        #expect(script.alerts == ["quick"] && script.reasons.contains(.dwelling))
        script.wake(at: .at(30), after: 30)
        #expect(script.alerts == ["quick", "a"])
    }

    @Test func anEntryWithNoFixEndsInADecision() throws {
        var script = Script([.at(500)])
        script.wake(at: .home)
        script.send(.entered(try #require(script.region(over: .at(500))).id), after: 300)
        for _ in 0..<3 { script.send(.locationFailed, after: 3) }
        #expect(
            script.decisions.map(\.explanation) == [
                "Dropped: the system reported the place, but no good fix came in time."
            ])
        #expect(script.effects.last == .endCheck)
    }
}
