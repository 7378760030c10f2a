import Foundation
import HereaboutsTesting
import Testing

/// How an app's own test pushes a deal to a `TestPhone`, with no server.
@MainActor @Suite struct TestPhoneDealTests {
    private let phone = TestPhone(on: Outing(from: .home).wait(for: .seconds(600)))
    private let soup = Story.at(0, id: "soup") { $0.link = URL(string: "https://example.org/soup") }

    private func start(offersDeals: Bool = true, wantsDeals: Bool = true) -> Hereabouts {
        var configuration = Hereabouts.Configuration(places: .stories([.at(5000)]))
        if offersDeals {
            configuration.deals = DealOptions(environment: .sandbox)
        }
        let hereabouts = phone.install(configuration)
        hereabouts.preferences.deals.wantsDeals = wantsDeals
        hereabouts.start()
        phone.run(for: .seconds(60))
        return hereabouts
    }

    @Test func aPushedDealIsShownAndJoinsTheHistory() {
        let hereabouts = start()
        #expect(phone.pushDeal(soup))
        #expect(phone.notifications.map(\.id) == ["soup"])

        phone.run()
        #expect(hereabouts.history.map(\.story.id) == ["soup"])
        #expect(phone.notifications.count == 1)
    }

    @Test func tappingAPushedDealOpensItAsADeal() throws {
        let hereabouts = start()
        var opened: [Story] = []
        hereabouts.onOpen = { opened.append($0) }

        phone.pushDeal(soup)
        phone.tap(try #require(phone.notifications.last))

        #expect(opened.map(\.link) == [soup.link])
        #expect(opened.map(\.isDeal) == [true])
        #expect(hereabouts.history.map(\.story.id) == ["soup"])
    }

    @Test(arguments: [(true, false), (false, true)])
    func nothingIsPushedUnlessBothTheAppAndTheReaderWantDeals(offersDeals: Bool, wantsDeals: Bool) {
        _ = start(offersDeals: offersDeals, wantsDeals: wantsDeals)
        #expect(!phone.pushDeal(soup))
        #expect(phone.notifications.isEmpty)
    }

    @Test func aStoryThatNoServerWouldTakeIsNotPushed() {
        let badStories = [
            Story(id: "no place", title: "t", places: []),
            Story(id: "off Earth", title: "t", places: [Place(id: "p", latitude: .nan, longitude: 0)]),
            Story.at(0, id: "no date") { $0.schedule.end = Date(timeIntervalSince1970: .nan) },
        ]
        _ = start()

        let pushedIDs = badStories.filter(phone.pushDeal).map(\.id)
        #expect(pushedIDs.isEmpty)
        #expect(phone.notifications.isEmpty)
    }
}
