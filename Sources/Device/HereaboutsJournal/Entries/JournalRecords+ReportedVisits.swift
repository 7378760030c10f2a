import Foundation
import HereaboutsModel

// Giving an end to each visit that iOS reported, including those whose departure it never reported.
extension JournalRecords {
    /// A fix (a recorded position) that is further from a visit than this plus its own stated error shows that the
    /// person has left.
    private static let departureMeters = 300.0
    /// The person is taken to have left this long before the first sign of being elsewhere, to allow for the trip.
    private static let departureLeadSeconds = 120.0

    /// The reported visits as entries of the journal. Like `reportedVisits`, they are in order of arrival. A visit is
    /// *open* if iOS has not reported its departure, and is then stored with the distant future as its end.
    var reportedVisitEntries: [JournalEntry] {
        let nextArrivals = reportedVisits.dropFirst().map(\.start) + [.distantFuture]
        return zip(reportedVisits, nextArrivals).map { visit, nextArrival in
            let isOpen = visit.end == .distantFuture
            let end = isOpen ? presumedEnd(of: visit, nextArrival: nextArrival) : visit.end
            // A visit stays in one place, so its path is a single point.
            return JournalEntry(start: visit.start, end: end, path: [visit.point])
        }
    }

    /// An open visit lasts until shortly before the person is seen elsewhere, by a fix or by the next visit's arrival.
    /// It never lasts beyond the newest sensor record, and never ends before it starts.
    private func presumedEnd(of visit: ReportedVisit, nextArrival: Date) -> Date {
        let firstFixElsewhere = fixes.first { fix in
            fix.time > visit.start
                && fix.coordinate.distance(to: visit.point) > Self.departureMeters + fix.accuracyMeters
        }
        let seenElsewhere = min(firstFixElsewhere?.time ?? .distantFuture, nextArrival)
        let end = min(seenElsewhere - Self.departureLeadSeconds, newestSensorTime ?? visit.start)
        return max(end, visit.start)
    }

    /// The time of the newest fix, activity or count of steps. Nil if there are none.
    private var newestSensorTime: Date? {
        [fixes.last?.time, activities.last?.start, stepCounts.last?.end].compactMap { $0 }.max()
    }
}
