import Foundation
import HereaboutsModel
import HereaboutsWire

// The entries of the lists in `notebook.json`. Each has stored keys of its own, which must not change, so that renaming
// something in the engine or the wire format cannot make a phone's file unreadable.
extension Notebook {
    /// An alert that the reader was shown.
    struct AlertRecord: Codable, Equatable {
        private enum CodingKeys: String, CodingKey {
            case time = "time"
            case stored = "story"
        }

        let time: Date
        let stored: StoredStory
    }

    /// A `Decision` of the engine's, kept for ``Diagnostics``.
    struct DecisionRecord: Codable, Equatable {
        /// The story and the place that the decision was about.
        private struct Subject: Codable, Equatable {
            private enum CodingKeys: String, CodingKey {
                case storyID = "story"
                case placeID = "place"
            }

            let storyID: String
            let placeID: String
        }

        private enum CodingKeys: String, CodingKey {
            case time = "time"
            case subject = "key"
            case outcome = "outcome"
            case reason = "reason"
        }

        private let time: Date
        private let subject: Subject
        private let outcome: Decision.Outcome
        private let reason: Decision.Reason

        init(_ decision: Decision) {
            time = decision.time
            subject = Subject(storyID: decision.storyID, placeID: decision.placeID)
            outcome = decision.outcome
            reason = decision.reason
        }

        var decision: Decision {
            Decision(outcome, PlaceKey(story: subject.storyID, place: subject.placeID), because: reason, at: time)
        }
    }

    /// How often one story was shown and opened on one day.
    struct CountRecord: Codable, Equatable {
        private enum CodingKeys: String, CodingKey {
            case storyID = "story"
            case day = "day"
            case shown = "shown"
            case opened = "opened"
        }

        let storyID: String
        /// The day by the phone's calendar, such as `2026-05-16`. In this form, later days sort after earlier ones.
        let day: String
        var shown = 0
        var opened = 0

        /// The count as the server takes it.
        var wireFormat: Count {
            var count = Count(story: storyID, day: day)
            count.shown = shown
            count.opened = opened
            return count
        }
    }
}
