import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import Testing

/// Which story a reader at a place is told, and when: hours, repeats, ranking and rate limits.
///
/// `.at(300)` is a point, or a story "a" with a 100 m place, that is 300 m east of home. A link above a test is to a
/// report of that fault in another product.
@Suite struct PolicyTests {
    /// The reasons that a new engine gives when it finds a walker at the story's place, at a time that is written in
    /// UTC.
    private func reasons(
        for story: Story = .at(0), at time: String, in zone: TimeZone = .newYork, quietHours: Hours? = nil
    ) -> [Decision.Reason] {
        var script = Script([story], at: Date(time)) { $0.policy.quietHours = quietHours }
        script.change { $0.timeZone = zone }
        script.wake(at: .home)
        return script.reasons
    }

    @Test func anAlertThatFailsDoesNotLiftTheGapAfterAPush() {
        var script = Script([.at(0)], at: .noon, policy: Policy())
        script.wake(at: .home)
        script.send(.dealPushed(story: "soup", sent: script.now))

        script.send(.alertFailed(story: "a"))

        #expect(script.engine.pause(at: script.now)?.reason == .tooSoon)
    }

    // MARK: Hours

    // The default quiet hours are 22:00 to 07:00. https://github.com/henrygd/beszel/issues/1825
    @Test(arguments: [
        ("2026-07-01T02:30:00Z", Decision.Reason.quietHours),  // 22:30 in New York's summer.
        ("2026-01-15T02:30:00Z", .arrived),  // 21:30 in its winter.
        ("2026-03-08T11:00:00Z", .arrived),  // 07:00 on the day that the clocks go forward.
        ("2026-11-01T11:30:00Z", .quietHours),  // 06:30 on the day that they go back.
    ])
    func quietHoursFollowDaylightSaving(time: String, expected: Decision.Reason) {
        #expect(reasons(at: time, quietHours: Policy().quietHours) == [expected])
    }

    @Test func quietHoursFollowThePhonesZoneAfterAFlight() throws {
        let tokyo = try #require(TimeZone(identifier: "Asia/Tokyo"))
        var script = Script([.at(0)], at: Date("2026-07-01T02:30:00Z"), policy: Policy())
        script.change { $0.timeZone = .newYork }
        script.wake(at: .home)

        script.change { $0.timeZone = tokyo }
        script.walk(from: 0, to: 20)

        #expect(script.reasons == [.quietHours, .arrived])
    }

    // https://github.com/thunderbird/thunderbird-android/issues/2572
    @Test func quietHoursMayEndEarlierInTheDayThanTheyStart() {
        let quietHours = Hours(from: (2, 0), to: (0, 0))

        #expect(reasons(at: "2026-05-16T23:59:00Z", in: .gmt, quietHours: quietHours) == [.quietHours])
        #expect(reasons(at: "2026-05-16T01:00:00Z", in: .gmt, quietHours: quietHours) == [.arrived])
    }

    @Test func aStorysHoursPastMidnightBelongToTheDayOnWhichTheyStart() throws {
        let fridayNight = try #require(Hours("Fri 22:00-02:00"))
        let story = Story.at(0) { $0.schedule.hours = [fridayNight] }
        let earlyOnSaturday = "2026-05-16T01:00:00Z"
        let earlyOnFriday = "2026-05-15T01:00:00Z"

        #expect(reasons(for: story, at: earlyOnSaturday, in: .gmt) == [.arrived])
        #expect(reasons(for: story, at: earlyOnFriday, in: .gmt) == [.notLive])
    }

    @Test func aStoryIsLiveFromItsStartUntilItsEnd() {
        let story = Story.at(0) { $0.schedule = Schedule(start: .noon, end: .noon + 3600) }

        #expect(reasons(for: story, at: "2026-05-16T11:59:00Z") == [.notLive])
        #expect(reasons(for: story, at: "2026-05-16T12:00:00Z") == [.arrived])
        #expect(reasons(for: story, at: "2026-05-16T13:00:00Z") == [.expired])
    }

    // MARK: Repeats

    @Test func aStoryIsToldOnceHoweverOftenItsPlacesAreVisited() {
        let reasons = reasonsOnShuttlingBetweenTwoPlaces(repeatInterval: nil)

        #expect(reasons == [.arrived, .alreadyTold, .alreadyTold, .alreadyTold])
    }

    @Test func aStoryIsToldAgainOnArrivalAfterTheRepeatInterval() {
        let reasons = reasonsOnShuttlingBetweenTwoPlaces(repeatInterval: .seconds(3000))

        #expect(reasons == [.arrived, .alreadyTold, .alreadyTold, .arrived])
    }

    /// Four arrivals at the places of one story, 1,000 seconds apart.
    private func reasonsOnShuttlingBetweenTwoPlaces(repeatInterval: Duration?) -> [Decision.Reason] {
        let secondPlace = Place(id: "second", area: Area(GeoCircle(center: .at(1400))))
        let story = Story.at(0) { $0.places.append(secondPlace) }
        var script = Script([story]) { $0.policy.repeatInterval = repeatInterval }

        script.wake(at: .home)
        script.walk(from: 0, to: 1400)
        script.walk(from: 1400, to: 0)
        script.walk(from: 0, to: 1400)
        return script.reasons
    }

    @Test func aClockThatJumpsBackNeitherRepeatsNorSilences() {
        var script = Script([.at(0), .at(3000, id: "b")], policy: Policy())
        script.wake(at: .home)

        script.wake(at: .home, after: -365 * 86_400)
        script.walk(from: 0, to: 3000)

        #expect(script.alerts == ["a", "b"])
    }

    // MARK: Ranking

    @Test func theBestStoryAtASpotWinsAndAMutedOneNeverDoes() {
        let favorite = Story.at(0, id: "favourite") {
            $0.categories = ["Food"]
            $0.priority = -5
        }
        let bestFirst = [
            favorite,
            .at(0, id: "urgent", radius: 300) { $0.priority = 2 },
            .at(0, id: "new", radius: 300) { $0.published = .noon },
            .at(0, id: "small", radius: 50),
            .at(0, id: "plain"),
        ]
        let muted = Story.at(0, id: "muted") {
            $0.categories = ["food", "CRIME"]
            $0.priority = 9
        }

        // Each story must beat all those after it, even though it comes after them in the catalogue.
        for (position, best) in bestFirst.enumerated() {
            let stories = bestFirst[position...].reversed() + [muted]
            var script = Script(stories, policy: Policy()) {
                $0.preferences = Preferences(mutedCategories: ["Crime"], favorites: ["food"])
            }

            script.wake(at: .home)

            #expect(script.alerts == [best.id])
            #expect(script.reasons.contains(.muted))
        }
    }

    // MARK: Rate limits

    /// Quiet hours, the daily cap and the least gap, written as plainly as can be, for a phone in UTC.
    private struct ReferenceLimits {
        let dailyCap: Int
        let leastGapSeconds: Double
        /// In seconds since 1970.
        var alertTimes: [Int] = []

        /// Returns whether an alert is allowed, and counts it if so.
        mutating func allowAlert(at date: Date) -> Bool {
            let now = Int(date.timeIntervalSince1970)
            let hour = now / 3600 % 24
            let alertsToday = alertTimes.count { $0 / 86_400 == now / 86_400 }
            let secondsSinceLastAlert = Double(now - (alertTimes.last ?? 0))

            guard (7..<22).contains(hour) else { return false }
            guard alertsToday < dailyCap else { return false }
            guard secondsSinceLastAlert >= leastGapSeconds else { return false }
            alertTimes.append(now)
            return true
        }
    }

    @Test(arguments: 1...5 as ClosedRange<UInt64>)
    func theLimitsAgreeWithAPlainReference(seed: UInt64) {
        var dice = Dice(seed: seed)
        var reference = ReferenceLimits(dailyCap: dice.pick(1...5), leastGapSeconds: dice.uniform(0...5000).rounded())
        let stories = (0..<120).map { Story.at(600 * Double($0), id: "\($0)") }
        var script = Script(stories, policy: Policy()) {
            $0.policy.dailyCap = reference.dailyCap
            $0.policy.leastGap = .seconds(reference.leastGapSeconds)
        }

        var expectedAlerts: [String] = []
        for story in stories {
            script.wake(at: story.places[0].area.bounds.center, after: dice.uniform(430...5000).rounded())
            if reference.allowAlert(at: script.now) { expectedAlerts.append(story.id) }
        }

        #expect(script.alerts == expectedAlerts)
        #expect(Set(script.decisions.map(\.storyID)).count == stories.count)
    }

    @Test func noMoreThan64AlertsComeAtOnce() {
        var script = Script(Story.scattered(150, within: 40))

        let batchSizes = (0..<3).map { _ in script.wake(at: .home, after: 2).alerts.count }

        #expect(batchSizes == [64, 64, 22])
    }
}
