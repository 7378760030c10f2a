import HereaboutsText

/// One thing that became of a deal on a phone, such as its being shown. Phones report these to the server.
///
/// The server adds them up into the deal's funnel, which tells the retailer how many readers got to each step. An event
/// carries no install id, position or time.
package struct DealEvent: Codable, Hashable, Sendable, JSONConvertible {
    /// The most events that one request may carry.
    package static let maxPerReport = 100
    /// The steps of the funnel that happen on the phone, in order.
    package static let steps = ["shown", "opened", "redeemed"]

    /// The id of the deal.
    package let deal: String
    /// One of ``steps``, or the engine's reason for not showing the deal.
    package let event: String

    package init(deal: String, event: String) {
        self.deal = deal
        self.event = event
    }

    package var json: JSONValue { ["deal": deal, "event": event] }
}
