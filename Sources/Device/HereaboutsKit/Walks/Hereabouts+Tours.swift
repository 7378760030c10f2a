import Foundation
import HereaboutsModel

// A *tour* is a story whose places are its stops in order. It is taken on a walk. The *engine*, which decides about
// alerts, tells the stops and remembers which it has told. This file lets the app find, start and show a tour.
extension Hereabouts {
    /// The tour that the reader has started and not ended, which is kept across launches. It is nil while the SDK is
    /// stopped or alerts are off. ``changes`` yields when it changes.
    public var currentTour: TourProgress? {
        guard let state = runtime.engine?.state, let record = state.tour else { return nil }
        guard let tour = runtime.library.story(record.storyID) else { return nil }
        return TourProgress(tour, record: record, isUnderWay: state.isOnTour)
    }

    /// The tours round the phone or a point, the one with the nearest stop first. Each has its stops in order.
    ///
    /// It works and fails as ``nearbyStories(to:limit:)`` does. From a very large catalogue, a tour may lack its stops
    /// that are over 5 km away until it is started.
    ///
    /// - Parameter point: Where to look. Nil means where the phone is.
    public func nearbyTours(to point: Coordinate? = nil) async throws -> [Story] {
        let (library, center) = try await libraryForBrowsing(around: point)
        let now = platform.clock.now
        let tours = library.stories.filter { $0.isTour && $0.isListed(includingDeals: false, at: now) }
        let distances = tours.map { tour in
            tour.places.filter(\.hasValidArea).map { $0.area.edgeDistance(from: center) }.min() ?? .infinity
        }
        return zip(tours, distances).sorted { $0.1 < $1.1 }.map(\.0)
    }

    /// Starts a walk on which each stop of a tour is told once, as the reader reaches it. Call it when the reader asks.
    ///
    /// If this is the ``currentTour`` and is not finished, it goes on from where the reader left off. Any other tour's
    /// progress is forgotten. Once started, a tour needs no network.
    ///
    /// ```swift
    /// if let tour = try await hereabouts.nearbyTours().first {
    ///     try await hereabouts.startTour(tour)
    /// }
    /// ```
    ///
    /// - Parameter story: A tour from ``nearbyTours(to:)``, or from an alert or a list that has only one of its stops.
    /// - Throws: A ``Problem`` if the app's source of stories has no such tour, or for any reason that ``startWalk()``
    ///   gives.
    public func startTour(_ story: Story) async throws {
        let tour = await wholeTour(of: story)
        try await requireWalkToBePossible()
        guard let tour, tour.isTour, !tour.places.isEmpty else { throw Problem.noSuchTour }
        guard tour.isListed(includingDeals: false, at: platform.clock.now) else { throw Problem.noSuchTour }

        if currentTour?.isFinished == true { receive(.tourEnded) }
        keepCopy(ofTour: tour)
        receive(.tourStarted(story: tour.id))
    }

    /// Leaves a stop out of the ``currentTour``, so that it is not told and is no longer the next stop.
    public func skipStop(_ stop: Place) {
        guard currentTour?.remainingStops.contains(where: { $0.id == stop.id }) == true else { return }
        receive(.stopSkipped(place: stop.id))
    }

    /// Ends the ``currentTour`` with its walk, and forgets its progress. To pause it instead, call ``stopWalk()``.
    public func endTour() {
        guard isEngineRunning else { return }
        // The copy goes first, so that no event that is still waiting can tell a stop from it.
        keepCopy(ofTour: nil)
        receive(.tourEnded)
        notifyOfChange()
    }

    /// Turns GPS off once no stop is left. The finished tour stays, for the app to show.
    func stopWalkIfTourIsFinished() {
        guard runtime.engine?.state.isOnTour == true, currentTour?.isFinished == true else { return }
        stopWalk()
    }
}
