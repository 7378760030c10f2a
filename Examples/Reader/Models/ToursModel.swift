import Foundation
import HereaboutsContacts
import HereaboutsKit
import Observation

/// The model of the Tours tab: the tours nearby, and the one that the reader has started.
@MainActor @Observable
final class ToursModel {
    /// One line in the list of the started tour's stops.
    struct StopRow: Identifiable {
        let id: String
        /// The stop as its alert shows it.
        let story: Story
        /// Such as "Stop 3 · Next".
        let detail: String
    }

    private(set) var tours: [Story] = []
    private(set) var hasLoaded = false
    /// Why the tours could not be listed, or why the last one could not start.
    private(set) var errorMessage: String?
    /// Whether a Start button is still at work, as it is while iOS shows a prompt.
    private(set) var isStarting = false

    private let app: AppModel
    private let nearby: NearbyModel
    private let walk: WalkModel

    init(_ app: AppModel, nearby: NearbyModel, walk: WalkModel) {
        self.app = app
        self.nearby = nearby
        self.walk = walk
    }

    var progress: TourProgress? { app.currentTour }

    /// The tours that the reader could start instead of the present one.
    var otherTours: [Story] { tours.filter { $0.id != progress?.tour.id } }

    /// Where the started tour stands, in a sentence or two. Nil if there is none.
    var status: String? {
        guard let progress else { return nil }
        let visited = "\(progress.toldStops.count) of \(progress.tour.places.count) stops visited."
        if progress.isFinished { return "Finished. \(visited)" }
        guard progress.isUnderWay else { return "Paused. \(visited)" }
        guard let next = progress.nextStop else { return visited }
        return "\(visited) Next: \(progress.story(at: next).title)"
    }

    var stops: [StopRow] {
        guard let progress else { return [] }
        return zip(1..., progress.tour.places).map { number, stop in
            let parts = ["Stop \(number)", Self.state(of: stop, in: progress)].compactMap { $0 }
            return StopRow(id: stop.id, story: progress.story(at: stop), detail: parts.joined(separator: " · "))
        }
    }

    /// Lists the tours round the reader, or round their town if the app may not know where they are.
    func load() async {
        do {
            tours = try await app.hereabouts.nearbyTours(to: nearby.fallbackTown?.locality.coordinate)
            errorMessage = nil
        } catch {
            errorMessage = "The tours could not be loaded. They need your location or your town, and a connection."
        }
        hasLoaded = true
    }

    /// Asks for what a tour needs, and starts it or goes on with it.
    func start(_ tour: Story) async {
        guard !isStarting else { return }
        isStarting = true
        defer { isStarting = false }

        guard await walk.requestPermissions() else {
            errorMessage = walk.caption
            return
        }
        do {
            try await app.startTour(tour)
            errorMessage = nil
        } catch {
            errorMessage = "The tour could not start. Please try again."
        }
    }

    func skipNextStop() {
        guard let stop = progress?.nextStop else { return }
        app.skipStop(stop)
    }

    func pause() {
        app.stopWalk()
    }

    func end() {
        app.endTour()
    }

    private static func state(of stop: Place, in progress: TourProgress) -> String? {
        if progress.toldStops.contains(stop) { return "Visited" }
        if progress.skippedStops.contains(stop) { return "Skipped" }
        return stop == progress.nextStop ? "Next" : nil
    }
}
