import HereaboutsText

/// One step of a deal's funnel, as a phone reports it: with no id, position or time.
package struct DealEvent: Codable, Hashable, Sendable, JSONConvertible {
    package static let mostInReport = 100
    package static let steps = ["shown", "opened", "redeemed"]

    package let deal: String
    /// A step, or the reason why the deal was withheld.
    package let event: String

    package init(deal: String, event: String) {
        (self.deal, self.event) = (deal, event)
    }

    package var json: JSONValue { ["deal": deal, "event": event] }
}
