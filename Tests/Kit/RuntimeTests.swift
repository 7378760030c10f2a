import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite struct RuntimeTests {
    private let stories = [Story.at(400), .at(1200, id: "b")]
    private let walk = Outing.fromHome.go(.walk, east: 1500)

    @Test("R3: the event that launches the app waits for the state")
    func r3() throws {
        let rig = Rig(stories, walk).run(to: 100)
        let region = try #require(rig.phone.monitoredRegionIDs.first { $0.contains("place") })
        rig.phone.restart()
        rig.run(to: 280).phone.wake(with: .entered(region))
        #expect(rig.alerts.isEmpty && rig.runtime?.status == nil)
        rig.phone.unlock()
        #expect(rig.run(to: 290).alerts == ["a"])
        #expect(rig.steps.contains { $0.event == .entered(region) })
    }

    @Test("R4: waking before the first unlock overwrites nothing")
    func r4() throws {
        let rig = Rig(stories, .fromHome.go(.walk, east: 400).wait(600).go(.walk, east: 0).go(.walk, east: 400)).run(
            to: 400)
        let saved = try rig.phone.storage.load()
        rig.phone.restart()
        rig.phone.wake(with: .entered("hereabouts.place.2"))
        #expect(rig.runtime?.storageError == .unavailable("the phone is locked"))
        #expect(try SavedState(decoding: #require(rig.phone.storage.contents)) == saved)
        rig.phone.unlock()
        #expect(rig.run().alerts == ["a"])
    }

    @Test("R10: the host's regions are left alone")
    func r10() {
        let host = (1...5).map { "host.\($0)" }
        let rig = Rig(Story.scattered(200, within: 3000), walk)
        rig.phone.hostRegionIDs = host
        rig.run().phone.wake(with: .exited("host.1"))
        #expect(rig.steps.last?.effects == [] && rig.phone.usage.mostRegions == 15)
        rig.runtime?.stop()
        #expect(rig.phone.monitoredRegionIDs == host)
    }

    @Test func aKillAfterAnyOneEventLosesAndRepeatsNothing() {
        let seconds = Set(Rig(stories, walk).run().steps.map { $0.time.since(.noon) })
        #expect(seconds.count >= 4)
        for second in seconds.flatMap({ [$0, $0 + 1] }) where second >= 1 {
            let rig = Rig(stories, walk).run(to: second)
            rig.phone.kill()
            #expect(rig.run().alerts == ["a", "b"], "killed at \(second)")
        }
    }

    @Test(arguments: 1...4 as ClosedRange<UInt64>) func constantKillsNeverRepeatAnAlert(seed: UInt64) {
        let rig = Rig(Story.scattered(600, within: 1500), walk.go(.walk, east: 0), profile: .typical, seed: seed)
        rig.phone.killRate = 0.15
        rig.run()
        #expect(rig.phone.usage.launches > 5 && rig.alerts.count > 3 && Set(rig.alerts).count == rig.alerts.count)
    }

    @Test(arguments: ["", "{", "[]", #"{"version":1}"#, #"{"version":0}"#])
    func aDamagedStateIsSetAsideAndIsNoFirstRun(text: String) {
        let rig = Rig(stories, walk.wait(86_400).go(.walk, east: 0))
        rig.phone.storage.contents = Data(text.utf8)
        #expect(rig.run(to: 1100).alerts.isEmpty && rig.runtime?.status?.pause?.reason == .historyLost)
        #expect(rig.phone.storage.setAside == Data(text.utf8))
        #expect(rig.run().alerts == ["b", "a"])
    }

    @Test func aNewerStateIsLeftUntouched() {
        let (rig, newer) = (Rig(stories, walk), Data(#"{"version":2}"#.utf8))
        rig.phone.storage.contents = newer
        #expect(rig.run().alerts.isEmpty && rig.phone.storage.contents == newer)
        #expect(rig.runtime?.storageError == .newer(version: 2))
    }

    @Test func anAlertThatCannotBeRememberedIsNotShown() {
        let rig = Rig(stories, walk).run(to: 100)
        rig.phone.storage.isFull = true
        #expect(rig.run(to: 600).alerts.isEmpty && rig.effects.decisions.contains { $0.reason == .deliveryFailed })
        rig.phone.storage.isFull = false
        #expect(rig.run().alerts == ["b"] && rig.runtime?.storageError == nil)
    }

    @Test func aStoryIsNotUsedUpWhileNotificationsAreOff() {
        let rig = Rig([.at(400)], .fromHome.go(.walk, east: 900).go(.walk, east: 0))
        rig.phone.mayNotify = false
        #expect(rig.run(to: 640).runtime?.status?.obstacles == [.notificationsOff])
        rig.phone.mayNotify = true
        rig.phone.open()
        #expect(rig.run().alerts == ["a"])
    }

    @Test func aPlaceMayReplaceItsStorysText() {
        let rig = Rig([.at(400) { ($0.blurb, $0.places[0].title) = ("Shared", "Local") }], walk).run()
        #expect(rig.phone.alerts.map { [$0.alert.story.title, $0.alert.story.blurb] } == [["Local", "Shared"]])
    }

    @Test func aCrowdOfAlertsNeverOverflowsTheSystem() {
        let rig = Rig(Story.scattered(200, within: 40), .fromHome.go(.walk, east: 90), profile: .typical).run()
        #expect(rig.alerts.count == 200 && rig.phone.discardedAlerts == 0)
    }

    @Test func someoneWhoStaysPutCostsAlmostNothing() {
        let rig = Rig(Story.scattered(800, within: 1000), .fromHome.wait(8 * 3600), profile: .typical).run()
        #expect(rig.phone.usage.wakeups < 25 && !rig.phone.isAppAwake && !rig.phone.isReceiverOn)
    }
}
