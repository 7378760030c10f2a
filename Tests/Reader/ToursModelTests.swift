import Foundation
import HereaboutsModel
import HereaboutsTesting
import Testing

@testable import ReaderModels

/// The Reader example's Tours tab.
@MainActor @Suite struct ToursModelTests {
    private let phone = TestPhone(on: Outing(from: .home).walk(to: .at(100)))
    private let tour = Story.tour(100, 200, 300)

    private func launch() -> ToursModel {
        let configuration = Hereabouts.Configuration(places: .stories([tour, .at(5000)]))
        let app = AppModel(brand: Brand(info: [:]), hereabouts: phone.install(configuration))
        return ToursModel(app, nearby: NearbyModel(app), walk: WalkModel(app))
    }

    @Test func aStartedTourLeavesTheListAndShowsEachStopsState() async {
        let model = launch()
        await model.load()
        #expect(model.otherTours == [tour])

        await model.start(tour)
        phone.run()
        model.pause()
        phone.openApp()
        await model.start(tour)
        model.skipNextStop()
        #expect(model.otherTours.isEmpty)
        #expect(model.status == "1 of 3 stops visited. Next: Stop 3")
        #expect(model.stops.map(\.detail) == ["Stop 1 · Visited", "Stop 2 · Skipped", "Stop 3 · Next"])
    }

    @Test func aTourCanBePausedAndEnded() async {
        let model = launch()
        await model.start(tour)
        model.pause()
        #expect(model.status == "Paused. 0 of 3 stops visited.")

        model.end()
        #expect(model.status == nil)
    }

    @Test func aRefusedPermissionIsExplained() async {
        phone.permissions[.notifications] = .denied
        let model = launch()
        await model.start(tour)

        #expect(model.progress == nil)
        #expect(model.errorMessage?.contains("Allow notifications") == true)
    }
}
