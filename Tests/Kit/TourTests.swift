import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@testable import HereaboutsEngine

/// Tours on a `TestPhone`, for a reader who allows location only while using the app. Positions are in metres east of
/// home.
@MainActor @Suite struct TourTests {
    private let tour = Story.tour(100, 200, 300)
    private let stroll = Outing.fromHome.go(.walk, east: 330)

    /// Opens the app on a new phone, and starts the SDK with the default policy.
    private func launch(
        on outing: Outing, among stories: [Story]? = nil, from server: StubServer? = nil,
        _ configure: (inout Hereabouts.Configuration) -> Void = { _ in }
    ) -> (TestPhone, Hereabouts) {
        let phone = TestPhone(on: outing)
        phone.permissions[.backgroundLocation] = .denied
        var configuration = Hereabouts.Configuration(places: .stories(stories ?? [tour]))
        if let server {
            configuration = Hereabouts.Configuration(places: .server(server.url))
            phone.phone.network = server.reply
        }
        configure(&configuration)
        let hereabouts = phone.install(configuration)
        hereabouts.start()
        return (phone, hereabouts)
    }

    private func relaunch(_ hereabouts: Hereabouts, on phone: TestPhone) -> Hereabouts {
        let relaunched = phone.install(hereabouts.configuration)
        relaunched.start()
        return relaunched
    }

    // MARK: What is told

    @Test func eachStopIsToldWhateverThePolicysLimitsAndThenGPSGoesOff() async throws {
        let history = Story.tour(100, 200, 300) { $0.categories = ["history"] }
        let (phone, hereabouts) = launch(on: stroll, among: [history]) { configuration in
            configuration.policy.dailyCap = 1
            configuration.policy.quietHours = Hours("11:00-14:00")
            configuration.policy.walk.leastGap = .seconds(600)
            configuration.policy.dwell = .seconds(600)
        }
        hereabouts.preferences.mutedCategories = ["history"]
        try await hereabouts.startTour(history)
        phone.run()

        #expect(phone.notifications.map(\.title) == ["Stop 1", "Stop 2", "Stop 3"])
        #expect(hereabouts.currentTour?.isFinished == true)
        #expect(!phone.isGPSOn)
    }

    @Test func stopsAreToldInAnyOrderAndOnlyOnce() async throws {
        let shuffled = Story.tour(-100, 200, 100)
        let outing = Outing.fromHome.go(.walk, east: 350).go(.walk, east: -100)
        let (phone, hereabouts) = launch(on: outing, among: [shuffled])
        try await hereabouts.startTour(shuffled)
        phone.run()

        #expect(phone.notifications.map(\.title) == ["Stop 3", "Stop 2", "Stop 1"])
        #expect(hereabouts.currentTour?.toldStops.map(\.id) == ["s3", "s2", "s1"])
    }

    @Test(arguments: [(Story.tour(900, 100, 500), "s3"), (.tour(900, 500, 100), "s1")])
    func theNextStopFollowsTheLastOneToldAndThenGoesRound(tour: Story, nextID: String) async throws {
        let (phone, hereabouts) = launch(on: Outing.fromHome.go(.walk, east: 100), among: [tour])
        try await hereabouts.startTour(tour)
        phone.run()
        #expect(hereabouts.currentTour?.nextStop?.id == nextID)
    }

    @Test func aSkippedStopIsNeitherNextNorTold() async throws {
        let (phone, hereabouts) = launch(on: stroll)
        try await hereabouts.startTour(tour)
        hereabouts.skipStop(try #require(hereabouts.currentTour?.nextStop))
        #expect(hereabouts.currentTour?.nextStop?.id == "s2")

        phone.run()
        #expect(phone.notifications.map(\.title) == ["Stop 2", "Stop 3"])
        #expect(hereabouts.currentTour?.isFinished == true)
    }

    @Test(arguments: [Trace.Mode.car, .bike])
    func noStopIsToldOnARideEvenIfThePolicyAllowsOtherAlerts(mode: Trace.Mode) async throws {
        let distant = Story.tour(300, 400)
        let (phone, hereabouts) = launch(on: Outing.fromHome.go(mode, east: 500), among: [distant]) { configuration in
            configuration.policy.alertsCyclists = true
            configuration.policy.deliversSilentlyInVehicle = true
        }
        try await hereabouts.startTour(distant)
        phone.run()

        #expect(phone.notifications.isEmpty)
        #expect(hereabouts.currentTour?.remainingStops.count == 2)
    }

    @Test func otherStoriesWaitForTheTourWhoseStopsUseNoneOfTheCap() async throws {
        let stories = [tour, .at(150, id: "passed", radius: 30), .at(300, id: "waiting")]
        let (phone, hereabouts) = launch(on: stroll, among: stories) { $0.policy.dailyCap = 1 }
        try await hereabouts.startTour(tour)
        phone.run(for: .seconds(210))
        #expect(phone.notifications.map(\.id) == ["tour", "tour", "tour"])

        phone.openApp()
        phone.run()
        #expect(phone.notifications.last?.id == "waiting")
    }

    @Test func aTourThatIsNotStartedIsAnOrdinaryStory() async throws {
        let (phone, hereabouts) = launch(on: stroll)
        try await hereabouts.startWalk()
        phone.run()

        #expect(phone.notifications.map(\.title) == ["Stop 1"])
        #expect(hereabouts.currentTour == nil)
    }

    @Test func aPausedTourIsNotToldAsAnOrdinaryStory() async throws {
        let distant = Story.tour(300)
        let (phone, hereabouts) = launch(on: stroll, among: [distant])
        try await hereabouts.startTour(distant)
        hereabouts.stopWalk()

        try await hereabouts.startWalk()
        phone.run()

        #expect(phone.notifications.isEmpty)
    }

    @Test func aTourCanStartFromItsOwnAlertAtTheStopWhereThatCame() async throws {
        let recording = URL(string: "https://example.org/one.mp3")
        let spoken = Story.tour(0, 200) { $0.places[0].audio = recording }
        let (phone, hereabouts) = launch(on: Outing.fromHome.go(.walk, east: 200), among: [spoken])
        try await hereabouts.startWalk()
        phone.run(for: .seconds(15))
        let alerted = try #require(hereabouts.history.first?.story)
        #expect(alerted.isTour)
        #expect(alerted.places.map(\.audio) == [recording])

        try await hereabouts.startTour(alerted)
        phone.run()
        #expect(hereabouts.currentTour?.toldStops.map(\.id) == ["s1", "s2"])
    }

    @Test func aStopWhoseAlertFailedIsToldAgain() {
        var script = Script([tour])
        script.send(.foregrounded)
        script.send(.tourStarted(story: "tour"))
        script.wake(at: .at(100))
        script.send(.alertFailed(story: "tour"))
        script.stream(from: 100, speed: 1.4, seconds: 3)

        #expect(script.alerts == ["tour", "tour"])
        #expect(script.engine.state.tour?.toldStopIDs == ["s1"])
    }

    @Test(arguments: [Event.tourStarted(story: "tour"), .stopSkipped(place: "s1"), .tourEnded])
    func aToursEventsAreReadBackFromARecording(event: Event) throws {
        #expect(try Event(JSONFields(event.json), at: .noon) == event)
    }

    // MARK: Pauses and endings

    @Test func progressSurvivesARelaunch() async throws {
        let (phone, hereabouts) = launch(on: Outing.fromHome.go(.walk, east: 100).wait(30).go(.walk, east: 330))
        try await hereabouts.startTour(tour)
        hereabouts.skipStop(tour.places[1])
        phone.run(for: .seconds(80))
        phone.quitApp()

        let relaunched = relaunch(hereabouts, on: phone)
        #expect(relaunched.currentTour?.isUnderWay == false)
        #expect(relaunched.currentTour?.nextStop?.id == "s3")
        try await relaunched.startTour(tour)
        phone.run()
        #expect(phone.notifications.map(\.title) == ["Stop 1", "Stop 3"])
    }

    @Test(arguments: [(3500.0, true), (3700.0, false)])
    func stillnessPausesATourOnlyAfterAnHour(seconds: Double, isUnderWay: Bool) {
        var script = Script([tour])
        script.send(.foregrounded)
        script.send(.tourStarted(story: "tour"))
        script.wake(at: .at(100))
        script.send(.timerFired, after: seconds)

        #expect(script.engine.state.isOnTour == isUnderWay)
        #expect(script.engine.state.tour?.toldStopIDs == ["s1"])
    }

    @Test func eachStopStartsTheTimeLimitAgain() async throws {
        let (phone, hereabouts) = launch(on: stroll) { $0.policy.walk.timeLimit = .seconds(100) }
        try await hereabouts.startTour(tour)
        phone.run()
        #expect(phone.notifications.count == 3)
    }

    @Test func endingATourForgetsItsProgressAndTurnsGPSOff() async throws {
        let (phone, hereabouts) = launch(on: stroll)
        try await hereabouts.startTour(tour)
        phone.run(for: .seconds(80))
        hereabouts.endTour()
        #expect(hereabouts.currentTour == nil)
        #expect(!phone.isGPSOn)

        phone.openApp()
        try await hereabouts.startTour(tour)
        #expect(hereabouts.currentTour?.toldStops == [])
    }

    // MARK: Finding and starting one

    @Test func onlyLiveToursAreListedNearestFirst() async throws {
        let nearer = Story.tour(900, 50) { $0.id = "nearer" }
        let over = Story.tour(0, 10) { story in
            story.id = "over"
            story.schedule.end = .noon
        }
        let (_, hereabouts) = launch(on: stroll, among: [tour, .at(0), over, nearer])
        #expect(try await hereabouts.nearbyTours(to: .home) == [nearer, tour])
    }

    @Test func anOrdinaryStoryCannotBeStarted() async {
        let (_, hereabouts) = launch(on: stroll, among: [.at(100)])
        let problem = await #expect(throws: Problem.self) { try await hereabouts.startTour(.at(100)) }
        #expect(problem?.code == Problem.Code.noSuchTour)
    }

    // MARK: From a server

    @Test func aStartedTourOutlastsTheOfflineLimitAndARelaunch() async throws {
        let server = StubServer([tour])
        let twoDays = 2 * 86_400.0
        let (phone, hereabouts) = launch(on: Outing.fromHome.wait(twoDays).go(.walk, east: 330), from: server)
        phone.run(for: .seconds(20))
        try await hereabouts.startTour(tour)
        phone.quitApp()
        server.isReachable = false
        phone.run(for: .seconds(twoDays - 40))

        let relaunched = relaunch(hereabouts, on: phone)
        phone.run(for: .seconds(20))
        try await relaunched.startTour(tour)
        phone.run()
        #expect(phone.notifications.map(\.title) == ["Stop 1", "Stop 2", "Stop 3"])
    }

    @Test(arguments: [([Story.tour(100, 300)], 2), ([], nil)] as [([Story], Int?)])
    func aStartedTourFollowsThePublishersChanges(published: [Story], stopCount: Int?) async throws {
        let server = StubServer([tour])
        let (phone, hereabouts) = launch(on: Outing.fromHome.wait(200), from: server)
        phone.run(for: .seconds(20))
        try await hereabouts.startTour(tour)
        server.stories = published
        phone.run(for: .seconds(90))

        _ = try await hereabouts.nearbyTours()
        #expect(hereabouts.currentTour?.tour.places.count == stopCount)
    }
}
