import Foundation
import HereaboutsWire

/// What the notebook holds about deals. Its members are a stored format.
struct DealNotes: Codable, Equatable {
    struct Install: Codable, Equatable {
        var id = Self.random()
        var secret = Self.random() + Self.random()
        let created: Date

        private static func random() -> String {
            (0..<32).map { _ in String(Int.random(in: 0..<16), radix: 16) }.joined()
        }
    }

    var consent = DealConsent()
    var token: String?
    /// Set from the first try to register until the server has confirmed the deletion.
    var install: Install?
    /// A hash of what the server last took, and when that was.
    var registered: String?
    var registeredAt: Date?
    var retryAt: Date?
    /// The last alerts that were left with the system, which join the history once their time has come.
    var scheduled: [StoryCard] = []
    /// Steps of the funnel, so that each is reported once.
    var tallied: [DealEvent] = []
    var unreported: [DealEvent] = []
}
