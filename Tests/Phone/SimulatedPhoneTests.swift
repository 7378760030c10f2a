import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsTesting
import Testing

@Suite struct SimulatedPhoneTests {
    /// An app that does what a test says, and notes what it is told.
    private final class Probe: PhoneApp {
        unowned let phone: SimulatedPhone
        let react: (Event, SimulatedPhone) -> Void

        init(_ phone: SimulatedPhone, _ react: @escaping (Event, SimulatedPhone) -> Void) {
            (self.phone, self.react) = (phone, react)
        }

        func start() {}
        func receive(_ event: Event) { react(event, phone) }
    }

    private func phone(
        _ outing: Outing = .fromHome.go(.walk, east: 3000), _ profile: PhoneProfile = .typical,
        react: @escaping (Event, SimulatedPhone) -> Void
    ) -> SimulatedPhone {
        SimulatedPhone(trace: outing.trace, profile: profile, seed: 1) { Probe($0, react) }
    }

    @Test(arguments: [
        (PhoneProfile.typical, 1.4, [0.97, -50, 0.84, 270]), (.typical, 5, [0.96, 40, 0.68, 415]),
        (.typical, 14, [0.93, 250, 0.16, 860]),
        (.harsh, 1.4, [0.74, 105, 0.44, 665]), (.harsh, 14, [0.54, 2600, 0, 3600]),
    ])
    func passesLandNearTheModelsTable(profile: PhoneProfile, speed: Double, expected: [Double]) {
        let trial = PassTrial(profile: profile, speed: speed, passes: 1500)
        #expect(abs(trial.deliveredShare - expected[0]) < 0.06 && abs(trial.insideShare - expected[2]) < 0.07)
        #expect(abs(trial.entryMeters - expected[1]) < 15 + 0.1 * abs(expected[1]))
        #expect(abs(trial.exitMeters - expected[3]) < 0.1 * expected[3])
    }

    @Test func aSeedGivesOneRun() {
        let runs = [1, 1, 2].map {
            Rig(Story.scattered(100, within: 1000), .fromHome.go(.walk, east: 900), profile: .typical, seed: $0).run()
                .steps
        }
        #expect(runs[0] == runs[1] && runs[0] != runs[2])
    }

    @Test(arguments: [(PhoneProfile.typical, false, 10), (.typical, true, 25), (.harsh, false, 0), (.harsh, true, 10)])
    func aSuspendedAppGetsNoTimersOrMotion(profile: PhoneProfile, holdsTime: Bool, seconds: Int) {
        var last = Date.noon
        let phone = phone(.fromHome.wait(100).go(.walk, east: 100), profile) { event, phone in
            last = phone.now
            if event == .woken { phone.setActivityUpdates(on: true) }
            phone.setBackgroundTime(held: holdsTime && event != .backgroundTimeExpired)
            phone.setTimer(phone.now + 1)
        }
        phone.wake(with: .woken)
        phone.run()
        #expect(last == .noon + Double(seconds) && phone.usage.awakeSeconds == seconds)
    }

    @Test(arguments: [
        (PhoneProfile.typical, true, true), (.typical, false, false), (.harsh, true, false), (.ideal, false, true),
    ])
    func updatesPersistOnlyWhereThePhoneAllows(profile: PhoneProfile, isAfterChange: Bool, persists: Bool) {
        let phone = phone(.fromHome.wait(200), profile) { _, phone in phone.startUpdates(usingGPS: false) }
        phone.wake(
            with: isAfterChange ? .movedSignificantly(Fix(time: .noon, coordinate: .home, accuracyMeters: 100)) : .woken
        )
        phone.run()
        #expect(phone.isAppAwake == persists)
    }

    @Test(arguments: ["inside", "approximate", "when in use", "locked", "force quit", "none"])
    func regionEventsNeedTheRightConditions(obstacle: String) {
        var entries = 0
        let phone = phone { event, _ in entries += event == .entered("r") ? 1 : 0 }
        phone.startMonitoring(
            Region(id: "r", .place, GeoCircle(center: .at(obstacle == "inside" ? 0 : 1500), radiusMeters: 400)))
        phone.isLocationPrecise = obstacle != "approximate"
        if obstacle == "when in use" { phone.locationAccess = .whenInUse }
        if obstacle == "locked" { phone.restart() }
        if obstacle == "force quit" { phone.forceQuit() }
        phone.run()
        #expect((entries > 0) == (obstacle == "none"))
    }

    @Test func aRegionPastTheLimitIsRefused() {
        var refused: [Event] = []
        let phone = phone(.fromHome.wait(5), .harsh) { event, _ in
            if case .regionFailed = event { refused.append(event) }
        }
        phone.open()
        for number in 0..<16 { phone.startMonitoring(Region(id: "\(number)", .place, GeoCircle(center: .at(5000)))) }
        phone.run()
        #expect(refused == [.regionFailed("15")] && phone.usage.mostRegions == 15)
    }

    @Test func silentPushesAreRationed() {
        var handled = 0
        let phone = phone(.fromHome.wait(3500)) { _, _ in handled += 1 }
        for minute in 1...58 {
            phone.sendSilentPush()
            phone.run(until: .noon + 60 * Double(minute))
        }
        #expect(handled == 3)
    }

    @Test func aFixUndergroundIsRoughAndHasNoSpeed() throws {
        var fixes: [Fix] = []
        let phone = phone(.fromHome.go(.subway, east: 300)) { event, _ in
            if case .located(let fix) = event { fixes.append(fix) }
        }
        phone.open()
        phone.requestFix()
        phone.run()
        #expect(fixes.map(\.speed) == [nil] && fixes.map(\.accuracyMeters) == [150])
        #expect(phone.usage.energy(at: PhoneProfile.typical.prices) == 10 + 3 + 1.5)
    }
}
