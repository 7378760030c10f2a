import Foundation
import HereaboutsModel

/// All that a ``Journal`` has been told, from which its entries are worked out. ``StoredJournal`` is its form in a
/// file.
///
/// An entry is a *visit* (a stay at one place) or a *leg* (a part of a trip in one *mode* of travel, such as walking).
/// Each list but `placeNames` is in order of time.
struct JournalRecords: Equatable {
    /// A visit that iOS reported.
    struct ReportedVisit: Equatable {
        var start: Date
        /// The distant future, until iOS reports the departure.
        var end: Date
        var point: Coordinate
    }

    /// A visit that the person has confirmed, or a leg whose mode they have corrected.
    struct Confirmation: Equatable {
        var start: Date
        var end: Date
        /// Where the visit was, or where the leg began.
        var point: Coordinate
        /// How the person says that the leg was travelled. Nil for a visit.
        var mode: JournalEntry.Mode?
        /// What the person calls the place, if they have said.
        var name: String?

        /// The confirmation as an entry. A leg's path has only its first point here, and ``EntryBuilder`` fills in the
        /// rest from the fixes.
        var entry: JournalEntry {
            JournalEntry(start: start, end: end, mode: mode, path: [point], name: name, isConfirmed: true)
        }

        /// Nil if the person gave no name.
        var placeName: PlaceName? { name.map { PlaceName(point: point, name: $0) } }
    }

    /// What the person calls a place.
    struct PlaceName: Equatable {
        var point: Coordinate
        var name: String
    }

    /// The recorded positions.
    var fixes: [Fix] = []
    /// What the motion sensors say that the person was doing, such as walking. Each lasts until the next.
    var activities: [MotionActivity] = []
    /// A pedometer's counts, for spans of time that do not overlap.
    var stepCounts: [Steps] = []
    var reportedVisits: [ReportedVisit] = []
    var confirmations: [Confirmation] = []
    /// The names from confirmed visits that ``Journal/forget(before:)`` has removed. They are kept so that later visits
    /// to those places are still named.
    var placeNames: [PlaceName] = []
}

extension Array {
    /// The elements in order of time. Of several that share a time, only the one that comes last in this array is kept.
    func sortedKeepingLast(by time: (Element) -> Date) -> [Element] {
        var kept: [Element] = []
        // The sort is stable, so elements that share a time stay in their original order.
        for element in sorted(by: { time($0) < time($1) }) {
            if let last = kept.last, time(last) == time(element) { kept.removeLast() }
            kept.append(element)
        }
        return kept
    }
}
