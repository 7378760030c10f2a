import Foundation
import HereaboutsModel
import HereaboutsTesting
import Testing

@testable import ReaderModels

@MainActor @Suite(.timeLimit(.minutes(5))) struct ReaderTests {
    private let phone = TestPhone(on: Outing(from: .home).walk(to: .at(1200)))
    private let stories = [
        Story.at(0, id: "here"), .at(400) { $0.categories = ["Food"] },
        .at(1100, id: "b") { $0.categories = ["food", "Art"] },
    ]

    private func launch(_ brand: [String: Any] = [:], places: PlaceSource? = nil) -> AppModel {
        var configuration = Hereabouts.Configuration(places: places ?? .stories(stories))
        configuration.policy.leastGap = .zero
        return AppModel(brand: Brand(info: ["Brand": brand]), hereabouts: phone.install(configuration))
    }

    @Test(arguments: [
        ([:], [Permission.location, .notifications, .motion, .backgroundLocation]),
        ([Permission.motion: Authorization.unavailable, .notifications: .granted], [.location, .backgroundLocation]),
        ([.location: .denied], []),
    ])
    func onboardingExplainsWhatIsLeftToAsk(before: [Permission: Authorization], asked: [Permission]) async {
        phone.permissions = before
        let onboarding = OnboardingModel(launch())
        var explained: [Permission] = []
        while let page = onboarding.page {
            if let permission = page.permission {
                #expect(phone.permissions[permission] == nil)
                explained.append(permission)
            }
            await onboarding.proceed()
        }
        #expect(explained == asked && asked.allSatisfy { phone.permissions[$0] == .granted })
    }

    @Test(arguments: [true, false]) func aStorysPageFetchesItsImageOnlyIfTheBrandAllows(alertImages: Bool) {
        var configuration = Hereabouts.Configuration(places: .stories(stories))
        configuration.fetchesImages = alertImages
        let app = AppModel(brand: Brand(info: [:]), hereabouts: phone.install(configuration))
        let story = Story.at(0) { $0.image = URL(string: "https://cdn.example.org/a.jpg") }
        #expect(app.image(of: story) == (alertImages ? story.image : nil))
    }

    @Test func aStoryComesAsABannerInFrontAndAsANotificationBehind() async throws {
        let app = launch()
        phone.run()
        #expect(app.arrival?.id == "here" && phone.notifications.map(\.id) == ["a", "b"])
        app.closeArrival(opening: true)
        #expect(app.arrival == nil && app.openStory?.id == "here")
        phone.tap(try #require(phone.notifications.first))
        #expect(app.openStory?.id == "a")
        let following = Task { await app.follow() }
        defer { following.cancel() }
        while app.history.count < 3 { await Task.yield() }
        phone.readLater(stories[1])
        while !app.isSaved(stories[1]) { await Task.yield() }
        app.toggleSaved(stories[1])
        #expect(app.saved.isEmpty && app.history.map(\.story.id) == ["b", "a", "here"])
    }

    @Test func nearbyGivesDistancesInTheReadersUnits() async {
        let app = launch()
        let nearby = NearbyModel(app)
        await nearby.load()
        let distances = { (locale: String) in
            nearby.stories.map { nearby.distance(to: $0, locale: Locale(identifier: locale)) }
        }
        #expect(
            distances("en_US") == ["Here", "0.2 mi", "0.7 mi"] && distances("de_DE") == ["Here", "400 m", "1,1 km"])
        nearby.open("b")
        #expect(nearby.title == "Near you" && app.openStory?.id == "b")
    }

    @Test func withoutLocationTheHomeTownIsShownAsSuch() async {
        phone.permissions[.location] = .denied
        let app = launch(["home": ["name": "Camden", "lat": 39.95, "lon": -75] as [String: Any]])
        let nearby = NearbyModel(app, town: TownModel(app.brand, zone: TimeZone(identifier: "America/Chicago")))
        await nearby.load()
        #expect(nearby.title == "Stories near Camden?" && nearby.stories.map(\.id) == ["b", "a", "here"])
        #expect(nearby.stories.allSatisfy { nearby.distance(to: $0) == nil })
        let homeless = NearbyModel(launch(), town: TownModel(Brand(info: [:]), zone: nil, locale: nil))
        await homeless.load()
        #expect(homeless.hasLoaded && homeless.failure?.hasPrefix("Allow location") == true)
    }

    @Test func aTopicMutedFromAnAlertCanBeFollowedAgain() async {
        let app = launch()
        let settings = SettingsModel(app, nearby: NearbyModel(app))
        phone.mute(stories[1])
        settings.wantsAlerts = true
        #expect(settings.topics == ["food"] && !settings[follows: "food"])
        phone.run(for: .seconds(500))
        settings[follows: "food"] = true
        #expect(settings.topics == ["food"])
        phone.openApp()
        phone.run()
        #expect(phone.notifications.map(\.id) == ["b"])
    }

    @Test func quietHoursStartAsTheAppsAndKeepTheirTimesWhileOff() {
        let app = launch()
        let settings = SettingsModel(app, nearby: NearbyModel(app))
        #expect(settings.hasQuietHours && settings.quietStart.timeIntervalSince(settings.quietEnd) == 15 * 3600)
        settings.quietEnd += 5.5 * 3600
        settings.hasQuietHours = false
        #expect(app.preferences.quietHours?.days == [])
        settings.hasQuietHours = true
        phone.run()
        #expect(app.preferences.quietHours == Hours("22:00-12:30") && phone.notifications.isEmpty)
    }

    @Test func erasingKeepsAnOptOutAndNothingElse() async {
        phone.permissions[.motion] = .notAsked
        let app = launch()
        let settings = SettingsModel(app, nearby: NearbyModel(app))
        await settings.request(.motion)
        #expect(settings.permissions.map(\.authorization) == [.granted, .granted, .granted, .granted])
        app.toggleSaved(stories[0])
        settings.wantsAlerts = false
        settings.erase()
        phone.run()
        #expect(
            app.saved.isEmpty && !settings.wantsAlerts && phone.notifications.isEmpty && settings.eraseFailure == nil)
    }

    @Test func theDebugScreenShowsRegionsAndDecisionsAndRecords() async {
        let app = launch()
        let debug = DebugModel(app, nearby: NearbyModel(app))
        debug.isRecording = true
        phone.run(for: .seconds(20))
        let following = Task { await debug.follow() }
        defer { following.cancel() }
        while debug.diagnostics?.activity == nil { await Task.yield() }
        #expect(debug.diagnostics?.regions.isEmpty == false && debug.diagnostics?.decisions.first?.storyID == "here")
        await debug.postTestAlert()
        debug.resetHistory()
        #expect(debug.recording != nil && phone.notifications.count == 1 && app.hereabouts.history.isEmpty)
    }

    @Test func aBrandWithMistakesStillLaunches() {
        let brand = Brand(info: [
            "Brand": ["color": "#FF8000", "home": ["name": "Nowhere", "lat": 99], "alertImages": true] as [String: Any]
        ])
        #expect(
            brand.color?.red == 1 && brand.color?.blue == 0 && brand.home == nil && brand.configuration.fetchesImages)
        #expect(Brand(info: ["Brand": ["color": "red"]]).color == nil)
        #expect(Story.at(0) { $0.link = URL(string: "paper://1") }.webLink == nil)
    }

    @Test func theShippedPlacesAreSoundAndTheShippedWalkIsTheFirstOnes() async throws {
        let file = Checkout.path("Examples/Reader/Resources/places.geojson")
        #expect(await launch(places: .geoJSON(URL(fileURLWithPath: file))).hereabouts.checkStatus().isEmpty)
        #expect(
            try Scratch().hereabouts("walk --places \(file)").output
                == String(contentsOfFile: Checkout.path("Examples/Reader/Walk.gpx"), encoding: .utf8))
    }
}
