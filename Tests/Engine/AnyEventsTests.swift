import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// Events in any order, with any values.
@Suite struct AnyEventsTests {
    private static let stories = Story.scattered(80, within: 600)

    @Test(arguments: 1...8 as ClosedRange<UInt64>) func theRulesHoldAndSavingLosesNothing(seed: UInt64) throws {
        var (dice, script) = (Dice(seed: seed), Script(Self.stories))
        var held: Set<Region.ID> = []
        for _ in 0..<400 {
            let state = try SavedState(decoding: SavedState(engine: script.engine.state).encoded()).engine
            var restored = Engine(catalog: script.engine.catalog, settings: script.engine.settings, state: state)
            script.now += dice.chance(0.02) ? -5000 : dice.chance(0.2) ? 600 : dice.uniform(0...6).rounded()
            let event = event(&dice, script)
            if case .launched(let regions, _) = event { held = Set(regions) }
            if case .regionFailed(let id) = event { held.remove(id) }
            let effects = script.send(event)
            #expect(restored.handle(event, at: script.now) == effects)
            held = held.subtracting(effects.unwatched).union(effects.watched.map(\.id))
            #expect(held == Set(script.regions.map(\.id)) && held.count <= 20)
            #expect(effects.watched.allSatisfy { (try? $0.circle.validate()) != nil })
        }
        #expect(!script.alerts.isEmpty && Set(script.alerts).count == script.alerts.count)
    }

    @Test func everyEventSurvivesARecording() throws {
        var (dice, script) = (Dice(seed: 1), Script(Self.stories))
        script.wake(at: .home)
        for _ in 0..<400 {
            let step = Step(time: script.now, event: event(&dice, script, isSane: true), effects: [])
            #expect(try Step(json: JSONValue(parsing: step.json.line, file: "")) == step)
        }
    }

    private func event(_ dice: inout Dice, _ script: Script, isSane: Bool = false) -> Event {
        func spoil(_ value: Double) -> Double {
            !isSane && dice.chance(0.04) ? [.nan, .infinity, -.infinity, -1, 1e300, 0][dice.pick(0...5)] : value
        }
        let point = dice.near(.home, within: 600)
        var fix = Fix(
            time: script.now + spoil(0),
            coordinate: Coordinate(latitude: spoil(point.latitude), longitude: spoil(point.longitude)),
            accuracyMeters: spoil(10))
        fix.speed = spoil(dice.chance(0.8) ? 1 : 15)
        let flags = dice.chance(0.7) ? .walking : MotionActivity.Flags(rawValue: UInt8(dice.pick(0...63)))
        let activity = MotionActivity(
            start: script.now - spoil(20), flags: flags, confidence: dice.chance(0.8) ? .high : .low)
        let id = script.regions.randomElement(using: &dice)?.id ?? "hereabouts.place.0"
        var (conditions, settings) = (Conditions(), Settings(policy: dice.chance(0.7) ? .unlimited : Policy()))
        (conditions.regionSlots, conditions.hasMotion, conditions.mayNotify) = (
            dice.pick(0...20), dice.chance(0.8), dice.chance(0.9)
        )
        (conditions.locationAccess, conditions.timeZone) = (dice.chance(0.9) ? .always : .denied, .newYork)
        (settings.regionBudget, settings.preferences.favorites) = (dice.pick(isSane ? 0...20 : -3...30), ["x"])
        let events: [Event] = [
            .launched(regions: script.regions.dropLast().map(\.id), settings: settings), .foregrounded, .backgrounded,
            .conditionsChanged(conditions), .settingsChanged(settings), .placesChanged, .entered(id), .exited(id),
            .regionFailed(id), .movedSignificantly(fix), .visited(isArrival: dice.chance(0.5)), .woken, .locationFailed,
            .activityChanged(activity), .timerFired, .backgroundTimeExpired, .alertFailed(story: "none"),
            .markedTold(stories: ["none"]),
        ]
        return dice.chance(0.3)
            ? .located(fix)
            : dice.chance(0.3) ? .activitiesRecalled([activity]) : events[dice.pick(0...events.count - 1)]
    }
}
