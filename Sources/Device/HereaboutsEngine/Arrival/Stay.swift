import Foundation
import HereaboutsGeo
import HereaboutsModel

/// One unbroken period that the reader spends at a place, and what has been decided about its story during it.
///
/// ``ArrivalDetector`` begins and ends stays, and the ``Judge`` gives them their verdicts.
struct Stay: Equatable, Sendable {
    var key: PlaceKey
    /// The time of the first fix at the place.
    var start: Date
    /// True if the reader did not come to the place: they were there before its story was published, or before the app
    /// had a fix.
    var wasAlreadyInside: Bool
    /// The position of the latest fix that was in or near the place.
    var lastPosition: Coordinate
    /// The time of the first of the fixes that have been clearly outside, or nil if the latest fix was not.
    var outsideSince: Date?
    /// The latest decision about the story, so that the same one is not reported again at every fix.
    var verdict: Judge.Verdict?
    /// Where the reader was when a better story was told instead of this one.
    var outrankedPosition: Coordinate?

    /// Whether the reader is still there. A stay lasts a little past the first fix outside, in case that fix was wrong.
    var isPresent: Bool { outsideSince == nil }

    /// Whether the story has been told or dropped on this stay, rather than being held or undecided.
    var hasFinalVerdict: Bool { verdict?.outcome == .alerted || verdict?.outcome == .dropped }

    /// Whether the story should be considered again at the next fix. Muting, consent and expiry can all be undone while
    /// the reader stays, so even a story that was dropped for one of those is.
    var needsJudging: Bool {
        guard hasFinalVerdict, let reason = verdict?.reason else { return true }
        return reason == .muted || reason == .noConsent || reason == .expired
    }

    /// Whether the story could be told if the reader left and came back.
    var isWaitingForReturn: Bool { verdict?.reason == .alreadyInside || verdict?.reason == .outranked }
}
