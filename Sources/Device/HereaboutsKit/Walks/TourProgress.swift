import HereaboutsModel

/// How far the reader has got with the tour that they have started. See ``Hereabouts/currentTour``.
public struct TourProgress: Hashable, Sendable {
    /// The tour, whose `places` are its stops in order.
    public let tour: Story
    /// Whether stops are being told. It is false once the tour's walk has ended, until the tour is started again.
    public let isUnderWay: Bool
    /// The stops that have been told, in the order in which the reader came to them.
    public let toldStops: [Place]
    /// The stops that the reader has skipped, in the tour's order.
    public let skippedStops: [Place]
    /// The stops that have been neither told nor skipped, in the tour's order.
    public let remainingStops: [Place]

    /// The first of the ``remainingStops`` after the stop that was told last, or else the first of them all. It is only
    /// a suggestion: any of them is told when the reader reaches it.
    public var nextStop: Place? {
        let stopsAhead = tour.places.drop { $0.id != toldStops.last?.id }
        return stopsAhead.first(where: remainingStops.contains) ?? remainingStops.first
    }

    /// Whether every stop has been told or skipped.
    public var isFinished: Bool { remainingStops.isEmpty && tour.hasEveryStop }

    init(_ tour: Story, record: Tour, isUnderWay: Bool) {
        self.tour = tour
        self.isUnderWay = isUnderWay
        toldStops = record.toldStopIDs.compactMap { id in tour.places.first { $0.id == id } }
        let untoldStops = tour.places.filter { !record.toldStopIDs.contains($0.id) }
        skippedStops = untoldStops.filter { record.skippedStopIDs.contains($0.id) }
        remainingStops = untoldStops.filter { !record.skippedStopIDs.contains($0.id) }
    }

    /// A stop as its alert shows it: the tour with that place alone, and with the place's own title, blurb and image.
    public func story(at stop: Place) -> Story {
        tour.asShown(at: stop)
    }
}
