import HereaboutsEngine
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// A phone's report of what it did with deals, which is added to their funnels. It names no install.
package struct DealEventReport {
    private static let knownReasons = Set(Decision.Reason.all.map(\.rawValue))

    /// A report counts each event once, however often it repeats it.
    private let events: Set<DealEvent>

    package init(_ fields: JSONFields) throws {
        guard try fields.required("events", .list(of: .object)).count <= DealEvent.maxPerReport else {
            throw FieldError("a report may have \(DealEvent.maxPerReport) events", field: "events")
        }
        let given = try fields.each("events") { _, event throws(FieldError) in
            DealEvent(deal: try event.required("deal", .string).printable, event: try event.required("event", .string))
        }
        events = Set(given)
    }

    /// Unknown deals and events are dropped in silence, since they may be from a later SDK.
    package func addToFunnels(in connection: Connection) throws {
        var counts = FunnelCounts()
        for reported in events {
            guard let event = Self.funnelEvent(named: reported.event), try connection.deals.contains(id: reported.deal)
            else { continue }
            counts.add(event, to: reported.deal)
        }
        try connection.funnels.add(counts)
    }

    private static func funnelEvent(named name: String) -> FunnelEvent? {
        if DealEvent.steps.contains(name) { return .step(name) }
        return knownReasons.contains(name) ? .withheldByPhone(reason: name) : nil
    }
}
