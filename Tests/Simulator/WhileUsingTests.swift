import Foundation
import HereaboutsEngine
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsTesting
import Testing

/// What the simulator makes of a reader without "Always", and of a policy that holds stories back. Positions are in
/// metres east of home.
@Suite struct WhileUsingTests {
    private let stroll = Outing.fromHome.go(.walk, east: 1500)

    private func simulate(_ outing: Outing, among stories: [Story], _ configure: (inout Simulation) -> Void)
        -> Comparison
    {
        var simulation = Simulation(library: Library(stories), profile: .ideal)
        simulation.locationAccess = .whenInUse
        configure(&simulation)
        return Comparison(
            [.hereabouts], on: [Journey(name: "day", trace: outing.trace, timeZone: .gmt)], in: simulation)
    }

    private func explanations(in comparison: Comparison) -> [String] {
        let truth = comparison.groundTruths[0]
        return Verdict.all(of: comparison.runs[0], against: truth, in: comparison.simulation).map(\.explanation)
    }

    // MARK: Walks

    @Test func aMissIsPutDownToThePermissionOnceTheWalkIsOver() throws {
        let comparison = simulate(stroll, among: [.at(300), .at(1200, id: "late")]) { simulation in
            simulation.startsWalks = true
            simulation.settings.policy.walk.timeLimit = .seconds(400)
        }
        let explanations = explanations(in: comparison)

        try #require(explanations.count == 2)
        #expect(explanations[0].hasPrefix("Told on foot"))
        #expect(explanations[1].hasSuffix("only While Using, the app was closed, and no walk was on."))
        #expect(comparison.policyNote(on: .hereabouts) == nil)
    }

    // MARK: Location triggers

    @Test func triggersFireSilentlyInACarAndWakeNothing() {
        let drive = Outing.fromHome.wait(60).go(.car, east: 2000)
        let comparison = simulate(drive, among: [.at(1000)]) { $0.wantsTriggers = true }

        #expect(comparison.runs[0].alerts.map(\.alert.isSilent) == [true])
        #expect(comparison.score(of: .hereabouts).inVehicleAlertCount == 1)
        #expect(comparison.runs[0].usage.wakeups == 1)
    }

    @Test func triggersCoverOnlyThePlacesNearestToWhereTheAppWasLastOpen() {
        let stories = (1...16).map { Story.at(Double($0) * 300, id: "s\($0)") }
        let comparison = simulate(Outing.fromHome.go(.walk, east: 5000), among: stories) { $0.wantsTriggers = true }

        #expect(comparison.runs[0].alerts.map(\.alert.key.story) == stories.prefix(15).map(\.id))
        #expect(explanations(in: comparison).last?.hasSuffix("It had no trigger.") == true)
    }

    @Test func aTriggerIsLostAsARegionsEntryIs() {
        let comparison = simulate(stroll, among: [.at(500)]) { simulation in
            simulation.wantsTriggers = true
            simulation.profile.lostEntryRate = 1
        }
        #expect(explanations(in: comparison).last?.hasSuffix("Its trigger did not fire.") == true)
    }

    @Test func aStoryThatATriggerShowedIsNotToldAgainOnALaterWalk() {
        let outing = Outing.fromHome.wait(60).go(.car, east: 1400).go(.walk, east: 800)
        let comparison = simulate(outing, among: [.at(1000)]) { simulation in
            simulation.wantsTriggers = true
            simulation.startsWalks = true
        }
        #expect(comparison.runs[0].alerts.count == 1)
        #expect(comparison.runs[0].decisions.first?.reason == .systemTrigger)
    }

    // MARK: The note on the policy

    @Test func theNoteCountsTheStoriesOnFootThatThePolicyHeldBack() {
        let stories = [Story.at(300), .at(700, id: "b"), .at(1100, id: "c"), .at(3000, id: "driven")]
        let comparison = simulate(stroll.go(.car, east: 4000), among: stories) { $0.locationAccess = .always }

        let expected = """
            2 of the 2 stories that were passed on foot and not told were held back by the policy: 30 minutes apart. \
            Use --policy none, with no --settings, to judge the phone alone.
            """
        #expect(comparison.policyNote(on: .hereabouts) == expected)
    }
}
