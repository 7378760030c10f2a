import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// The runtime, which connects the engine to a phone, through restarts, kills and faults of storage.
@Suite struct RuntimeTests {
    /// Story "a" is 400 m east of home, and story "b" is 1,200 m east.
    private let stories = [Story.at(400), .at(1200, id: "b")]
    /// A walk through both. It reaches the middle of "a" after about 285 seconds.
    private let walk = Outing.fromHome.go(.walk, east: 1500)

    private func makeRig(downloadingFrom server: StubServer, _ outing: Outing) -> Rig {
        let rig = Rig([], outing)
        rig.source = .server(server.url)
        rig.phone.network = server.reply
        return rig
    }

    // MARK: Restarts

    @Test func theEntryThatLaunchesAnOfflineAppWaitsForTheStateAndThenAlerts() throws {
        let server = StubServer(stories)
        let rig = makeRig(downloadingFrom: server, walk).run(to: 100)
        let placeRegions = rig.phone.regionMonitor.regions.filter { $0.role == .place }
        let region = try #require(placeRegions.first { $0.circle.edgeDistance(from: .at(400)) < 0 })

        rig.phone.restart()
        server.isReachable = false
        rig.run(to: 280)
        rig.phone.wake(with: .entered(region.id))
        #expect(rig.alerts.isEmpty)
        #expect(rig.runtime?.status == nil)

        rig.phone.unlock()
        rig.run(to: 290)
        #expect(rig.alerts == ["a"])
        #expect(rig.steps.map(\.event).contains(.entered(region.id)))
    }

    @Test func wakingBeforeTheFirstUnlockOverwritesNothingAndRepeatsNothing() throws {
        let twoVisits = Outing.fromHome.go(.walk, east: 400).wait(600).go(.walk, east: 0).go(.walk, east: 400)
        let rig = Rig(stories, twoVisits).run(to: 400)
        let stateBeforeRestart = try rig.phone.storage.load()

        rig.phone.restart()
        rig.phone.wake(with: .entered("hereabouts.place.2"))
        #expect(rig.runtime?.storageError == .unavailable("the phone is locked"))
        let file = try #require(rig.phone.storage.contents)
        #expect(try SavedState(decoding: file) == stateBeforeRestart)

        rig.phone.unlock()
        #expect(rig.run().alerts == ["a"])
    }

    // MARK: Regions

    @Test func theAppsOwnRegionsAreLeftAlone() {
        let appsRegionIDs = (1...5).map { "host.\($0)" }
        let rig = Rig(Story.scattered(200, within: 3000), walk)
        rig.phone.hostRegionIDs = appsRegionIDs
        rig.run()
        #expect(rig.phone.usage.mostRegions == 15)

        rig.phone.wake(with: .exited("host.1"))
        #expect(rig.steps.last?.effects == [])

        rig.runtime?.stop()
        #expect(rig.phone.monitoredRegionIDs == appsRegionIDs)
    }

    // MARK: Kills

    @Test func aKillAfterAnyOneEventLosesAndRepeatsNothing() {
        let eventSeconds = Set(Rig(stories, walk).run().steps.map { $0.time.since(.noon) })
        #expect(eventSeconds.count >= 4)

        let killSeconds = eventSeconds.flatMap { [$0, $0 + 1] }.filter { $0 >= 1 }
        for second in killSeconds {
            let rig = Rig(stories, walk).run(to: second)
            rig.phone.kill()
            #expect(rig.run().alerts == ["a", "b"], "killed at \(second)")
        }
    }

    @Test(arguments: 1...4 as ClosedRange<UInt64>)
    func constantKillsNeverRepeatAnAlert(seed: UInt64) {
        let thereAndBack = walk.go(.walk, east: 0)
        let rig = Rig(Story.scattered(600, within: 1500), thereAndBack, profile: .typical, seed: seed)
        // A check has about ten events, so this kills the app in two checks of five.
        rig.phone.killRate = 0.05
        rig.run()

        #expect(rig.phone.usage.launches > 3)
        #expect(rig.alerts.count > 3)
        #expect(Set(rig.alerts).count == rig.alerts.count)
    }

    // MARK: Faults of storage

    @Test(arguments: ["", "{", "[]", #"{"version":1}"#, #"{"version":0}"#])
    func aDamagedStateIsSetAsideAndPausesAlertsForADay(text: String) {
        let backTheNextDay = walk.wait(86_400).go(.walk, east: 0)
        let rig = Rig(stories, backTheNextDay)
        rig.phone.storage.contents = Data(text.utf8)

        rig.run(to: 1100)
        #expect(rig.alerts.isEmpty)
        #expect(rig.runtime?.status?.pause?.reason == .historyLost)
        #expect(rig.phone.storage.damagedCopy == Data(text.utf8))

        #expect(rig.run().alerts == ["b", "a"])
    }

    @Test func aNewerStateIsLeftUntouched() {
        let newer = Data(#"{"version":2}"#.utf8)
        let rig = Rig(stories, walk)
        rig.phone.storage.contents = newer
        rig.run()

        #expect(rig.alerts.isEmpty)
        #expect(rig.phone.storage.contents == newer)
        #expect(rig.runtime?.storageError == .newer(version: 2))
    }

    @Test func anAlertThatCannotBeRememberedIsNotShown() {
        let rig = Rig(stories, walk).run(to: 100)
        rig.phone.storage.isFull = true
        rig.run(to: 600)
        #expect(rig.alerts.isEmpty)
        #expect(rig.effects.decisions.map(\.reason).contains(.deliveryFailed))

        rig.phone.storage.isFull = false
        rig.run()
        #expect(rig.alerts == ["b"])
        #expect(rig.runtime?.storageError == nil)
    }

    // MARK: Alerts

    @Test func aStoryIsNotUsedUpWhileNotificationsAreOff() {
        let rig = Rig([.at(400)], .fromHome.go(.walk, east: 900).go(.walk, east: 0))
        rig.phone.mayNotify = false
        rig.run(to: 640)
        #expect(rig.runtime?.status?.obstacles == [.notificationsOff])

        rig.phone.mayNotify = true
        rig.phone.open()
        #expect(rig.run().alerts == ["a"])
    }

    @Test func aPlaceMayReplaceItsStorysText() {
        let story = Story.at(400) { story in
            story.blurb = "Shared"
            story.places[0].title = "Local"
        }
        let shown = Rig([story], walk).run().phone.alerts.map(\.alert.story)
        #expect(shown.map(\.title) == ["Local"])
        #expect(shown.map(\.blurb) == ["Shared"])
    }

    @Test func aCrowdOfAlertsNeverOverflowsTheSystem() {
        let rig = Rig(Story.scattered(200, within: 40), .fromHome.go(.walk, east: 90), profile: .typical).run()
        #expect(rig.alerts.count == 200)
        #expect(rig.phone.discardedAlertCount == 0)
    }

    @Test func someoneWhoStaysPutCostsAlmostNothing() {
        let rig = Rig(Story.scattered(800, within: 1000), .fromHome.wait(8 * 3600), profile: .typical).run()
        // The Wi-Fi position wanders into tripwires, about three times an hour on average.
        #expect(rig.phone.usage.wakeups < 8 * 5)
        #expect(!rig.phone.isAppAwake)
        #expect(!rig.phone.isReceiverOn)
    }
}
