import Foundation
import HereaboutsModel
import HereaboutsWire

/// What the reader has chosen and been shown. Its members are a stored format.
///
/// It is kept apart from the engine's state, which is written at every event.
struct Notebook: Codable, Equatable {
    struct Told: Codable, Equatable {
        let time: Date
        let story: StoryCard
    }

    struct Decided: Codable, Equatable {
        let time: Date
        let key: PlaceKey
        let outcome: Decision.Outcome
        let reason: Decision.Reason
    }

    static let currentVersion = 1
    static let mostMarked = 20_000
    private static let mostAlerts = 100
    private static let mostDecisions = 200

    private var version = Self.currentVersion
    var mutedCategories: Set<String> = []
    var favorites: Set<String> = []
    var quietHours: Hours?
    var wantsAlerts = true
    /// Set when alerts were turned off because the reader's choices could not be read, until they are turned on again.
    var hasLostChoices: Bool?
    /// These three have the newest first.
    var saved: [StoryCard] = []
    var history: [Told] = []
    var decisions: [Decided] = []
    /// What was handed to the system's location triggers.
    var triggers: [StoryCard] = []
    /// Stories that the app marked as told while the engine was not running.
    var marked: [String] = []
    /// What is still to be reported, if the app reports counts.
    var counts: [Count] = []
    /// iOS shows that prompt once, and does not say whether it has.
    var hasAskedForBackgroundLocation = false
    var isRecording = false
    var deals: DealNotes?

    mutating func note(_ story: Story, toldAt time: Date) {
        history = [Told(time: time, story: StoryCard(story))] + history.prefix(Self.mostAlerts - 1)
    }

    mutating func note(_ new: [Decision]) {
        let entries = new.reversed().map { Decided(time: $0.time, key: $0.key, outcome: $0.outcome, reason: $0.reason) }
        decisions = Array((entries + decisions).prefix(Self.mostDecisions))
    }
}
